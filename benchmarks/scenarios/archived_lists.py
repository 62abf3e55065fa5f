"""Whether lists slow down as the archive grows."""

import random
from contextlib import ExitStack
from typing import Any

from benchmarks.figures import Figure
from benchmarks.rig import Rig, archive_url, redis_url
from benchmarks.scenarios.lists import compare_pages, finish
from tests.support.servers import Server
from threerows_domain.table.commands import Actor
from threerows_services.archive.listings import archived_name
from threerows_services.archive.packing import Packed, pack
from threerows_services.eventstore.replay import stored_pages
from threerows_services.ids import new_id
from threerows_services.node import Core, open_core
from threerows_services.ops.rebuild import mark_archived
from threerows_services.settings import Settings

_FEW, _MANY = 100_000, 1_000_000
_A_COMMIT = 20_000
_LISTS = {
    "The lobby's finished tables": "/v1/tables?status=ended",
    "Rated tables by their end": "/v1/tables?order=ended&rated=true",
    "A history": "/v1/players/{regular}/tables?game=east-west",
}


async def archived_lists(rig: Rig) -> list[Figure]:
    """A page of a list, with 1,000,000 tables archived in SQLite against 100,000

    As `lists`, with copies of one such game written straight to the archive, and no table cached.
    """
    with ExitStack() as stack:
        servers, regulars = {}, {}
        for size in (_FEW, _MANY):
            # With no cache, every table on a page is read from the archive.
            servers[size] = stack.enter_context(rig.serve(cached_tables=1))
            regulars[size] = await _fill(servers[size], size)
        return compare_pages(rig, servers, regulars, _LISTS)


async def _fill(server: Server, size: int) -> str:
    """Copies of one short rated game, each with its own id, time and players. Gives the player of a tenth of them."""
    async with open_core(Settings(redis_url=redis_url(server), archive_url=archive_url(server))) as core:
        assert core.archive is not None
        core.archive.patience = 600
        regular, _ = await core.players.register("Regular")
        others, chance = [new_id(len(regular.id)) for _ in range(size // 10)], random.Random(0)
        copy = await _copier(core, *(Actor(new_id(len(regular.id)), name) for name in ("West", "East")))
        for first in range(0, size, _A_COMMIT):
            batch = []
            for number in range(first, min(size, first + _A_COMMIT)):
                west, east = chance.sample(others, 2)
                batch.append(copy(1000 * (size - number), west if number % 10 else regular.id, east))
            await core.archive.run(lambda database, batch=batch: database.put(batch, {}))
        await mark_archived(core, "table")
    return regular.id


async def _copier(core: Core, west: Actor, east: Actor) -> Any:
    table = await finish(core, west, east)
    entries = [stored async for page in stored_pages(core.log, core.tables.keys_of(table.id)) for stored in page]
    listings = core.tables.decider.listings(table)

    def copy(earlier: int, first: str, second: str) -> Packed:
        names = {table.id: new_id(20), west.id: first, east.id: second}
        changed = []
        for id, (at, time, *rest) in entries:
            text = b"\n".join(rest)
            for old, new in names.items():
                text = text.replace(old.encode(), new.encode())
            changed.append((id, [at, b"%d" % (int(time) - earlier), *text.split(b"\n")]))
        listed = [(archived_name(names.get(to, to), name), time - earlier) for to, name, time in listings]
        return Packed("table", names[table.id], entries[-1][0].decode(), {table.seq: pack(changed)}, {}, listed)

    return copy
