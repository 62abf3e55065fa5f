"""Backing up a live store: the streams and the players, which are all that cannot be rebuilt."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from threerows_domain.table.decide import rematch_id
from threerows_services.clock import now
from threerows_services.errors import SetupError
from threerows_services.maintenance.backup_file import Entries, PlayerFields, Record, writing
from threerows_services.maintenance.progress import Progress, batches, every_id
from threerows_services.node import Core
from threerows_services.store.batched import pairs
from threerows_services.store.keys import partition_of
from threerows_services.store.store import Store

_PAGE = 128


class Counts(NamedTuple):
    tables: int
    players: int


async def back_up(core: Core, path: Path, progress: Progress) -> Counts:
    """Each table is copied up to a whole append, no earlier than where it stood when the backup began."""
    store = core.store
    layout = await _settled_layout(store)
    with writing(path, now()) as write:
        tables = await every_id(store, "table")
        known = set(tables)
        for batch in batches(tables, "Tables", progress):
            pages = await asyncio.gather(*(_page(core, table, "-") for table in batch))
            for table, page in zip(batch, pages, strict=True):
                # A rematch that was made after the scan must come too, or the offer would name nothing.
                while await _copy(core, table, page, write) and (table := rematch_id(table)) not in known:
                    known.add(table)
                    page = await _page(core, table, "-")
        # Players come second, so that everyone who sits at a copied table is among them.
        players = await every_id(store, "player")
        for batch in batches(players, "Players", progress):
            for record in await asyncio.gather(*(_player(core, player) for player in batch)):
                write(record)
        if await _settled_layout(store) != layout:
            raise SetupError("Redis failed over or moved a slot during the backup. Run it again.")
    return Counts(len(known), len(players))


async def _copy(core: Core, table: str, page: Entries, write: Callable[[Record], None]) -> bool:
    """Copy a stream from its first page on, and say whether it ends by offering a rematch."""
    last: list[str] = []
    while page.entries:
        write(page)
        id, last = page.entries[-1]
        if len(page.entries) < _PAGE:
            break
        page = await _page(core, table, f"({id}")
    return any(value.startswith('[{"type":"rematch_offered"') for value in last)


async def _page(core: Core, table: str, start: str) -> Entries:
    call = ("XRANGE", core.store.keys.of("table", table), start, "+", "COUNT", _PAGE)
    (stored,) = await core.redis.read(partition_of(table), call)
    return Entries(table, [(id.decode(), [field.decode() for field in fields]) for id, fields in stored])


async def _player(core: Core, player: str) -> PlayerFields:
    (fields,) = await core.redis.read(partition_of(player), ("HGETALL", core.store.keys.of("player", player)))
    return PlayerFields(player, pairs(fields))


async def _settled_layout(store: Store) -> object:
    """Where the partitions are. A scan can miss the keys of a slot that is on the move."""
    await store.locate()
    if store.url.kind == "cluster":
        for partition in store.one_partition_each():
            if b"->-" in await store.call(partition, "CLUSTER", "NODES"):
                raise SetupError("The cluster is moving a slot. Back up when it has finished.")
    return store.topology.primaries
