"""Follow-up work. It is found in Redis, so any node can do it and none is missed when a node dies."""
