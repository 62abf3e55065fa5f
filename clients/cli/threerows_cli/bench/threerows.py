"""The load generator's side of the Three Rows protocol. It reads no more of a frame than it needs."""

import secrets
from typing import Any, TypeVar

from msgspec import DecodeError, Raw, Struct, json
from picows import WSInvalidStatusError

from threerows_cli.bench.requests import Answer
from threerows_cli.bench.table import TEXT, Link, LoadError, Table
from threerows_cli.bench.target import Target, for_each
from threerows_protocol.bodies import Credentials, Problem
from threerows_protocol.frames import Detail, Hello

RATE_LIMITED = (
    "the server's rate limits refused the load. Start it with THREEROWS_RATE_LIMITS=false for the test, or ask for less"
)
_PLACED = b'"card_placed"'

T = TypeVar("T")


class _View(Struct, gc=False):
    legal: list[Raw]


class _Frame(Struct, gc=False):
    type: str
    view: _View | None = None
    legal: tuple[Raw, ...] = ()
    code: str = ""
    message: str = ""


class _Table(Struct):
    table: str


_read_frame = json.Decoder(_Frame).decode


class ThreeRowsLink(Link):
    """A player's socket, or without a token a spectator's."""

    def __init__(self, table: Table, token: str | None = None, detail: Detail = "view") -> None:
        super().__init__(table)
        self._detail = detail
        self.token = token
        self._latest = b""

    def greet(self) -> None:
        self.transport.send(TEXT, json.encode(Hello(self.token, detail=self._detail)))

    def read(self, payload: bytes) -> None:
        if _PLACED in payload:
            self._latest = payload
            self.table.shown(self)
            return
        frame = _read_frame(payload)
        if frame.type == "error":
            self.fail(RATE_LIMITED if frame.code == "rate_limited" else f"{frame.code}: {frame.message}")
        elif frame.view is not None:
            self._latest = payload
            self.welcomed()

    def place(self, played: int) -> bool:
        frame = _read_frame(self._latest)
        legal = (frame.view or frame).legal
        if not legal:
            return False
        self.transport.send(TEXT, b'{"id":"move-%d",%b' % (played, bytes(legal[0])[1:]))
        return True

    def explain(self, error: Exception) -> str:
        limited = isinstance(error, WSInvalidStatusError) and error.response and error.response.status == 429
        return RATE_LIMITED if limited else super().explain(error)


class ThreeRows(Target):
    """Each table is private, and has two players of its own. East connects to `east_url`, if that is given."""

    def __init__(
        self, url: str, east_url: str | None = None, turn_seconds: int | None = None, detail: Detail = "view"
    ) -> None:
        super().__init__(url)
        self._detail = detail
        self._seat_urls = (self.url, east_url or self.url)
        self._turn_seconds = turn_seconds
        self.tokens: dict[str, tuple[str, str]] = {}

    async def new_player(self, name: str) -> Credentials:
        return _decoded(await self.request("POST", "/v1/players", {"name": name}), Credentials)

    async def pair(self) -> tuple[str, str]:
        """The tokens of a new table's players."""
        return (await self.new_player("Bench West")).token, (await self.new_player("Bench East")).token

    async def new_table(self, token: str, **settings: Any) -> str:
        answer = await self.request("POST", "/v1/tables", {"game": "east-west", **settings}, token)
        return _decoded(answer, _Table).table

    async def command(self, table_id: str, token: str, type: str, **fields: Any) -> None:
        body = {"type": type, "id": secrets.token_hex(8), **fields}
        await self.request("POST", f"/v1/tables/{table_id}/commands", body, token)

    async def create(self, hands: int) -> str:
        tokens = await self.pair()
        table_id = await self.new_table(tokens[0], hands=hands, private=True, turn_seconds=self._turn_seconds)
        self.tokens[table_id] = tokens
        return table_id

    async def sit(self, table: Table) -> None:
        tokens = self.tokens[table.id]
        for token in tokens:
            await self.command(table.id, token, "join", entropy=secrets.token_urlsafe(16))
        for url, token in zip(self._seat_urls, tokens, strict=True):
            await ThreeRowsLink(table, token, self._detail).connect(f"{url}/v1/tables/{table.id}/socket")

    async def watch(self, table: Table) -> None:
        await ThreeRowsLink(table).connect(f"{self.url}/v1/tables/{table.id}/socket")

    async def moves_stored(self, table: Table) -> int:
        return (await self.request("GET", f"/v1/tables/{table.id}/log")).content.count(_PLACED)

    async def resign(self) -> None:
        """End the matches still in play, so that the server is not left holding them open."""
        playing = [table for table in self.tables if table.links and table.played < table.length]
        await for_each(playing, lambda table: self.command(table.id, self.tokens[table.id][0], "resign"))

    def explain(self, answer: Answer) -> str:
        if answer.status == 429:
            return f"Stopped: {RATE_LIMITED}."
        try:
            return f"{super().explain(answer)} {json.decode(answer.content, type=Problem).detail}"
        except DecodeError:
            return f"{super().explain(answer)} Is this the address of a Three Rows server?"


def _decoded(answer: Answer, type: type[T]) -> T:
    try:
        return json.decode(answer.content, type=type)
    except DecodeError:
        raise LoadError(f"The answer to {answer.request} is not that of a Three Rows server.") from None
