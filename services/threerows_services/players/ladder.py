"""Ratings and leaderboards: a projection of the rated tables, in the order in which they ended."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from threerows_domain.games import GAMES
from threerows_domain.table.events import Queue
from threerows_domain.table.state import Table
from threerows_services.clock import now
from threerows_services.ids import new_id
from threerows_services.players.ladder_store import Account, LadderStore
from threerows_services.players.ratings import RatedMatch, Standing, rated_match
from threerows_services.redis.batched import BatchedCalls
from threerows_services.redis.keys import partition_of
from threerows_services.redis.store import Store

_APPEND_MS = 60_000
"""The longest that can pass between the time that an event carries and its being stored."""


class Rung(NamedTuple):
    """One line of a leaderboard. Equal ratings share a `place`."""

    place: int
    player: str
    standing: Standing


class Results:
    """The rated matches among some tables, by game."""

    def __init__(self, tables: Iterable[Table] = ()) -> None:
        self.by_game: defaultdict[str, dict[str, RatedMatch]] = defaultdict(dict)
        for table in tables:
            self.add(table)

    def add(self, table: Table) -> None:
        if match := rated_match(table):
            self.by_game[table.settings.game][table.id] = match


class Ladder:
    """Each game's ratings. People and programs share a scale, and are listed apart."""

    def __init__(self, store: Store, redis: BatchedCalls) -> None:
        self._store = store
        self._redis = redis
        self._games: dict[str, LadderStore] = {}

    async def standing(self, player: str, game: str) -> Standing:
        return await self._of(game).standing(player)

    async def page(self, game: str, board: Queue, cursor: str | None, limit: int) -> tuple[list[Rung], str | None]:
        """The best first, and provisional players after the others."""
        ladder = self._of(game)

        async def rung(player: str) -> Rung:
            standing = await ladder.standing(player)
            return Rung(await ladder.place(board, standing), player, standing)

        players, following = await ladder.page(board, cursor, limit)
        # An account may have changed during a rebuild, or in a process that died before it relisted them.
        if misplaced := [id for id, account in (await self._accounts(players)).items() if account.board != board]:
            await ladder.relist(misplaced)
            players = [player for player in players if player not in misplaced]
        return await asyncio.gather(*map(rung, players)), following

    async def record(self, tables: Iterable[Table]) -> None:
        """Count the rated ones among ended tables. Counting one again changes nothing."""
        await self.record_results(Results(tables))

    async def record_results(self, results: Results) -> None:
        await asyncio.gather(*(self._of(game).record(matches.values()) for game, matches in results.by_game.items()))

    async def relist(self, player: str) -> None:
        """Move a player to the leaderboard that their account now belongs on, or off them all."""
        await asyncio.gather(*(self._of(game).relist([player]) for game in GAMES))

    def rebuild(self) -> "LadderRebuild":
        """Begin before reading any table."""
        return LadderRebuild(self)

    async def replace(self, results: Results, since: int) -> None:
        """Make each ladder that of `results`, and of those that it has counted that ended `since`."""
        for game in GAMES:
            draft = LadderStore(self._store, self._redis, game, self._accounts, draft=new_id(8))
            await draft.record(results.by_game[game].values())
            await self._of(game).replace_with(draft, since)

    def _of(self, game: str) -> LadderStore:
        if game not in self._games:
            self._games[game] = LadderStore(self._store, self._redis, game, self._accounts)
        return self._games[game]

    async def _accounts(self, players: Collection[str]) -> dict[str, Account]:
        return dict(zip(players, await asyncio.gather(*map(self._account, players)), strict=True))

    async def _account(self, player: str) -> Account:
        read = ("HMGET", self._store.keys.of("player", player), "banned", "deleted", "program", "voided")
        ((banned, deleted, program, voided),) = await self._redis.read(partition_of(player), read)
        return Account(None if banned or deleted else "programs" if program else "people", bool(voided))


class LadderRebuild(Results):
    """Takes every table through `add`, in any order. The ladders stay as they are until `finish` replaces them."""

    def __init__(self, ladder: Ladder) -> None:
        super().__init__()
        self._ladder = ladder
        self._since = now() - _APPEND_MS

    async def finish(self) -> None:
        await self._ladder.replace(self, self._since)
