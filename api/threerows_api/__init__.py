"""The Litestar app: routes, socket, errors and limits."""
