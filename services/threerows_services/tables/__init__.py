"""Tables in the event store: their decider, their indexes and their lists."""
