"""Tables as a node holds them: load, decide, append, notify."""
