"""The HTTP routes. Each reads its input, asks a service and shows the answer."""
