"""Running the app: the listening socket, worker processes, logs and metrics."""
