"""WebSocket framing, by picows, in the place of uvicorn's own (its `ws=` option).

ASGI would put a queue and a task switch on each side of every move. Here a frame goes straight to its session, and
an update is written to the kernel in the same call that learns that Redis holds it.
"""

import asyncio
import logging
import re
import socket
import time
from http import HTTPStatus
from typing import Any, cast

from picows import WSAutoPingStrategy, WSCloseCode, WSFrame, WSListener, WSMsgType, WSTransport, WSUpgradeRequest
from picows import WSUpgradeResponse as Upgrade
from picows import WSUpgradeResponseWithListener as Answer
from picows.picows import WSProtocol  # type: ignore[attr-defined]

from threerows_api.socket.hub import Hub
from threerows_api.socket.session import Session
from threerows_protocol.commands import MAX_MESSAGE_BYTES
from threerows_protocol.frames import Close

_PATH = re.compile(rb"/v1/tables/([^/?]+)/socket/?(\?.*)?")
_TEXT, _BINARY, _CONTINUATION, _CLOSE = WSMsgType.TEXT, WSMsgType.BINARY, WSMsgType.CONTINUATION, WSMsgType.CLOSE

_FULL_BYTES = 1024 * 1024
"""A reader with this much waiting for it, beyond the kernel's buffer, is too slow."""
_ROOM_BYTES = 64 * 1024
_KERNEL_BYTES = 128 * 1024
_CLOSING_SECONDS = 30

# picows reports a client's bad frames as errors; the close code answers them, and the operator need not know.
_logger = logging.getLogger("threerows.wire")
_logger.addFilter(lambda record: record.exc_info is not None)


class Upgraded(WSProtocol):  # type: ignore[misc]
    """What uvicorn hands a connection to when it asks for a WebSocket."""

    _since_close = 0

    def __init__(self, hub: Hub, server_state: Any, **_: Any) -> None:
        def answer(request: WSUpgradeRequest) -> Answer | WSListener:
            path = _PATH.fullmatch(request.path)
            if path is None:
                return Answer(Upgrade.create_error_response(HTTPStatus.NOT_FOUND), None)
            if not hub.callers.allows(request.headers.get("origin"), request.headers.get("host")):
                return Answer(Upgrade.create_error_response(HTTPStatus.FORBIDDEN, b"This origin is not allowed."), None)
            return Wire(hub, path[1].decode(errors="replace"), server_state.connections)

        super().__init__(
            host_port=None,
            ws_path=None,
            is_client_side=False,
            ws_listener_factory=answer,
            logger=_logger,
            disconnect_on_exception=True,
            websocket_handshake_timeout=5,
            enable_auto_ping=False,  # it would cost a task for each socket; the hub sweeps instead
            auto_ping_idle_timeout=0,
            auto_ping_reply_timeout=0,
            auto_ping_strategy=WSAutoPingStrategy.PING_WHEN_IDLE,
            enable_auto_pong=True,
            # A frame somewhat over the limit is read and closed in good order; picows cuts off a far larger one.
            max_frame_size=4 * MAX_MESSAGE_BYTES,
            extra_headers=None,
            read_buffer_init_size=2048,
        )

    def buffer_updated(self, nbytes: int) -> None:
        """After a bad frame picows keeps all that arrives until it hangs up. Bytes it is not told of are dropped."""
        if self.transport.is_close_frame_sent:
            self._since_close += nbytes
        if self._since_close <= _KERNEL_BYTES:
            super().buffer_updated(nbytes)

    def data_received(self, data: bytes) -> None:
        """uvicorn replays the request that it has read; all later bytes go straight into picows's buffer."""
        while data and not self.transport.underlying_transport.is_closing():
            buffer = self.get_buffer(-1)
            size = min(len(buffer), len(data))
            buffer[:size], data = data[:size], data[size:]
            self.buffer_updated(size)


class Wire(WSListener):
    """One socket: whole messages in, whole messages out, and a bound on what waits for a slow reader."""

    def __init__(self, hub: Hub, table: str, connections: set[Any]) -> None:
        self.heard = True
        self.closing = False
        self._hub = hub
        self._table = table
        self._connections = connections
        self._parts: bytearray | None = None
        self._timer: asyncio.TimerHandle | None = None

    def on_ws_connected(self, transport: WSTransport) -> None:
        self._transport = transport
        self._stream = stream = transport.underlying_transport
        stream.set_write_buffer_limits(_FULL_BYTES)
        stream.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _KERNEL_BYTES)
        forwarded = transport.request.headers.getall("x-forwarded-for", [])
        address = self._hub.callers.address((stream.get_extra_info("peername") or [""])[0], forwarded)
        self._connections.add(self)
        self._session = Session(self._hub, self, self._table, address)

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        self.heard = True
        kind = frame.msg_type
        if kind == _TEXT and frame.fin and self._parts is None and frame.payload_size <= MAX_MESSAGE_BYTES:
            self._session.receive(frame.get_payload_as_bytes())
        elif kind == _CLOSE:
            transport.send_close(WSCloseCode.OK)
            transport.disconnect()
        elif kind in (_TEXT, _BINARY, _CONTINUATION) and not self.closing:
            self._assemble(frame)

    def _assemble(self, frame: WSFrame) -> None:
        if (frame.msg_type == _CONTINUATION) == (self._parts is None):
            return self.close(WSCloseCode.PROTOCOL_ERROR.value, "A fragment came out of turn.")
        if self._parts is None:
            self._parts, self._binary = bytearray(), frame.msg_type == _BINARY
        if len(self._parts) + frame.payload_size > MAX_MESSAGE_BYTES:
            return self.close(Close.TOO_LARGE, f"A frame can hold at most {MAX_MESSAGE_BYTES // 1024} KiB.")
        self._parts += frame.get_payload_as_bytes()
        if frame.fin:
            message, self._parts = bytes(self._parts), None
            self._session.receive(None if self._binary else message)
        return None

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        self.closing = True
        self._connections.discard(self)
        if self._timer:
            self._timer.cancel()
        self._session.end()

    def pause_writing(self) -> None:
        self.close(Close.OVERLOADED, "You are reading too slowly. Reconnect.")

    def resume_writing(self) -> None:
        """By now the socket is closing."""

    def send(self, message: bytes) -> None:
        self._transport.send(_TEXT, message)

    async def room(self) -> None:
        """Wait until a backlog's next frame may be sent. Closes the socket if the reader makes no headway."""
        give_up = time.monotonic() + _CLOSING_SECONDS
        while self._stream.get_write_buffer_size() > _ROOM_BYTES:
            if time.monotonic() > give_up:
                self.pause_writing()
            await asyncio.sleep(0.02)

    def hold(self, held: bool) -> None:
        """Stop reading from a client that is too far ahead, or start again."""
        if not self._stream.is_closing():
            (self._stream.pause_reading if held else self._stream.resume_reading)()

    def check(self) -> None:
        """Called now and then: pings a quiet socket, and cuts off one that did not answer the last ping."""
        if self.heard:
            self.heard = False
            self._transport.send_ping()
        else:
            self.close(Close.OVERLOADED, "No answer to a ping. Reconnect.")

    def close(self, code: int, reason: str, seconds: float = _CLOSING_SECONDS) -> None:
        """Start the closing handshake. A peer that has not finished it after `seconds` is cut off."""
        if not self.closing:
            self.closing = True
            loop = asyncio.get_running_loop()
            self._transport.send_close(cast(WSCloseCode, int(code)), reason.encode()[:120].decode(errors="ignore"))
            self._timer = loop.call_later(seconds, self._stream.abort)
            self.hold(False)
            loop.call_soon(self._session.end)  # not now: this may be the middle of a fan-out

    def shutdown(self) -> None:
        """Called by uvicorn when the server is stopping."""
        if self.closing:
            self._stream.abort()
        else:
            self._session.finish()

    def retire(self, within: float) -> None:
        """Called by uvicorn before `shutdown`, which is soon enough."""
