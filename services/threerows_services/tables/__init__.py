"""Tables in the event store: their aggregate, their indexes and their lists."""
