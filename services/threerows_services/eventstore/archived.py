"""The archived part of a log.

A partition's `archived` hash names each stream that has left Redis, with the id of its last archived entry. A log is
the archive's entries up to that one, then any that have been appended in Redis since, such as the offer of a rematch.
"""

from bisect import bisect_left
from math import ceil

from sqlalchemy import bindparam, select

from threerows_services.archive.archive import Archive
from threerows_services.archive.packing import CHUNK_ENTRIES, BadChunk, unpack, unpack_checkpoint
from threerows_services.archive.schema import checkpoints, chunks
from threerows_services.eventstore.entry import StoredEntry, seq_of
from threerows_services.eventstore.errors import DamagedLog
from threerows_services.eventstore.head import StreamKeys
from threerows_services.redis.store import Store

_CHUNKS_FROM = (
    select(chunks.c.entries)
    .where(chunks.c.kind == bindparam("kind"), chunks.c.id == bindparam("id"), chunks.c.seq >= bindparam("at"))
    .order_by(chunks.c.seq)
    .limit(bindparam("most"))
)
_CHECKPOINTS_TO = (
    select(checkpoints.c.state)
    .where(checkpoints.c.kind == bindparam("kind"), checkpoints.c.id == bindparam("id"))
    .where(checkpoints.c.number <= bindparam("at"))
    .order_by(checkpoints.c.number.desc())
    .limit(2)
)


class ArchivedLogs:
    """Reads what has left Redis. Any method may raise `ArchiveUnavailable`."""

    def __init__(self, archive: Archive, redis: Store) -> None:
        self._archive = archive
        self._redis = redis

    async def entries(self, keys: StreamKeys, start: int, end: int, count: int) -> list[StoredEntry]:
        """At most `count` entries from the one that holds event `start`, where `end` is the last archived event."""
        most = 1 + ceil((count - 1) / CHUNK_ENTRIES)  # the page may start on a chunk's last entry
        where = {"kind": keys.kind, "id": keys.id, "at": start, "most": most}
        try:
            found = await self._archive.read(lambda sql: unpack(sql.scalars(_CHUNKS_FROM, where).all()))
        except BadChunk:
            raise DamagedLog(keys, "its copy in the archive does not decompress") from None
        # The archive may be ahead, if the log has grown since it left Redis.
        first, last = (bisect_left(found, seq, key=lambda entry: seq_of(entry[0])) for seq in (start, end + 1))
        entries = list(found[first:last][:count])
        if len(entries) < count and (not entries or seq_of(entries[-1][0]) != end):
            raise DamagedLog(keys, "the archive lacks all or part of it")
        return entries

    async def checkpoints(self, keys: StreamKeys, number: int) -> list[bytes | None]:
        """The last two checkpoints up to `number`, the later first. None if the stream has not left Redis."""
        (moved,) = await self._redis.read(keys.partition, ("HEXISTS", keys.archived, keys.name))
        where = {"kind": keys.kind, "id": keys.id, "at": number}
        found = await self._archive.read(lambda sql: sql.scalars(_CHECKPOINTS_TO, where).all()) if moved else ()
        return list(map(unpack_checkpoint, found))
