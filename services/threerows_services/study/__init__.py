"""The engine's opinion of positions, hands and matches."""
