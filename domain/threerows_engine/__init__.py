"""Choosing moves and valuing positions. Pure and seeded."""
