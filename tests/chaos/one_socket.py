"""A player who stays online on `/v1/socket`, and learns of their tables only from there."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from msgspec import json
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed, InvalidHandshake

from tests.chaos.client import dial, receive, send
from tests.chaos.history import History, Json, Player
from tests.chaos.nodes import Nodes


class Channel:
    """One table's share of the socket, which a `Client` takes for a socket of its own."""

    def __init__(self, socket: ClientConnection, table: str) -> None:
        self.frames: asyncio.Queue[Json | None] = asyncio.Queue()
        self._socket, self._table = socket, table
        self._welcomed = False

    async def send(self, text: bytes, /, **_: object) -> None:
        frame = json.decode(text)
        if frame["type"] == "hello":
            frame = {"type": "follow", "after": frame["after"], "mark": frame["mark"]}
        await send(self._socket, frame if frame["type"] == "ping" else frame | {"table": self._table})

    async def recv(self, **_: object) -> bytes:
        while frame := await self.frames.get():
            if frame["type"] == "error" and frame["id"] is None:
                break
            self._welcomed |= frame["type"] == "welcome"
            if self._welcomed or frame["type"] == "pong":  # what came before belongs to an earlier `follow`
                return json.encode(frame)
        raise ConnectionError("the table is no longer followed")


class OneSocket:
    def __init__(self, nodes: Nodes, history: History, player: Player) -> None:
        self.told: defaultdict[str, asyncio.Event] = defaultdict(asyncio.Event)
        self._nodes, self._history, self._player = nodes, history, player
        self._socket: ClientConnection | None = None
        self._channels: dict[str, Channel] = {}

    async def stay_online(self) -> None:
        while True:
            with suppress(ConnectionClosed, OSError, InvalidHandshake):
                async with dial(self._nodes, "/v1/socket") as socket:
                    await send(socket, {"type": "hello", "token": self._player.token})
                    while True:
                        self._take(socket, await receive(socket))
            self._socket = None
            while self._channels:
                self._channels.popitem()[1].frames.put_nowait(None)
            self._history.counts["reconnects"] += 1
            await asyncio.sleep(0.2)

    @asynccontextmanager
    async def channel(self, table: str) -> AsyncIterator[Channel]:
        if (socket := self._socket) is None:
            raise ConnectionError("not online just now")
        channel = self._channels[table] = Channel(socket, table)
        try:
            yield channel
        except TimeoutError:
            socket.transport.abort()
            raise
        finally:
            self._channels.pop(table, None)
        await send(socket, {"type": "unfollow", "table": table})

    def _take(self, socket: ClientConnection, frame: Json) -> None:
        if frame["type"] == "ready":
            self._socket = socket
        for table in {"ready": frame.get("tables"), "table": [frame.get("table")]}.get(frame["type"], []):
            self.told[table].set()
        for table, channel in self._channels.items():
            if frame["type"] == "pong" or (frame["type"] != "table" and frame.get("table") == table):
                channel.frames.put_nowait(frame)
