"""Finding a game and sitting down at it."""
