"""The built-in bots' turns, and hints."""
