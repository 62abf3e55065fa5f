"""A table under load and its sockets, whatever server they talk to. One move is in flight at a time."""

import asyncio
import ssl
from collections import deque
from functools import cache
from time import perf_counter
from typing import Protocol

from picows import WSCloseCode, WSError, WSFrame, WSListener, WSMsgType, WSTransport, ws_connect

MOVES_A_HAND = 24
PATIENCE_SECONDS = 30

# Looked up once: an enum member costs more than the rest of a frame's dispatch.
TEXT, BINARY, _CLOSE = WSMsgType.TEXT, WSMsgType.BINARY, WSMsgType.CLOSE


class LoadError(Exception):
    """The load cannot go on. The message is for the operator."""


class Pace(Protocol):
    """Decides when tables move, and keeps the time that each move took."""

    def arrived(self, seconds: float, /) -> None:
        """A move reached the opponent, this long after it was due."""

    def settled(self, table: "Table", /) -> None:
        """Every socket has been shown the table's move, or the table has failed."""


class Table:
    """A match of East-West. `played` counts the moves that every one of its sockets has been shown."""

    def __init__(self, id: str, hands: int) -> None:
        self.id = id
        self.length = hands * MOVES_A_HAND
        self.links: list[Link] = []  # the two players, then any spectators
        self.played = 0
        self.failure: str | None = None
        self.pace: Pace | None = None
        self.backlog: deque[float] = deque()  # when each move still to be sent fell due
        self.due = 0.0
        self.unseen = 0  # the sockets that have yet to show the move in flight
        self._opponent = 0

    def move(self, due: float) -> None:
        """Send the next move, which is timed from `due`."""
        self.due, self.unseen = due, len(self.links)
        seat = self._opponent
        if self.links[seat].place(self.played):
            self._opponent = 1 - seat
        elif not self.links[1 - seat].place(self.played):  # whoever ends a hand also starts the next
            self.fail("neither seat was offered a move")

    def shown(self, link: "Link") -> None:
        pace = self.pace
        if pace is None or not self.unseen:
            return
        if link is self.links[self._opponent]:
            pace.arrived(perf_counter() - self.due)
        self.unseen -= 1
        if not self.unseen:
            self.played += 1
            pace.settled(self)

    def fail(self, cause: str) -> None:
        """Take the table out of the load, keeping the first cause."""
        self.failure = self.failure or cause
        if self.unseen and self.pace:
            self.unseen = 0
            self.pace.settled(self)

    def hang_up(self) -> None:
        for link in self.links:
            link.hang_up()


class Link(WSListener):
    """One socket on a table. A subclass speaks one server's protocol."""

    transport: WSTransport

    def __init__(self, table: Table) -> None:
        self.table = table
        self._greeted: asyncio.Future[str | None] = asyncio.get_running_loop().create_future()
        self._leaving = False

    def greet(self) -> None:
        """Send whatever opens the conversation."""

    def read(self, payload: bytes) -> None:
        """Take a frame: call `welcomed` once in, `table.shown` for a move, `fail` for a refusal."""
        raise NotImplementedError

    def place(self, played: int) -> bool:
        """Send the move that follows the first `played`, if it is this seat's."""
        raise NotImplementedError

    async def connect(self, url: str) -> None:
        """Open the socket at an `http` or `https` address, and join the table's links once welcomed."""
        context = tls() if url.startswith("https") else None
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                await ws_connect(
                    lambda: self, f"ws{url[4:]}", ssl_context=context, websocket_handshake_timeout=None, max_redirects=0
                )
                cause = await self._greeted
        except (OSError, WSError) as error:
            cause = self.explain(error)
        if cause:
            self.hang_up()
            raise LoadError(f"Could not open a socket: {cause}")
        self.table.links.append(self)

    def explain(self, error: Exception) -> str:
        return str(error) or "no answer in time"

    def welcomed(self) -> None:
        if not self._greeted.done():
            self._greeted.set_result(None)

    def fail(self, cause: str) -> None:
        if not self._greeted.done():
            self._greeted.set_result(cause)
        elif not self._leaving:
            self.table.fail(cause)

    def hang_up(self) -> None:
        if not self._leaving and hasattr(self, "transport"):
            self._leaving = True
            self.transport.send_close(WSCloseCode.OK)
            self.transport.disconnect()

    def on_ws_connected(self, transport: WSTransport) -> None:
        self.transport = transport
        self.greet()

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        kind = frame.msg_type
        if kind is TEXT or kind is BINARY:
            self.read(frame.get_payload_as_bytes())
        elif kind is _CLOSE:
            code = int.from_bytes(frame.get_payload_as_bytes()[:2])
            self.fail(f"the server closed the socket with code {code} {frame.get_close_reason()}".strip())
            transport.disconnect()

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        self.fail("the connection was lost")


@cache
def tls() -> ssl.SSLContext:
    """The system's trust store, loaded once for every socket and request."""
    return ssl.create_default_context()
