"""Recreating every projection from the logs and the accounts. Nothing is taken away before its replacement is ready.

So a rebuild is safe beside live servers, and one that is interrupted leaves nothing worse than it was.
"""

from collections import Counter
from functools import partial

from threerows_services.node import Core
from threerows_services.ops.progress import Progress, Report, every_stream
from threerows_services.ops.reindex import reindex, reindex_accounts


async def rebuild(core: Core, progress: Progress) -> Report:
    """A damaged log counts for nothing. One that is damaged in only one store is mended from the other."""
    core.require_archive()
    await core.withdrawn.rebuild()
    ended, in_redis = await reindex(core, progress)
    await core.results.journal.writer.write([*ended, *((each.keys.kind, each.keys.id) for each in in_redis)])
    await reindex_accounts(core, players := await core.store.ids("player"), progress)
    await core.results.recorder.relist_all(players)
    in_sql = await core.results.recorder.rebuild(partial(progress, "Counting results"))
    journaled = set(await core.results.journal.names())
    damaged = [each for each in in_redis if (each.keys.kind, each.keys.id) not in journaled] + in_sql
    counts = Counter({kind: len(await every_stream(core, kind)) for kind in core.streams})
    return Report(counts - Counter(each.keys.kind for each in damaged), damaged)
