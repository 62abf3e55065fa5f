"""The load over `/v1/socket`: two programs, each with one socket for all its tables."""

from typing import Any

from msgspec import json

from threerows_cli.bench.table import TEXT, Link, Table
from threerows_cli.bench.threerows import ThreeRows, ThreeRowsLink

_ID = slice(-22, -2)
"""The server puts `table` last in a frame."""


class SharedSocket(Link):
    """Hands each frame to the seat that it is for."""

    def __init__(self, token: str) -> None:
        super().__init__(Table("", 0))
        self.seats: dict[bytes, Link] = {}
        self._token = token

    def greet(self) -> None:
        self.transport.send(TEXT, json.encode({"type": "hello", "token": self._token}))

    def read(self, payload: bytes) -> None:
        if seat := self.seats.get(payload[_ID]):
            seat.read(payload)
        else:
            self.welcomed()


class AddressedTransport:
    """Adds `table` to each command."""

    def __init__(self, socket: SharedSocket, table: str) -> None:
        self._send, self._start = socket.transport.send, b'{"table":"%b",' % table.encode()

    def send(self, kind: Any, frame: bytes) -> None:
        self._send(kind, self._start + frame[1:])


class SharedSeat(ThreeRowsLink):
    """One table's share of a socket."""

    async def follow(self, socket: SharedSocket) -> None:
        socket.seats[self.table.id.encode()] = self
        self.transport = AddressedTransport(socket, self.table.id)  # type: ignore[assignment]
        self.transport.send(TEXT, b'{"type":"follow"}')
        await self._greeted
        self.table.links.append(self)

    def hang_up(self) -> None:
        """The socket is not its own."""


class OneSocket(ThreeRows):
    """Every table has the same two players."""

    async def __aenter__(self) -> "OneSocket":
        self._pair = await super().pair()
        self._sockets = [SharedSocket(token) for token in self._pair]
        for socket in self._sockets:
            await socket.connect(f"{self.url}/v1/socket")
        return self

    async def __aexit__(self, *details: object) -> None:
        for socket in self._sockets:
            socket.hang_up()
        await super().__aexit__(*details)

    async def pair(self) -> tuple[str, str]:
        return self._pair

    async def sit(self, table: Table) -> None:
        for token in self._pair:
            await self.command(table.id, token, "join")
        for socket in self._sockets:
            await SharedSeat(table).follow(socket)
