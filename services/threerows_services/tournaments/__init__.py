"""Tournaments in the event store, and the work that moves them from round to round."""
