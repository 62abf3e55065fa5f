"""Redis follows the journal as a read model does: each partition stores its cursor with what it has noted.

That is also how the two stores check each other. A Redis that has gone back meets rows whose entries it lacks, and
takes SQL's word for them. A journal that has gone back no longer fits Redis's cursors.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from threerows_services.archive.archive import Archive
from threerows_services.clock import now
from threerows_services.errors import ArchiveUnavailable, Unavailable
from threerows_services.eventstore.errors import DamagedLog, NoSuchStream
from threerows_services.eventstore.streams import Streams
from threerows_services.journal.order import Name, Row, cursors_at, resume, rows_after
from threerows_services.journal.queues import ARCHIVED, ENDED, JOURNALED, name_in, queueing
from threerows_services.redis.keys import PARTITIONS, partition_of
from threerows_services.redis.script import Job, Script
from threerows_services.redis.store import Store

_FOLLOW = Script(__name__, "follow")
_CURSOR = "journal-cursor"
_ROWS_AT_ONCE = 256


class JournalWentBack(ArchiveUnavailable):
    """The journal lacks rows that Redis has seen."""


@dataclass
class Follower:
    """Any number may run at once. `on_lacking` is told of streams that Redis has lost, before they are put right."""

    store: Store
    archive: Archive
    streams: Mapping[str, Streams[Any]]
    on_lacking: Callable[[list[Name]], Awaitable[None]]
    position: int = 0
    """The journal's end, when this process last looked."""

    async def follow(self, *, resync: bool = False) -> None:
        """Bring every partition that answers up to date. Raises `JournalWentBack`, unless told to `resync`."""
        at = defaultdict(list)
        for partition, cursor in enumerate(await self.store.read_each("GET", _CURSOR)):
            if not isinstance(cursor, Unavailable):
                at[(cursor or b"0").decode()].append(partition)
        for old, partitions in at.items():
            while True:
                went_back, rows, new = await self.archive.read(_page, old)
                if went_back and not resync:
                    raise JournalWentBack("it is older than Redis")
                if new != old:
                    await self._note(rows, dict.fromkeys(partitions, (old, new)))
                old, self.position = new, int(new.partition("-")[0])
                if len(rows) < _ROWS_AT_ONCE:
                    break

    async def start_over(self) -> None:
        """Give each partition a cursor that fits no journal, so that the next one is compared from its first row."""
        for partition in range(PARTITIONS):
            await self.store.force(partition, ("SET", self.store.keys.shared(partition, _CURSOR), "1-0"))

    async def note(self, heads: Mapping[Name, str]) -> None:
        """For logs that were in the journal already, and so got no new row."""
        rows = [Row(0, *name, head) for name, head in heads.items()]
        await self._note(rows, {partition_of(row.id): (False, False) for row in rows})

    async def adopt(self, name: Name, head: str) -> None:
        """Drop whatever Redis has of a stream, with its index entries. From now on it is read from SQL."""
        streams, store_keys, stale = self.streams[name[0]], self.store.keys, []
        keys = streams.keys_of(name[1])
        with suppress(NoSuchStream, DamagedLog):
            writes = streams.aggregate.index_writes(None, (await streams.reader.head(keys)).state)
            stale = [("ZREM", call[1], call[3]) for call in writes if call[0] == "ZADD"]
        await self.store.force(
            keys.partition,
            ("UNLINK", keys.stream),
            ("UNLINK", keys.checkpoints),
            ("HSET", keys.archived, keys.name, head),
            *(queueing(store_keys, queue, name, None) for queue in (ENDED, JOURNALED)),
            *stale,
        )

    async def _note(self, rows: Sequence[Row], moves: Mapping[int, tuple[object, object]]) -> None:
        jobs = self._jobs([row for row in rows if row.kind in self.streams], moves)
        replies = await self.store.run(_FOLLOW, jobs)
        if lacking := [name_in(name.decode()) for reply in replies if isinstance(reply, list) for name in reply]:
            await self.on_lacking(lacking)
            heads = {(row.kind, row.id): row.head for row in rows}
            await asyncio.gather(*(self.adopt(name, heads[name]) for name in lacking))
            await self.store.run(_FOLLOW, jobs)

    def _jobs(self, rows: Sequence[Row], moves: Mapping[int, tuple[object, object]]) -> list[Job]:
        keys, time, own = self.store.keys, now(), defaultdict(list)
        for place, row in enumerate(rows):
            noted = f"{time}.{place:03d}"  # the fraction keeps the journal's order
            own[partition_of(row.id)].append((f"{row.kind}:{row.id}", keys.of(row.kind, row.id), row.head, noted))
        return [
            (
                partition,
                [keys.shared(partition, name) for name in (_CURSOR, ENDED, JOURNALED, ARCHIVED)]
                + [row[1] for row in own[partition]],
                (*move, own[partition]),
            )
            for partition, move in moves.items()
        ]


def _page(sql: Connection, cursor: str) -> tuple[bool, list[Row], str]:
    position, went_back = resume(sql, cursor)
    rows = rows_after(sql, position, _ROWS_AT_ONCE)
    if rows or went_back:
        (cursor,) = cursors_at(sql, [rows[-1].position if rows else position])
    return went_back, rows, cursor
