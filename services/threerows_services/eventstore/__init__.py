"""The event log: one Redis stream per table, the only truth."""
