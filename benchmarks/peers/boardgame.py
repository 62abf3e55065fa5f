"""boardgame.io's lobby API and its Socket.IO messages, as its own client sends them."""

from msgspec import json

from benchmarks.peers.turns import row_after, turn_after
from threerows_cli.bench.table import TEXT, Link, Table
from threerows_cli.bench.target import Target

_OPEN, _PING, _PONG = b"0", b"2", b"3"
_CONNECT, _EVENT = b"40/east-west,", b"42/east-west,"
_UPDATE, _SYNC = _EVENT + b'["update"', _EVENT + b'["sync"'
_MOVE = (
    _UPDATE + b',{"type":"MAKE_MOVE","payload":{"type":"place","args":[%d],"playerID":"%d","credentials":"%b"}},'
    b'%d,"%b","%d"]'
)


class BoardgameLink(Link):
    def __init__(self, table: Table, seat: int | None = None, credentials: str | None = None) -> None:
        super().__init__(table)
        self._seat = seat
        self._sync = json.encode(["sync", table.id, None if seat is None else str(seat), credentials, 2])
        self._credentials, self._match = (credentials or "").encode(), table.id.encode()

    def read(self, payload: bytes) -> None:
        if payload.startswith(_UPDATE):
            self.table.shown(self)
        elif payload == _PING:
            self.transport.send(TEXT, _PONG)
        elif payload.startswith(_OPEN):
            self.transport.send(TEXT, _CONNECT)
        elif payload.startswith(_CONNECT):
            self.transport.send(TEXT, _EVENT + self._sync)
        elif payload.startswith(_SYNC):
            self.welcomed()

    def place(self, played: int) -> bool:
        seat = turn_after(played)
        if seat == self._seat:
            self.transport.send(TEXT, _MOVE % (row_after(played), seat, self._credentials, played, self._match, seat))
        return seat == self._seat


class Boardgame(Target):
    async def create(self, hands: int) -> str:
        answer = await self.request("POST", "/games/east-west/create", {"numPlayers": 2, "setupData": {"hands": hands}})
        return str(answer.json()["matchID"])

    async def sit(self, table: Table) -> None:
        for seat, name in enumerate(("West", "East")):
            body = {"playerID": str(seat), "playerName": name}
            answer = await self.request("POST", f"/games/east-west/{table.id}/join", body)
            await self._connect(BoardgameLink(table, seat, answer.json()["playerCredentials"]))

    async def watch(self, table: Table) -> None:
        await self._connect(BoardgameLink(table))

    async def moves_stored(self, table: Table) -> int:
        return int((await self.request("GET", f"/moves/{table.id}")).json()["moves"])

    async def _connect(self, link: Link) -> None:
        await link.connect(f"{self.url}/socket.io/?EIO=4&transport=websocket")
