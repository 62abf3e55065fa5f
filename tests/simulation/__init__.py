"""The live stream and the socket's conversation under seeded faults, with no socket, no Redis and no sleep."""
