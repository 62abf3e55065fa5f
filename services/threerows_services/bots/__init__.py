"""The engine at work for the server: bots' turns, hints and analyses."""
