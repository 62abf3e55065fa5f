"""Web Push, for players who are away."""
