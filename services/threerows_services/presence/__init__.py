"""Who is connected, on any node."""
