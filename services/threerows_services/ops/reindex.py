"""Making Redis's lobbies, schedules and checkpoints what the logs in Redis say."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from threerows_domain.table.state import Table
from threerows_services.clock import now
from threerows_services.errors import Unavailable
from threerows_services.eventstore import checkpoints
from threerows_services.eventstore.errors import DamagedLog
from threerows_services.eventstore.schedule import scheduling
from threerows_services.eventstore.streams import Streams
from threerows_services.journal.order import Name
from threerows_services.node import Core
from threerows_services.ops.progress import Progress, batches, each_readable
from threerows_services.redis.connections import Call
from threerows_services.redis.keys import partition_of
from threerows_services.tables.indexes import LOBBY, clock_due
from threerows_services.tournaments.indexes import LISTS

_MAX_TRIES = 100


async def unlisting(core: Core) -> defaultdict[str, list[Call]]:
    """By a stream's id, the writes that would remove its present entries from the lobbies."""
    found = defaultdict[str, list[Call]](list)
    for lobby in (LOBBY, LISTS):
        async for member, _ in core.store.scan_partitions("ZSCAN", lobby):
            id = member.rpartition("|")[2]
            found[id].append(("ZREM", core.store.keys.shared(partition_of(id), lobby), member))
    return found


async def reindex(core: Core, progress: Progress, *, restored: bool = False) -> tuple[list[Name], list[DamagedLog]]:
    """Returns the streams that have ended, and the damaged ones.

    Old entries go in the same script that adds the right ones, so a list never lacks a stream meanwhile.
    """
    stale, ended, damaged = await unlisting(core), list[Name](), list[DamagedLog]()

    async def one(streams: Streams[Any], id: str) -> None:
        removals = stale.pop(id, [])
        head, _ = await streams.reader.opening(streams.keys_of(id))
        for _try in range(_MAX_TRIES):
            async for entry in streams.reader.entries(head, head.state.seq, head.mark):
                head.apply(entry)
                if checkpoints.crossed(entry):
                    saving = checkpoints.saving(head.keys, head.state, head.mark, head.secret, head.receipts)
                    await core.store.write(head.keys.partition, *saving)
            state = head.state
            writes = [call for call in head.aggregate.index_writes(None, state) if call[0] != "SPUBLISH"]
            if restored and isinstance(state, Table):  # nobody could move meanwhile, so idle time counts from now
                writes.append(
                    scheduling(core.store.keys, "clocks", id, clock_due(replace(state, at=now()), core.settings))
                )
            if await core.log.amend(head.keys, head.id, [*removals, *writes]):
                return ended.extend([(head.keys.kind, id)] if state.status == "ended" else [])
            if await core.store.read(head.keys.partition, ("EXISTS", head.keys.stream)) == [0]:
                return None  # it has just left Redis
        raise Unavailable(f"{head.keys.kind} {id} changed during every retry")

    for kind, streams in core.streams.items():
        for ids in batches(await core.store.ids(kind), f"Indexing {kind}s", progress):
            await each_readable(ids, partial(one, streams), damaged)
    for id, removals in stale.items():  # listed before the scan began, and yet the scan found no such stream
        await core.store.write(partition_of(id), *removals)
    return ended, damaged


async def reindex_accounts(core: Core, players: Sequence[str], progress: Progress) -> None:
    """Their indexes and those of moderation. A ban or a deletion that broke off is finished."""

    async def one(id: str) -> None:
        if identity := (await core.players.reindex(id)).get("sso"):
            await core.identities.reindex(identity, id)

    await core.moderation.reindex()
    for some in batches(players, "Checking accounts", progress):
        await asyncio.gather(*map(one, some))
        await asyncio.gather(*map(core.accounts.finish, await core.players.silenced(some)))
