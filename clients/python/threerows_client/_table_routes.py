"""The routes of tables."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from functools import cached_property
from itertools import count
from typing import Any, Literal, Unpack

from threerows_client._backoff import pause
from threerows_client._commands import AnyCommand, fresh_id, lacks_hand, name_hand, to_wire
from threerows_client._errors import ThreeRowsError
from threerows_client._filters import TableFilter, known
from threerows_client._http import segment
from threerows_client._reading import parse, read
from threerows_client._receipts import Receipt, ReceiptBook
from threerows_client._routes import Fields, Routes, plain
from threerows_domain.messages import Move
from threerows_domain.table.commands import Join
from threerows_domain.table.events import BotPace
from threerows_domain.table.state import Status
from threerows_domain.table.view import View
from threerows_protocol import bodies
from threerows_protocol.chat import ChatLine, ChatLines

_REMEMBERED_TABLES = 1024
_MATCH_ATTEMPTS = 30
_TOO_LATE = ("table_full", "wrong_status", "already_seated")


class TableRoutes(Routes):
    """Making, finding, playing at and reading tables, without a socket."""

    @property
    def receipts(self) -> dict[str, Receipt]:
        """By table id: the commitment seen before each join, and the entropy sent."""
        return self._receipts.receipts

    async def create_table(
        self,
        game: str,
        *,
        seats: int | None = None,
        hands: int = 1,
        options: Fields | None = None,
        turn_seconds: int | None = None,
        private: bool = False,
        bot_pace: BotPace = "human",
        idempotency_key: str | None = None,
        invited: Sequence[str] | None = None,
        rated: bool = False,
        title: str | None = None,
    ) -> View:
        """You host the new table, and sit only by joining. A repeated request cannot make a second one."""
        invitation = (None if invited is None else tuple(invited), rated, title)
        body = bodies.NewTable(game, seats, hands, plain(options), turn_seconds, private, bot_pace, *invitation)
        return await self._post(View, "/v1/tables", body, {"Idempotency-Key": idempotency_key or fresh_id()})

    async def challenge(self, /, player: str, game: str, **settings: Any) -> View:
        """Make a table for you and one other player, and sit down at it. `settings` are those of `create_table`.

        A program can decline before you have sat down. The view that you get has then ended.
        """
        settings = {"seats": 2, **settings, "invited": [player]}
        created = await self.create_table(game, **settings)
        try:
            return (await self.send(created.table, Join())).view
        except ThreeRowsError as error:
            if error.code not in _TOO_LATE:
                raise
            return await self.view(created.table)

    async def quick_match(self, game: str, *, seats: int | None = None, join: bool = True) -> View:
        """Sit down with strangers. To keep the seat, connect to the table or open `socket` within 30 seconds.

        With `join=False`, only find the table.
        """
        attempts = count()
        while True:
            # Finding a table and sitting down are two steps, so that its commitment is seen before it gets any entropy.
            found = await self._post(View, "/v1/quick-match", bodies.QuickMatch(game, seats, join=False))
            if found.seat is not None or not join:
                return found
            try:
                return (await self.send(found.table, Join())).view
            except ThreeRowsError as error:
                if error.code not in _TOO_LATE or (attempt := next(attempts)) >= _MATCH_ATTEMPTS:
                    raise
            await asyncio.sleep(pause(attempt) / 10)

    async def queues(self) -> tuple[bodies.QueueLength, ...]:
        """How many people and programs wait for a quick match, by game and table size."""
        return (await self._get(bodies.QueueList, "/v1/quick-match")).queues

    async def tables(
        self,
        *,
        status: Status | None = None,
        order: Literal["created", "ended"] | None = None,
        limit: int | None = None,
        cursor: str | None = None,
        **filters: Unpack[TableFilter],
    ) -> bodies.TableList:
        """A page of tables, newest first."""
        query = {"status": status, "order": order, "limit": limit, "cursor": cursor, **known(filters, TableFilter)}
        return await self._get(bodies.TableList, "/v1/tables", **query)

    async def export(self, **filters: Unpack[TableFilter]) -> AsyncIterator[bytes]:
        """The logs of ended tables, oldest end first, each as `log` gives it."""
        log: list[bytes] = []
        async for line in self._http.lines("/v1/export", self.token, known(filters, TableFilter)):
            # A quotation mark in a name or a title is escaped, so only the event's own tag can match.
            if log and b'"type":"table_created"' in line:
                yield b"".join(log)
                log.clear()
            log.append(line + b"\n")
        if log:
            yield b"".join(log)

    async def view(self, table: str, *, at: int | None = None, reveal: bool = False) -> View:
        """A table now, or as it was `at` a `seq`. `reveal` shows everyone's cards if that hand has since ended."""
        return await self._get(View, table_path(table), at=at, reveal=reveal or None)

    async def send(self, table: str, command: AnyCommand) -> bodies.Accepted:
        """Send one command without a socket. Its `id`, `hand` and `entropy` are filled in where missing."""
        wire = to_wire(command)
        if lacks_hand(wire):
            name_hand(wire, (await self.view(table)).hand)
        joins = wire.get("type") == "join"
        if joins:
            await self._receipts.see_commitment(table)
        accepted = await self._post(bodies.Accepted, f"{table_path(table)}/commands", wire)
        if joins and self._receipts.keep_entropy(accepted.view, wire["entropy"]):
            try:
                await self.check_receipt(table)
            except ThreeRowsError as error:
                # The seat is taken, so a log that cannot be read just now is no reason to fail.
                if error.code == "tampered":
                    raise
        return accepted

    async def check_receipt(self, table: str) -> int | None:
        """Raises `tampered` unless the table's log has the commitment first seen and the entropy sent.

        If the deck was replaced, returns the first hand that the receipt does not cover.
        """
        return await self._receipts.check(table)

    async def events(
        self, table: str, *, after: int = 0, mark: str | None = None, limit: int | None = None
    ) -> bodies.EventPage:
        """A page of a table's log, as you may see it. Events of types that this SDK does not know are left out."""
        query = {"after": after, "mark": mark, "limit": limit}
        response = await self._http.request("GET", f"{table_path(table)}/events", self.token, query=query)
        return read(bodies.EventPage, parse(response.content), await self._game_of(table))

    async def log(self, table: str) -> bytes:
        """The whole log as a spectator sees it, one JSON object a line."""
        return (await self._http.request("GET", f"{table_path(table)}/log", self.token)).content

    async def hint(self, table: str) -> Move:
        """The move that the strong bot would make in your seat. Not at rated tables."""
        response = await self._http.request("GET", f"{table_path(table)}/hint", self.token)
        return read(bodies.Hint, parse(response.content), await self._game_of(table)).move

    async def chat(self, table: str) -> tuple[ChatLine, ...]:
        """The last lines of a table's chat that you may read."""
        return (await self._get(ChatLines, f"{table_path(table)}/chat")).lines

    async def say(self, table: str, text: str, *, id: str | None = None) -> ChatLine:
        """Write in your own room at a table: the players', or the spectators'. The same `id` again adds nothing."""
        return await self._post(ChatLine, f"{table_path(table)}/chat", {"id": id or fresh_id(), "text": text})

    @cached_property
    def _receipts(self) -> ReceiptBook:
        async def page(table: str, after: int, limit: int) -> bodies.EventPage:
            return await self._get(bodies.EventPage, f"{table_path(table)}/events", after=after, limit=limit)

        return ReceiptBook(page)

    @cached_property
    def _games(self) -> dict[str, str]:
        return {}

    async def _game_of(self, table: str) -> str:
        """Events and moves do not name their game, and a table's never changes."""
        if table not in self._games:
            game = (await self.view(table)).game
            if len(self._games) >= _REMEMBERED_TABLES:
                self._games.clear()
            self._games[table] = game
        return self._games[table]


def table_path(table: str) -> str:
    return f"/v1/tables/{segment(table)}"
