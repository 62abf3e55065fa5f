"""Histories, and counts of matches won, drawn and lost: projections of the ended tables."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from threerows_domain.table.state import Table
from threerows_services.people import ratings
from threerows_services.store import index
from threerows_services.store.batched import BatchedCalls, pairs
from threerows_services.store.keys import partition_of
from threerows_services.store.script import Job, Script
from threerows_services.store.store import Store

_CREDIT = Script("credit")


class Tally(Struct, frozen=True):
    """One player's finished matches of one game."""

    won: int = 0
    drawn: int = 0
    lost: int = 0


class Records:
    """Each player's ended tables, and their tally for each game."""

    def __init__(self, store: Store, redis: BatchedCalls) -> None:
        self._store = store
        self._keys = store.keys
        self._redis = redis

    async def credit(self, tables: Iterable[Table]) -> None:
        """Count ended tables for their players. Counting one again changes nothing."""
        await self._store.run_all(_CREDIT, [job for table in tables for job in self._credits(table)], durable=True)

    async def tally(self, player: str, game: str) -> Tally:
        (stored,) = await self._redis.read(partition_of(player), ("HGETALL", self._keys.of("records", player)))
        counts = pairs(stored)
        return Tally(*(int(counts.get(f"{game}:{name}", 0)) for name in Tally.__struct_fields__))

    async def history(
        self, player: str, games: Sequence[str], cursor: str | None, limit: int, *, private: bool
    ) -> tuple[list[str], str | None]:
        names = [_history_list(game, hidden) for game in games for hidden in {False, private}]
        where = [(partition_of(player), self._keys.of("history", player))]
        return await index.page(self._store, where, names, cursor, limit)

    def _credits(self, table: Table) -> Iterable[Job]:
        settings = table.settings
        if table.status != "ended" or not table.hand:
            return
        entry = index.member(_history_list(settings.game, settings.private), settings.at, table.id)
        for occupant, own in zip(table.seats, counts(table), strict=True):
            if occupant and not occupant.bot:
                player, partition = occupant.player, partition_of(occupant.player)
                keys = [self._keys.of(kind, player) for kind in ("history", "records")]
                added = [(name, str(count)) for name, count in own.items()]
                yield partition, keys, (entry, added, settings.game)


def counts(table: Table) -> list[dict[str, int]]:
    """By seat, what an ended table adds to the player's tally. An abandoned one adds nothing."""
    played = ratings.was_played(table)
    return [{ratings.outcome(table, seat): 1} if played else {} for seat in range(len(table.seats))]


def _history_list(game: str, private: bool) -> str:
    return f"{'private' if private else 'public'}|{game}"
