"""Each game's presenter. The registry names them, and nothing else in the terminal knows a game's types."""
