"""The HTTP routes. Each is one typed handler, which asks a service and returns a struct: see `routing.py`."""
