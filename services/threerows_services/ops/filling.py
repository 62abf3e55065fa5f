"""Filling the journal in bulk, for a migration or a restore. No node may be running, and every step can be repeated."""

from collections.abc import Sequence
from functools import partial

from sqlalchemy import select

from threerows_services.archive.schema import chunks
from threerows_services.journal import logs, order
from threerows_services.journal.order import Name
from threerows_services.node import Core
from threerows_services.ops.progress import Progress, batches
from threerows_services.ops.reindex import reindex, reindex_accounts

Ends = dict[Name, tuple[int, str]]
"""When each stream ended, and the id of its last entry."""

_STORED = select(chunks.c.kind, chunks.c.id).distinct()


async def fill_journal(core: Core, progress: Progress, ends: Ends, first: Sequence[Name], *, restored: bool) -> None:
    """Enter each ended log of either store: those named `first`, then the others by end time and id.

    `ends` saves reading the logs that the caller has just stored.
    """
    archive, aggregates = core.archive, core.results.aggregates
    journal, recorder = core.results.journal, core.results.recorder
    stored = {(kind, id) for kind, id in await archive.read(lambda sql: sql.execute(_STORED).all())}
    ended, _ = await reindex(core, progress, restored=restored)
    for names in batches([name for name in ended if name not in stored], "Copying ended games", progress):
        async for raw in journal.writer.read(names):
            whole = logs.fold_raw(aggregates, raw, [])
            await archive.write(logs.store, whole)
            ends |= {log.name: (log.ended, log.head) for log in whole}
    for names in batches(sorted(stored.difference(ends, await journal.names())), "Reading ended games", progress):
        ends |= {log.name: (log.ended, log.head) for log in await archive.read(logs.read_logs, aggregates, names, [])}

    in_order = [*(name for name in first if name in ends), *sorted(ends, key=lambda name: (ends[name][0], name[1]))]
    for names in batches(list(dict.fromkeys(in_order)), "Numbering", progress):
        await archive.write(order.number, [(name, ends[name][1]) for name in names])
    players = await core.store.ids("player")
    await recorder.relist_all(players)
    await recorder.recount(partial(progress, "Counting results again"))
    await recorder.catch_up(partial(progress, "Counting results"))
    await reindex_accounts(core, players, progress)
