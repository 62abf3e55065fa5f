"""WebSocket framing, by picows: a connection's `Transport`."""

import asyncio
import socket
import time
from typing import Any, cast

from picows import WSCloseCode, WSFrame, WSListener, WSMsgType, WSTransport

from threerows_api.socket.batches import Batches
from threerows_api.socket.hub import Hub
from threerows_api.socket.session import Session
from threerows_protocol.commands import MAX_MESSAGE_BYTES
from threerows_protocol.frames import Close

_TEXT, _BINARY, _CONTINUATION = WSMsgType.TEXT, WSMsgType.BINARY, WSMsgType.CONTINUATION
_PING, _CLOSE = WSMsgType.PING, WSMsgType.CLOSE

KERNEL_BYTES = 128 * 1024
_FULL_BYTES = 1024 * 1024
"""A reader with this much waiting for it, beyond the kernel's buffer, is too slow."""
_ROOM_BYTES = 64 * 1024
_CLOSING_SECONDS = 30


class Wire(WSListener):
    """One socket: whole messages in, whole messages out, and a bound on what waits for a slow reader."""

    __slots__ = (
        "_batches",
        "_binary",
        "_connections",
        "_deliver",
        "_heard",
        "_hub",
        "_parts",
        "_session",
        "_stream",
        "_table",
        "_timer",
        "_transport",
        "closing",
    )

    def __init__(self, hub: Hub, batches: Batches, table: str | None, connections: set[Any]) -> None:
        self._heard = True
        self.closing = False
        self._hub = hub
        self._batches = batches
        self._table = table
        self._connections = connections
        self._parts: bytearray | None = None
        self._timer: asyncio.TimerHandle | None = None

    def on_ws_connected(self, transport: WSTransport) -> None:
        self._transport = transport
        self._stream = stream = transport.underlying_transport
        stream.set_write_buffer_limits(_FULL_BYTES)
        stream.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, KERNEL_BYTES)
        forwarded = transport.request.headers.getall("x-forwarded-for", [])
        address = self._hub.callers.address((stream.get_extra_info("peername") or [""])[0], forwarded)
        self._connections.add(self)
        self._session = Session(self._hub, self, address, self._table)
        self._deliver = self._session.connection.receive

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        self._heard = True
        kind = frame.msg_type
        if kind == _CLOSE and (self.closing or not (frame.rsv1 or frame.rsv2 or frame.rsv3)):
            self._batches.flush()
            transport.send_close(WSCloseCode.OK)
            transport.disconnect()
        elif self.closing:
            return
        elif frame.rsv1 or frame.rsv2 or frame.rsv3:
            self.close(WSCloseCode.PROTOCOL_ERROR.value, "An RSV bit is set, but no extension was agreed.")
        elif kind == _TEXT and frame.fin and self._parts is None and frame.payload_size <= MAX_MESSAGE_BYTES:
            self._receive(frame.get_payload_as_bytes())
        elif kind == _PING:
            transport.send_pong(frame.get_payload_as_bytes())
        elif kind in (_TEXT, _BINARY, _CONTINUATION):
            self._assemble(frame)

    def _receive(self, message: bytes | None) -> None:
        """A whole message, or `None` for a binary one."""
        try:
            if message:
                message.decode()
        except UnicodeDecodeError:
            self.close(WSCloseCode.INVALID_TEXT.value, "A text frame must be UTF-8.")
            return
        received = self._batches.received
        if not received:
            self._batches.deliver_soon()
        received.append((self._deliver, message))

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
            self._receive(None if self._binary else message)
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
        unsent = self._batches.unsent
        if not unsent:
            self._batches.flush_soon()
        unsent.append((self._transport, message))

    async def drain(self) -> None:
        """Wait until a backlog's next frame may be sent. Closes the socket if the reader makes no headway."""
        self._batches.flush()
        give_up = time.monotonic() + _CLOSING_SECONDS
        while self._stream.get_write_buffer_size() > _ROOM_BYTES:
            if time.monotonic() > give_up:
                self.pause_writing()
            await asyncio.sleep(0.02)
            self._batches.flush()

    def pause_reading(self, paused: bool) -> None:
        """Stop reading from a client that is too far ahead, or start again."""
        if not self._stream.is_closing():
            (self._stream.pause_reading if paused else self._stream.resume_reading)()

    def ping(self) -> None:
        """Called now and then: pings a quiet socket, and cuts off one that did not answer the last ping."""
        if self.closing:
            return
        if self._heard:
            self._heard = False
            self._transport.send_ping()
        else:
            self.close(Close.OVERLOADED, "No answer to a ping. Reconnect.")

    def close(self, code: int, reason: str, seconds: float = _CLOSING_SECONDS) -> None:
        """Start the closing handshake. A peer that has not finished it after `seconds` is cut off."""
        if not self.closing:
            self.closing = True
            loop = asyncio.get_running_loop()
            self._batches.flush()
            self._transport.send_close(cast(WSCloseCode, int(code)), reason.encode()[:120].decode(errors="ignore"))
            self._timer = loop.call_later(seconds, self._stream.abort)
            self.pause_reading(False)
            loop.call_soon(self._session.end)  # not now: this may be the middle of a fan-out

    def shutdown(self) -> None:
        """Called by uvicorn when the server is stopping."""
        if self.closing:
            self._stream.abort()
        else:
            self._session.connection.drain()

    def retire(self, within: float) -> None:
        """Called by uvicorn before `shutdown`, which is soon enough."""
