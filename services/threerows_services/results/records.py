"""Players' records and ratings, and the leaderboards."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from msgspec import json
from msgspec.structs import replace
from sqlalchemy import Connection, bindparam, func, select, tuple_

from threerows_services.archive.archive import Archive
from threerows_services.archive.schema import records
from threerows_services.errors import ArchiveUnavailable
from threerows_services.redis.index import Range, cursor_at
from threerows_services.redis.keys import partition_of
from threerows_services.redis.store import Store, pairs
from threerows_services.results import totals
from threerows_services.results.totals import Record

_PATIENCE_SECONDS = 0.25
_OF_PLAYER = select(records).where(records.c.player == bindparam("player"))


class Leader(NamedTuple):
    """One line of a leaderboard. Equal ratings share a `place`."""

    place: int
    player: str
    record: Record


class Records:
    """Redis keeps a copy of each record, so that signing in and sitting down go on while SQL is away."""

    def __init__(self, store: Store, archive: Archive) -> None:
        self._store = store
        self._archive = archive

    async def of(self, player: str) -> dict[str, Record]:
        """By game, for those that they have finished a match of."""
        if not self._archive.away:
            with suppress(ArchiveUnavailable, TimeoutError):
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    rows = await self._archive.query(lambda sql: sql.execute(_OF_PLAYER, {"player": player}).all())
                return {row.game: Record.in_row(row) for row in rows}
        (copy,) = await self._store.read(partition_of(player), ("HGETALL", self._store.keys.of("record", player)))
        return {game: json.decode(text, type=Record) for game, text in pairs(copy).items()}

    async def copy(self, changed: totals.Records) -> None:
        async def one(player: str, game: str, record: Record) -> None:
            # Of the opponents, a profile needs only whether there have been enough.
            few = dict.fromkeys(list(record.rating.gained_from)[:3], 0)
            text = json.encode(replace(record, rating=replace(record.rating, gained_from=few)))
            await self._store.force(partition_of(player), ("HSET", self._store.keys.of("record", player), game, text))

        await asyncio.gather(*(one(*key, record) for key, record in changed.items()), return_exceptions=True)

    async def leaders(self, game: str, board: str, cursor: str | None, limit: int) -> tuple[list[Leader], str | None]:
        """The best first, and provisional players after the others."""
        return await self._archive.query(_leaders, game, board, Range.of().after_cursor(cursor), limit)


def _leaders(sql: Connection, game: str, board: str, span: Range, limit: int) -> tuple[list[Leader], str | None]:
    merit, listed = records.c.merit, (records.c.game == game, records.c.board == board)
    query = select(records).where(*listed, merit.is_not(None), tuple_(merit, records.c.player) < span.high)
    rows = sql.execute(query.order_by(merit.desc(), records.c.player.desc()).limit(limit + 1)).all()
    if not rows:
        return [], None
    top, merits = rows[0].merit, [row.merit for row in rows]
    above, level = sql.execute(
        select(func.count().filter(merit > top), func.count()).where(*listed, merit >= top)
    ).one()
    places = [1 + (above if each == top else level + merits.index(each) - merits.count(top)) for each in merits]
    leaders = [Leader(place, row.player, Record.in_row(row)) for place, row in zip(places, rows, strict=True)]
    return leaders[:limit], cursor_at((merits[limit - 1], rows[limit - 1].player)) if len(rows) > limit else None
