"""Moving ended streams from Redis to the archive.

    count ──> write to the archive ──> read back ──> remove from Redis ──> forget in histories ──> leave the queue

Every step may be repeated, and a stream stays in the queue until the last. So a mover can be killed anywhere.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from threerows_domain.table.state import Table
from threerows_services.archive.archive import Archive, ArchiveUnavailable
from threerows_services.archive.attaching import identity_of
from threerows_services.archive.packer import Packer
from threerows_services.archive.packing import Conflict, Packed
from threerows_services.archive.queue import due, queueing
from threerows_services.errors import Unavailable
from threerows_services.eventstore.errors import DamagedLog, NoSuchStream
from threerows_services.eventstore.head import Head, StreamKeys
from threerows_services.eventstore.replay import Replay, stored_pages
from threerows_services.eventstore.streams import Streams
from threerows_services.node import Core
from threerows_services.redis.connections import Call
from threerows_services.redis.keys import HOME
from threerows_services.redis.script import Job, Script

logger = logging.getLogger("threerows")

_ARCHIVE = Script(__name__, "archive")
# Redis answers no move while it works for us, so each call stays small.
_EACH_PARTITION = 1
_READ_AT_ONCE = 4
_RELEASED_AT_ONCE = 8


class Copy(NamedTuple):
    """A stream that has been read whole."""

    head: Head[Any]
    packed: Packed


async def read_whole(streams: Streams[Any], id: str) -> Copy:
    keys = streams.keys_of(id)
    packer = Packer(Replay(streams.decider, keys))
    async for page in stored_pages(streams.log, keys):
        for stored in page:
            packer.add(stored)
    return Copy(packer.replay.head, packer.finish())


async def put_and_read_back(archive: Archive, packed: Sequence[Packed], expected: dict[str, str]) -> None:
    """Returns once the archive has committed these streams of one kind, and has given the same bytes back."""
    kind, ids = packed[0].kind, [stream.id for stream in packed]
    await archive.run(lambda database: database.put(packed, expected))
    if await archive.run(lambda database: database.chunks(kind, ids)) != {
        stream.id: stream.chunks for stream in packed
    }:
        raise ArchiveUnavailable("it did not give back what was written to it")


async def release(core: Core, copies: Sequence[Copy]) -> list[Copy]:
    """Remove archived streams from Redis, with their index entries. Returns those that had not moved on meanwhile."""
    released = []
    for start in range(0, len(copies), _RELEASED_AT_ONCE):
        some = copies[start : start + _RELEASED_AT_ONCE]
        replies = await core.store.run_all(_ARCHIVE, [_release_job(copy.head) for copy in some], durable=True)
        gone = [copy for copy, reply in zip(some, replies, strict=True) if reply]
        await core.records.forget(_tables(gone))
        # The script runs again, so that a stream that has been appended to since keeps its place in the queue.
        await core.store.run_all(_ARCHIVE, [_job(copy.head, [_dequeuing(core, copy.head.keys)]) for copy in gone])
        released += gone
    return released


class Mover:
    """Two may run at once without harm: each write is conditional on what was read before it."""

    def __init__(self, core: Core, archive: Archive) -> None:
        self._core = core
        self._archive = archive

    async def move_due(self) -> int:
        """Move one batch, and say how many streams were due. Raises `Unavailable`."""
        by_kind = defaultdict(list)
        for name in await due(self._core.store, self._core.settings, _EACH_PARTITION):
            kind, _, id = name.partition(":")
            by_kind[kind].append(id)
        if by_kind:
            await self._require_own_archive()
        for kind, ids in by_kind.items():
            try:
                await self._move(self._core.streams[kind], ids)
            except Conflict:
                raise Unavailable("another node is moving the same streams") from None
        return sum(map(len, by_kind.values()))

    async def _require_own_archive(self) -> None:
        store = self._core.store
        found, own = (
            await identity_of(self._archive),
            await store.call(HOME, "HGET", store.keys.shared(HOME, "meta"), "archive"),
        )
        if found is None or found[0].encode() != own:
            raise self._archive.failure("it is no longer this store's archive")

    async def _move(self, streams: Streams[Any], ids: Sequence[str]) -> None:
        # The archive is read before Redis, so a slow mover's old copy can never replace a newer one.
        expected = await self._archive.heads(streams.decider.kind, ids)
        copies: list[Copy] = []
        for start in range(0, len(ids), _READ_AT_ONCE):
            read = await asyncio.gather(*(self._read(streams, id) for id in ids[start : start + _READ_AT_ONCE]))
            copies += filter(None, read)
        if copies:
            # Whatever is in the archive has been counted, so counting must come first.
            await self._core.records.record_results(table for table in _tables(copies) if table.id not in expected)
            await put_and_read_back(self._archive, [copy.packed for copy in copies], expected)
            await release(self._core, copies)

    async def _read(self, streams: Streams[Any], id: str) -> Copy | None:
        """One that cannot be moved leaves the queue and stays in Redis. `rebuild` queues it again."""
        try:
            copy = await read_whole(streams, id)
        except (DamagedLog, NoSuchStream):
            pass
        except Unavailable:
            raise
        except Exception:  # a bug at one stream must not hold up the queue
            logger.exception("Moving %s %s to the archive failed", streams.decider.kind, id)
        else:
            if streams.decider.ended_at(copy.head.state) is not None:
                return copy
        keys = streams.keys_of(id)
        await self._core.store.call(keys.partition, *_dequeuing(self._core, keys))
        return None


def _tables(copies: Sequence[Copy]) -> list[Table]:
    return [copy.head.state for copy in copies if isinstance(copy.head.state, Table)]


def _dequeuing(core: Core, keys: StreamKeys) -> Call:
    return queueing(core.store.keys, keys.kind, keys.id, None)


def _release_job(head: Head[Any]) -> Job:
    """Whatever the stream's state adds to an index is removed, except its place in the queue."""
    added = [call for call in head.decider.index_writes(None, head.state) if call[0] == "ZADD"]
    return _job(head, [("ZREM", key, member) for _, key, _, member in added if member != head.keys.name])


def _job(head: Head[Any], removals: Sequence[Call]) -> Job:
    keys = head.keys
    touched = [keys.stream, keys.checkpoints, keys.archived, *(str(call[1]) for call in removals)]
    return keys.partition, touched, (keys.name, head.id, removals)
