"""Colyseus's matchmaking and its binary room protocol. A patch is counted, not decoded."""

from typing import Any

from msgspec import msgpack

from benchmarks.peers.turns import row_after, turn_after
from threerows_cli.bench.table import BINARY, Link, Table
from threerows_cli.bench.target import Target

_JOIN_ROOM, _ROOM_DATA, _ROOM_STATE, _ROOM_STATE_PATCH = 10, 13, 14, 15
_MOVES = [bytes([_ROOM_DATA]) + msgpack.encode("place") + msgpack.encode({"row": row}) for row in range(3)]


class ColyseusLink(Link):
    def __init__(self, table: Table, seat: int | None) -> None:
        super().__init__(table)
        self._seat = seat

    def read(self, payload: bytes) -> None:
        code = payload[0]
        if code == _ROOM_STATE_PATCH:
            self.table.shown(self)
        elif code == _JOIN_ROOM:
            self.transport.send(BINARY, bytes([_JOIN_ROOM]))
        elif code == _ROOM_STATE:
            self.welcomed()
        else:
            self.fail(f"Colyseus sent {payload[:100]!r}")

    def place(self, played: int) -> bool:
        mine = turn_after(played) == self._seat
        if mine:
            self.transport.send(BINARY, _MOVES[row_after(played)])
        return mine


class Colyseus(Target):
    def __init__(self, url: str) -> None:
        super().__init__(url)
        self._hosts: dict[str, Any] = {}  # creating a room reserves its first seat

    async def create(self, hands: int) -> str:
        reservation = (await self.request("POST", "/matchmake/create/east-west", {"hands": hands})).json()
        self._hosts[reservation["roomId"]] = reservation
        return str(reservation["roomId"])

    async def sit(self, table: Table) -> None:
        await self._connect(table, 0, self._hosts.pop(table.id))
        await self._connect(table, 1, await self._reserve(table))

    async def watch(self, table: Table) -> None:
        await self._connect(table, None, await self._reserve(table))

    async def moves_stored(self, table: Table) -> int:
        return int((await self.request("GET", f"/moves/{table.id}")).json()["moves"])

    async def _reserve(self, table: Table) -> Any:
        return (await self.request("POST", f"/matchmake/joinById/{table.id}", {})).json()

    async def _connect(self, table: Table, seat: int | None, reservation: Any) -> None:
        path = "/{processId}/{roomId}?sessionId={sessionId}".format(**reservation)
        await ColyseusLink(table, seat).connect(self.url + path)
