"""What a connection needs of its socket."""

from typing import Protocol


class Transport(Protocol):
    """A WebSocket that carries whole text messages."""

    closing: bool

    def send(self, message: bytes) -> None:
        """Never waits: a reader that falls too far behind is closed instead."""

    async def drain(self) -> None:
        """Wait until a backlog's next frame may be sent."""

    def pause_reading(self, paused: bool) -> None: ...

    def ping(self) -> None:
        """Ping a quiet socket, or close one that did not answer the last ping."""

    def close(self, code: int, reason: str, seconds: float = ...) -> None:
        """Start the closing handshake. A peer that has not finished it after `seconds` is cut off."""
