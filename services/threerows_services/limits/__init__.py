"""Limits per address and per player."""
