"""Histories, and counts of matches won, drawn and lost: projections of the ended tables."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from threerows_domain.games import GAMES
from threerows_domain.table.state import Table
from threerows_services.archive.listings import Listings
from threerows_services.errors import Unavailable
from threerows_services.players import ratings
from threerows_services.redis import index
from threerows_services.redis.batched import BatchedCalls, pairs
from threerows_services.redis.index import Range
from threerows_services.redis.keys import partition_of
from threerows_services.redis.script import Job, Script
from threerows_services.redis.store import Store
from threerows_services.tables.listings import COMPANIES, PLAYED, PLAYED_PRIVATELY, ended_at, list_names

_RECORD_RESULT = Script(__name__, "record_result")
_FORGET = Script(__name__, "forget")
_REPLACE_COUNTS = Script(__name__, "replace_counts")
_MAX_TRIES = 20
_IDS_A_PAGE = 1000


class Tally(Struct, frozen=True):
    """One player's finished matches of one game."""

    won: int = 0
    drawn: int = 0
    lost: int = 0


class Records:
    """Each player's ended tables, and their tally for each game. An archived table's history entries move with it."""

    def __init__(self, store: Store, redis: BatchedCalls, listings: Listings) -> None:
        self._store = store
        self._keys = store.keys
        self._redis = redis
        self._listings = listings

    async def record_results(self, tables: Iterable[Table]) -> None:
        """Count ended tables for their players. Counting one again changes nothing."""
        owed = [(table, player, tally, "") for table in tables for player, tally in tallies(table).items()]
        for _ in range(_MAX_TRIES):
            jobs = [
                self._job(table, player, _texts(tally), _end(table), checked) for table, player, tally, checked in owed
            ]
            replies = await self._store.run_all(_RECORD_RESULT, jobs, durable=True)
            unsure = [(*result[:3], reply.decode()) for result, reply in zip(owed, replies, strict=True) if reply]
            # A table is counted before it is archived.
            archived = await self._listings.archived("table", [table.id for table, *_ in unsure])
            if not (owed := [result for result in unsure if result[0].id not in archived]):
                return
        raise Unavailable("a history kept changing")

    async def forget(self, tables: Iterable[Table]) -> None:
        """Take archived tables out of the histories in Redis. The counts stay."""
        jobs = [self._job(table, player, _end(table)) for table in tables for player in tallies(table)]
        await self._store.run_all(_FORGET, jobs, durable=True)

    async def tally(self, player: str, game: str) -> Tally:
        (stored,) = await self._redis.read(partition_of(player), ("HGETALL", self._keys.of("records", player)))
        counts = pairs(stored)
        return Tally(*(int(counts.get(f"{game}:{name}", 0)) for name in Tally.__struct_fields__))

    async def history(
        self, player: str, games: Sequence[str], cursor: str | None, limit: int, *, private: bool
    ) -> tuple[list[str], str | None]:
        span = Range.of().after_cursor(cursor)
        names = [_history_list(game, hidden) for game in games for hidden in {False, private}]
        where = [(partition_of(player), self._keys.of("history", player), names)]
        found = await index.positions(self._store, where, span, limit + 1)
        lists = list_names("created", [PLAYED, PLAYED_PRIVATELY] if private else [PLAYED], COMPANIES, games)
        found += await self._listings.in_archive({player: lists}, span, limit + 1)
        return index.cut(span.first(found, limit + 1), limit)

    async def counted(self, player: str, since: int) -> tuple[dict[str, str], set[str]]:
        """A player's counts, and tables that are among them: all those that ended `since`, and any still in Redis."""
        history, records = (self._keys.of(kind, player) for kind in ("history", "records"))
        counts, entries = await self._redis.read(partition_of(player), ("HGETALL", records), ("ZRANGE", history, 0, -1))
        tables = {entry.decode().rpartition("|")[2] for entry in entries}
        span, lists = Range.of(since), list_names("ended", [PLAYED, PLAYED_PRIVATELY], COMPANIES, list(GAMES))
        while archived := await self._listings.in_archive({player: lists}, span, _IDS_A_PAGE):
            tables.update(id for _, id in archived)
            span = span.after(archived[-1])
        return pairs(counts), tables

    async def replace_counts(self, player: str, seen: Mapping[str, str], counts: Mapping[str, int]) -> bool:
        """Unless a table has been counted since the counts were `seen`."""
        job = (partition_of(player), [self._keys.of("records", player)], (seen, _texts(counts)))
        return await self._store.run_all(_REPLACE_COUNTS, [job], durable=True) == [1]

    def _job(self, table: Table, player: str, *arguments: object) -> Job:
        settings = table.settings
        entry = index.member(_history_list(settings.game, settings.private), settings.at, table.id)
        return (
            partition_of(player),
            [self._keys.of(kind, player) for kind in ("history", "records")],
            (entry, *arguments),
        )


def tallies(table: Table) -> dict[str, dict[str, int]]:
    """For each person whose history holds a table, what it adds to their counts. An abandoned one adds nothing."""
    if table.status != "ended" or not table.hand:
        return {}
    played = ratings.was_played(table)
    return {
        occupant.player: {f"{table.settings.game}:{ratings.outcome(table, seat)}": 1} if played else {}
        for seat, occupant in enumerate(table.seats)
        if occupant and not occupant.bot
    }


def _history_list(game: str, private: bool) -> str:
    return f"{'private' if private else 'public'}|{game}"


def _end(table: Table) -> str:
    return str(ended_at(table))


def _texts(counts: Mapping[str, int]) -> dict[str, str]:
    return {field: str(count) for field, count in counts.items()}
