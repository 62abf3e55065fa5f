"""The browser client and the JavaScript SDK, as files for the server to serve."""
