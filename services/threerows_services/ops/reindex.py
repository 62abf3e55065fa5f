"""Making one stream's index entries and checkpoints what its log says, wherever the log is."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from threerows_domain.table.state import Table
from threerows_services.archive.mover import read_whole
from threerows_services.archive.packing import Packed
from threerows_services.archive.queue import queueing
from threerows_services.clock import now
from threerows_services.errors import Unavailable
from threerows_services.eventstore import checkpoints
from threerows_services.eventstore.errors import DamagedLog
from threerows_services.eventstore.head import Head, StreamKeys
from threerows_services.eventstore.streams import Streams
from threerows_services.node import Core
from threerows_services.ops.progress import batches, each_readable, every_id, scan_key
from threerows_services.redis.connections import Call
from threerows_services.redis.keys import PARTITIONS, partition_in, partition_of
from threerows_services.tournaments.indexes import LISTS

_MAX_TRIES = 100

Listed = dict[str, list[tuple[str, str]]]
"""By a stream's id, the (key, member) of each list entry that names it."""


async def everything_listed(core: Core, only: str | None = None) -> Listed:
    """What the lists in Redis hold now, for every stream or for one."""
    listed: Listed = defaultdict(list)
    store = core.store
    lobbies = {store.keys.shared(partition, name) for partition in range(PARTITIONS) for name in ("lobby", LISTS)}
    for key in lobbies | {key async for keys in store.scan(store.keys.pattern("listed")) for key in keys}:
        if only is None or partition_in(key) == partition_of(only):
            async for members in scan_key(store, partition_in(key), "ZSCAN", key):
                for member in members:
                    if only in (None, id := member.rpartition("|")[2]):
                        listed[id].append((key, member))
    return listed


def removals(entries: Iterable[tuple[str, str]]) -> list[Call]:
    return [("ZREM", key, member) for key, member in entries]


class Reindexer:
    """Old entries go in the same script that adds the right ones, so a list never lacks a stream meanwhile."""

    def __init__(self, core: Core, listed: Listed, *, restored: bool = False) -> None:
        self._core = core
        self._listed = listed
        self._restored = restored
        self.damaged: list[DamagedLog] = []

    async def reindex(self, streams: Streams[Any], ids: Sequence[str]) -> list[Any]:
        """The states of those that can be read. Ended tables in Redis are counted, unless they have been."""
        archived: list[Packed] = []
        states = await each_readable(ids, partial(self._one, streams, archived), self.damaged)
        if streams is self._core.tables:
            moved = {stream.id for stream in archived}
            await self._core.records.record_results(table for table in states if table.id not in moved)
        if archived and self._core.archive:
            await self._core.archive.run(lambda database: database.reindex(archived))
        return states

    async def _one(self, streams: Streams[Any], archived: list[Packed], id: str) -> Any:
        core, keys, stale = self._core, streams.keys_of(id), removals(self._listed.pop(id, ()))
        if not await self._has_moved(keys):
            head, _ = await streams.reader.opening(keys)
            for _try in range(_MAX_TRIES):
                await self._read_on(streams, head)
                if await core.log.amend(keys, head.id, [*stale, *self._writes(head)]):
                    return head.state
                if await self._has_moved(keys):
                    break
            else:
                raise Unavailable(f"{keys.kind} {id} never stood still")
        head, packed = await read_whole(streams, id)
        archived.append(packed)
        await core.redis.write(keys.partition, ("UNLINK", keys.checkpoints), *stale)
        # This applies only if entries have been appended in Redis since the move.
        await core.log.amend(
            keys, head.id, [queueing(core.store.keys, keys.kind, id, head.decider.ended_at(head.state))]
        )
        return head.state

    async def _has_moved(self, keys: StreamKeys) -> bool:
        return await self._core.redis.read(keys.partition, ("HEXISTS", keys.archived, keys.name)) == [1]

    async def _read_on(self, streams: Streams[Any], head: Head[Any]) -> None:
        async for entry in streams.reader.entries(head, head.state.seq, head.mark):
            head.apply(entry)
            if number := checkpoints.crossed(entry):
                saving = checkpoints.saving(head.keys, head.state, head.mark, head.secret, head.receipts)
                await self._core.redis.write(head.keys.partition, *saving)
                head.rely_on(number)

    def _writes(self, head: Head[Any]) -> list[Call]:
        state, indexes = head.state, self._core.table_indexes
        writes = [call for call in head.decider.index_writes(None, state) if call[0] != "SPUBLISH"]
        if self._restored and isinstance(state, Table):
            # Nobody could move while the store was down, so idle time counts from now.
            writes.append(indexes.schedule("clocks", state, indexes.clock_due(replace(state, at=now()))))
        return writes


async def index_ended(core: Core) -> None:
    """Add the index entries that nodes of another kind did not write. Safe beside play."""
    reindexer = Reindexer(core, {})
    for kind, streams in core.streams.items():
        for ids in batches(await every_id(core.store, kind), "", lambda *_: None):
            states = await streams.states(ids, keep=False)
            await reindexer.reindex(streams, [state.id for state in states if streams.decider.ended_at(state)])
