"""Takes ended streams from Redis to the journal. Every step may be repeated, by any node."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.msgpack import encode

from threerows_services.archive.archive import Archive
from threerows_services.clock import now
from threerows_services.errors import Unavailable
from threerows_services.eventstore.errors import DamagedLog, NoSuchStream
from threerows_services.eventstore.replay import stored_pages
from threerows_services.eventstore.schedule import claim
from threerows_services.eventstore.streams import Streams
from threerows_services.journal.follower import Follower
from threerows_services.journal.logs import RawLogs
from threerows_services.journal.order import Name, heads_of
from threerows_services.journal.queues import ENDED, JOURNALED, name_in, queueing
from threerows_services.redis.keys import partition_of
from threerows_services.redis.store import Store

Record = Callable[[RawLogs, bool], Awaitable[Collection[Name]]]
"""Appends logs to the journal, in the order given or else by their ends. Returns the damaged ones, left out."""

LEASE_MS = 3000
BATCH = 500
_READ_AT_ONCE = 8  # Redis answers no move while it reads for us
_MOST_BYTES = 8 * 1024 * 1024


@dataclass
class Writer:
    """A stream leaves its queue only when the follower finds its last entry in the journal."""

    store: Store
    archive: Archive
    streams: Mapping[str, Streams[Any]]
    follower: Follower
    record: Record

    async def write_due(self) -> int:
        """Write one batch, and say how large it was."""
        names = list(map(name_in, await claim(self.store, ENDED, now(), LEASE_MS, BATCH)))
        await self.write(names)
        return len(names)

    async def write(self, names: Sequence[Name]) -> None:
        async for logs in self.read(names, patient=True):
            known = await self.archive.read(heads_of, list(logs))
            damaged = await self.record(logs, False)
            await self.follower.follow()
            heads = await self.archive.read(heads_of, list(known)) if known else {}
            for name in damaged:
                await self._pass_over(name, heads.pop(name, None))
            await self.follower.note(heads)

    async def write_again(self, names: Sequence[Name]) -> None:
        """In the order given, into a journal that Redis cannot follow until it has them all."""
        async for logs in self.read(names):
            await self.record(logs, True)

    async def read(self, names: Sequence[Name], *, patient: bool = False) -> AsyncIterator[RawLogs]:
        """In batches. A `patient` caller goes without those that cannot be read just now, which hold up no other."""

        async def pages(name: Name) -> list[bytes] | None:
            streams = self.streams[name[0]]
            try:
                return [encode(page) async for page in stored_pages(streams.log, streams.keys_of(name[1]))]
            except (DamagedLog, NoSuchStream):
                return []
            except Unavailable:
                if patient:
                    return None
                raise

        logs: RawLogs = {}
        for start in range(0, len(names), _READ_AT_ONCE):
            some = names[start : start + _READ_AT_ONCE]
            read = zip(some, await asyncio.gather(*map(pages, some)), strict=True)
            logs |= {name: found for name, found in read if found is not None}
            if start + _READ_AT_ONCE >= len(names) or len(logs) >= BATCH or size_of(logs) > _MOST_BYTES:
                yield logs
                logs = {}

    async def _pass_over(self, name: Name, head: str | None) -> None:
        """A damaged log gives way to SQL's copy. With no copy it leaves the queues, until `rebuild` tries again."""
        if head:
            await self.follower.adopt(name, head)
        else:
            leaving = (queueing(self.store.keys, queue, name, None) for queue in (ENDED, JOURNALED))
            await self.store.force(partition_of(name[1]), *leaving)


def size_of(logs: RawLogs) -> int:
    return sum(len(page) for pages in logs.values() for page in pages)
