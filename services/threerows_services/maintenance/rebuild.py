"""Recreating every projection from the streams alone. Safe beside live servers, and safe to run again."""

import asyncio

from msgspec.structs import replace

from threerows_domain.table.state import Table
from threerows_services.clock import now
from threerows_services.errors import Unavailable
from threerows_services.eventstore import checkpoints
from threerows_services.eventstore.errors import Rewound
from threerows_services.eventstore.head import Head
from threerows_services.maintenance.progress import Progress, batches, every_id
from threerows_services.node import Core
from threerows_services.store.keys import PARTITIONS, partition_of

_MAX_TRIES = 100


async def rebuild(core: Core, progress: Progress, *, restored: bool = False) -> int:
    """Returns how many tables there are. After a restore, idle time counts from now, since nobody could move."""
    keys, write = core.store.keys, core.redis.write
    # Players go first, each atomically; then whatever a live node credits meanwhile is put right by the last stage.
    owners = sorted({*await every_id(core.store, "history"), *await every_id(core.store, "records")})
    for players in batches(owners, "Clearing", progress):
        await asyncio.gather(
            *(
                write(partition_of(id), ("UNLINK", keys.of("history", id)), ("UNLINK", keys.of("records", id)))
                for id in players
            )
        )
    # The schedules stay, so that clocks keep running: a wrong time in one is corrected when it comes.
    await asyncio.gather(
        *(write(partition, ("UNLINK", keys.shared(partition, "lobby"))) for partition in range(PARTITIONS))
    )
    ladder = core.ladder.rebuild()
    tables = await every_id(core.store, "table")
    for batch in batches(tables, "Rebuilding", progress):
        try:
            states = await asyncio.gather(*(_reindex(core, id, restored) for id in batch))
        except Rewound:
            raise Unavailable("a log changed while it was read; run this again") from None
        await core.records.credit(states)
        for table in states:
            ladder.add(table)
    await ladder.finish()
    return len(tables)


async def _reindex(core: Core, id: str, restored: bool) -> Table:
    keys, indexes = core.tables.keys_of(id), core.table_indexes
    head, _ = await core.tables.reader.opening(keys)
    await core.redis.write(keys.partition, ("UNLINK", keys.checkpoints))
    for _try in range(_MAX_TRIES):
        await _read_on(core, head)
        table = head.state
        due = indexes.clock_due(replace(table, at=now()) if restored else table)
        if await core.log.amend(keys, head.id, [*indexes.between(None, table), indexes.schedule("clocks", table, due)]):
            return table
    raise Unavailable(f"table {id} never stood still")


async def _read_on(core: Core, head: Head[Table]) -> None:
    async for entry in core.tables.reader.entries(head, head.state.seq, head.mark):
        head.apply(entry)
        if number := checkpoints.crossed(entry):
            saving = checkpoints.saving(head.keys, head.state, head.mark, head.receipts)
            await core.redis.write(head.keys.partition, *saving)
            head.rely_on(number)
