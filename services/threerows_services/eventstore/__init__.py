"""The event store: one Redis stream for each table or other subject, run by any `Aggregate`. It knows no table."""
