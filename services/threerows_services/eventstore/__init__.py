"""The event store: one Redis stream for each table or other subject, run by any `Decider`. It knows no table."""
