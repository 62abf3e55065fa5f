"""The archived part of a log.

A partition's `archived` hash names each stream that has moved, with the id of its last archived entry. A log is the
archive's entries up to that one, then any that have been appended in Redis since, such as the offer of a rematch.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from threerows_services.archive.archive import Archive, ArchiveUnavailable
from threerows_services.archive.packing import CHUNK_ENTRIES, BadChunk, seq_of
from threerows_services.eventstore.entry import StoredEntry
from threerows_services.eventstore.errors import DamagedLog
from threerows_services.eventstore.head import StreamKeys
from threerows_services.redis.batched import BatchedCalls

if TYPE_CHECKING:
    from threerows_services.archive.database import Database

T = TypeVar("T")


class ArchivedLogs:
    """Reads what has left Redis. Any method may raise `ArchiveUnavailable`."""

    def __init__(self, archive: Archive | None, redis: BatchedCalls) -> None:
        self._archive = archive
        self._redis = redis

    async def entries(self, keys: StreamKeys, start: int, end: int, count: int) -> list[StoredEntry]:
        """At most `count` entries from the one that holds event `start`, where `end` is the last archived event."""
        count = min(count, CHUNK_ENTRIES)
        try:
            found = await self._run(lambda database: database.entries(keys.kind, keys.id, start, count))
        except BadChunk:
            raise DamagedLog(keys, "its copy in the archive does not decompress") from None
        # The archive may be ahead, if the stream is being moved again just now.
        entries = [entry for entry in found if seq_of(entry[0]) <= end]
        if len(entries) < count and (not entries or seq_of(entries[-1][0]) != end):
            raise DamagedLog(keys, "the archive lacks all or part of it")
        return entries

    async def checkpoints(self, keys: StreamKeys, number: int) -> list[bytes | None]:
        """The last two checkpoints up to `number`, the later first. None if the stream has not moved."""
        (moved,) = await self._redis.read(keys.partition, ("HEXISTS", keys.archived, keys.name))
        return await self._run(lambda database: database.checkpoints(keys.kind, keys.id, number)) if moved else []

    async def _run(self, work: Callable[["Database"], T]) -> T:
        if self._archive is None:
            raise ArchiveUnavailable("this node was started without --archive-url")
        return await self._archive.run(work)
