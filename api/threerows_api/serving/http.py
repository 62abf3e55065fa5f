"""uvicorn's HTTP, with a bound on how large and how slow a request may be.

It is the h11 parser: httptools sets no bound on a request's head, and drops the body of a request that offers to
upgrade to HTTP/2, as Java's client does by default.
"""

import asyncio
import socket
import sys
from typing import Any

import h11
from msgspec.json import encode
from uvicorn.protocols.http.h11_impl import H11Protocol

from threerows_api.problems import TOO_LARGE, problem
from threerows_domain.refusal import Refusal

KEEP_ALIVE_SECONDS = 30
_REQUEST_SECONDS = 20
_PROGRESS_BYTES = 128 * 1024
"""A body that has grown by this much gets `_REQUEST_SECONDS` more."""
_NOTSENT_LOWAT = getattr(socket, "TCP_NOTSENT_LOWAT", 25)  # Linux's number, which conda's Python does not name
_UNSENT_BYTES = 64 * 1024
"""Left to itself the kernel takes megabytes of an answer, and a slow reader's progress would not show for minutes."""
_HANDSHAKE_HEADERS = {b"host", b"origin", b"sec-websocket-key", b"sec-websocket-version", b"x-forwarded-for"}


class BoundedHttp(H11Protocol):
    """One HTTP connection."""

    _deadline: asyncio.TimerHandle | None = None
    _stall: asyncio.TimerHandle | None = None
    _received = 0

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, _NOTSENT_LOWAT, _UNSENT_BYTES)
        self._allow(_REQUEST_SECONDS)

    def data_received(self, data: bytes) -> None:
        self._received += len(data)
        super().data_received(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._allow(None)
        if self._stall:
            self._stall.cancel()
        super().connection_lost(exc)

    def pause_writing(self) -> None:
        super().pause_writing()
        self._cut_off_if_stalled(sys.maxsize, 0)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._stall:
            self._stall.cancel()

    def on_response_complete(self) -> None:
        self._allow(None if self.transport.is_closing() else KEEP_ALIVE_SECONDS + _REQUEST_SECONDS)
        super().on_response_complete()

    def _get_upgrade(self) -> bytes | None:
        """Both headers are lists, in any letter case, and may come on several lines."""
        offered = self._tokens(b"upgrade") if b"upgrade" in self._tokens(b"connection") else []
        return b"websocket" if b"websocket" in offered else None

    def _tokens(self, header: bytes) -> list[bytes]:
        return [token.strip().lower() for name, value in self.headers if name == header for token in value.split(b",")]

    def handle_websocket_upgrade(self, event: h11.Request) -> None:
        """picows accepts only the plainest spelling of a handshake, and a short one, so that is what it is shown."""
        self._allow(None)
        needed = [(name, value) for name, value in self.headers if name in _HANDSHAKE_HEADERS]
        self.headers = [(b"connection", b"upgrade"), (b"upgrade", b"websocket"), *needed]
        super().handle_websocket_upgrade(event)

    def send_400_response(self, msg: str) -> None:
        """Called while the parser's error is being handled."""
        too_large = getattr(sys.exception(), "error_status_hint", None) == 431
        document = problem(TOO_LARGE if too_large else Refusal("bad_request", "That is not valid HTTP."))
        if self.conn.our_state in (h11.IDLE, h11.SEND_RESPONSE):
            body = encode(document)
            head = f"HTTP/1.1 {document.status} {document.title}\r\ncontent-type: application/problem+json\r\n"
            self.transport.write(f"{head}content-length: {len(body)}\r\nconnection: close\r\n\r\n".encode() + body)
        self.transport.close()

    def _allow(self, seconds: float | None) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._received = 0
        self._deadline = None if seconds is None else self.loop.call_later(seconds, self._cut_off_if_unfinished)

    def _cut_off_if_unfinished(self) -> None:
        uploading = self.conn.their_state is h11.SEND_BODY and self.conn.our_state is h11.SEND_RESPONSE
        if self.flow.write_paused or (uploading and self._received >= _PROGRESS_BYTES):
            self._allow(_REQUEST_SECONDS)
        elif self.conn.their_state in (h11.IDLE, h11.SEND_BODY):
            self.transport.abort()

    def _cut_off_if_stalled(self, unsent_before: int, idle_seconds: int) -> None:
        """Runs each second while an answer waits for its reader."""
        unsent = self.transport.get_write_buffer_size()
        idle_seconds = 0 if unsent < unsent_before else idle_seconds + 1
        if idle_seconds < _REQUEST_SECONDS:
            self._stall = self.loop.call_later(1, self._cut_off_if_stalled, unsent, idle_seconds)
        else:
            self.transport.abort()
