"""Recreating every projection from the logs alone. Nothing is taken away before its replacement is ready.

So a rebuild is safe beside live servers, and one that is interrupted leaves nothing worse than it was.
"""

import asyncio
from collections import Counter
from functools import partial
from typing import TYPE_CHECKING

from threerows_domain.table.state import Occupant
from threerows_services.clock import now
from threerows_services.node import Core
from threerows_services.ops.progress import Progress, batches, every_id, every_stream
from threerows_services.ops.reindex import Listed, Reindexer, everything_listed, removals
from threerows_services.ops.report import Report
from threerows_services.players.recount import Recount
from threerows_services.redis.keys import partition_in
from threerows_services.redis.script import Script

if TYPE_CHECKING:
    from threerows_services.archive.database import Database

_MARK_ARCHIVED = Script(__name__, "mark_archived")
_HEADS_A_PAGE = 1000

_Seated = dict[str, tuple[Occupant, int]]
"""By player: a seat that they had, and when."""


async def rebuild(core: Core, progress: Progress, *, restored: bool = False) -> Report:
    """A damaged log keeps its list entries, and counts for nothing in records and ratings."""
    await core.withdrawn.rebuild()
    ladder, recount = core.ladder.rebuild(), Recount(core.records, core.tables, now())
    listed = await everything_listed(core)
    reindexer, counts = Reindexer(core, listed, restored=restored), Counter[str]()
    seated: _Seated = {}
    for kind, streams in core.streams.items():
        await mark_archived(core, kind)
        for ids in batches(await every_stream(core.store, kind), f"Rebuilding {kind}s", progress):
            states = await reindexer.reindex(streams, ids)
            counts[kind] += len(states)
            if streams is core.tables:
                for table in states:
                    ladder.add(table)
                    recount.add(table)
                    if restored:
                        seated |= {each.player: (each, table.at) for each in table.seats if each and not each.bot}
    await _reinstate(core, seated)
    recount.leave_out(damage.keys.id for damage in reindexer.damaged)
    await _unlist_the_missing(core, listed)
    players = sorted({*recount.players, *await every_id(core.store, "records")})
    for some in batches(players, "Rebuilding records", progress):
        await asyncio.gather(*map(recount.replace, some))
    await ladder.finish()
    return Report(counts, reindexer.damaged)


async def mark_archived(core: Core, kind: str) -> None:
    """Make sure that Redis knows of every stream in the archive."""
    last = ""
    while core.archive and (heads := await core.archive.run(partial(_heads_after, kind, last))):
        named = [(core.streams[kind].keys_of(id), head) for id, head in heads.items()]
        jobs = [(keys.partition, [keys.stream, keys.archived], (keys.name, head)) for keys, head in named]
        await core.store.run_all(_MARK_ARCHIVED, jobs, durable=True)
        last = max(heads)


def _heads_after(kind: str, id: str, database: "Database") -> dict[str, str]:
    return database.heads_after(kind, id, _HEADS_A_PAGE)


async def _reinstate(core: Core, seated: _Seated) -> None:
    """An archive that is newer than the backup names players who have no account, and leaderboards need one."""
    for player in seated.keys() - await every_id(core.store, "player") if seated else ():
        occupant, time = seated[player]
        await core.players.reinstate(player, occupant.name, time, occupant.program)


async def _unlist_the_missing(core: Core, listed: Listed) -> None:
    """What is left was listed before the scan began, and yet the scan found no such stream."""
    for entries in listed.values():
        for call in removals(entries):
            await core.redis.write(partition_in(str(call[1])), call)
