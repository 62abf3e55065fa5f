"""The card room: finding a game, sitting down and seeing who is there."""
