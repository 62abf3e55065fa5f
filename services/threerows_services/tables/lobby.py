"""Listing open tables. Each partition indexes its own, in the same script as the append that changes them."""

from collections.abc import Sequence
from typing import get_args

from threerows_domain.games import GAMES
from threerows_domain.table.state import Status, Table
from threerows_services.redis import index
from threerows_services.redis.batched import LOOKUP
from threerows_services.redis.index import Position, Range
from threerows_services.redis.keys import PARTITIONS
from threerows_services.redis.store import Store
from threerows_services.tables.indexes import OPEN, lobby_list
from threerows_services.tables.tables import Tables

STATUSES: tuple[Status, ...] = get_args(Status)
OPEN_STATUSES: tuple[Status, ...] = ("waiting", "playing")
MAX_OPEN_IDS = 10_000
_IDS_A_PAGE = 250


class Lobby:
    """The lists of open tables."""

    def __init__(self, store: Store, tables: Tables) -> None:
        self._store = store
        self._tables = tables
        self._indexes = [(partition, store.keys.shared(partition, "lobby")) for partition in range(PARTITIONS)]

    async def page(
        self, audiences: Sequence[str], games: Sequence[str], statuses: Sequence[Status], cursor: str | None, limit: int
    ) -> tuple[list[Table], str | None]:
        """The newest tables that any of `audiences` may see, and the cursor of the next page."""
        span = Range.of().after_cursor(cursor)
        ids, cursor = index.cut(await self.positions(audiences, games, statuses, span, limit + 1), limit)
        return [table for table in await self._tables.states(ids) if table.status in statuses], cursor

    async def positions(
        self, audiences: Sequence[str], games: Sequence[str], statuses: Sequence[Status], span: Range, limit: int
    ) -> list[Position]:
        """By the time of creation."""
        names = [lobby_list(audience, game, status) for audience in audiences for game in games for status in statuses]
        return await index.positions(self._store, [(*where, names) for where in self._indexes], span, limit)

    async def open_tables(self, player: str, games: Sequence[str] = tuple(GAMES)) -> list[Table]:
        """The newest hundred open tables that a player sits at, hosts or is invited to."""
        tables, _ = await self.page([player], games, OPEN_STATUSES, None, 100)
        return tables

    async def open_ids(self, player: str) -> list[str]:
        """The ids of the open tables that a player sits at, hosts or is invited to, newest first."""
        names = [lobby_list(player, game, status) for game in GAMES for status in OPEN_STATUSES]
        ids, cursor = await index.page(self._store, self._indexes, names, None, _IDS_A_PAGE)
        while cursor and len(ids) < MAX_OPEN_IDS:
            more, cursor = await index.page(self._store, self._indexes, names, cursor, _IDS_A_PAGE)
            ids += more
        return ids

    async def count(self, status: Status) -> int:
        """How many tables, private ones too, are waiting or playing."""
        names = [lobby_list(OPEN, game, status) for game in GAMES]
        jobs = [
            (partition, [key], [[("ZLEXCOUNT", key, f"[{name}|", f"({name}|~") for name in names]])
            for partition, key in self._indexes
        ]
        return sum(map(sum, await self._store.run_all(LOOKUP, jobs)))
