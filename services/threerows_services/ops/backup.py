"""Backing up a live store: the logs, their order, the players and moderation, which are all that cannot be rebuilt."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Any, get_args

from threerows_domain.table.state import Table
from threerows_services.clock import now
from threerows_services.errors import SetupError
from threerows_services.eventstore.entry import StoredEntry
from threerows_services.eventstore.errors import DamagedLog, NoSuchStream
from threerows_services.eventstore.replay import Replay, stored_pages
from threerows_services.eventstore.streams import Streams
from threerows_services.node import Core
from threerows_services.ops.backup_file import (
    Damage,
    JournalOrder,
    PlayerFields,
    Record,
    SharedFields,
    SharedHash,
    entries_record,
    writing,
)
from threerows_services.ops.progress import Progress, Report, batches, every_stream, journal_order
from threerows_services.redis.keys import HOME, partition_of
from threerows_services.redis.store import Store, pairs

Write = Callable[[Record], None]


async def back_up(core: Core, path: Path, progress: Progress) -> Report:
    """Each log is copied up to a whole append, no earlier than where it stood when the backup began.

    Whatever names another thing is copied before it: tournaments, then tables, then players.
    """
    store, report = core.store, Report(Counter(), [])
    layout = await _settled_layout(store)
    await core.new_decks.replace_held()  # a backup does not say which tables are owed one
    with writing(path, now()) as write:
        for kind, streams in reversed(core.streams.items()):
            ids = await every_stream(core, kind)
            known = set(ids)
            for batch in batches(ids, f"{kind.capitalize()}s", progress):
                for source in await asyncio.gather(*(_Source(streams, id).begin() for id in batch)):
                    # A rematch that was made after the scan must come too, or the offer would name nothing.
                    while (rematch := await source.copy(write, report)) and rematch not in known:
                        known.add(rematch)
                        source = await _Source(streams, rematch).begin()
        for names in batches(await journal_order(core), "The journal", progress):
            write(JournalOrder(list(names)))
        for name in get_args(SharedHash):
            async for field, text in store.scan_key(HOME, "HSCAN", name):
                write(SharedFields(name, {field: text}))
        for players in batches(await store.ids("player"), "Players", progress):
            for record in await asyncio.gather(*(_player(core, player) for player in players)):
                write(record)
                report.counts["player"] += 1
        if await _settled_layout(store) != layout:
            raise SetupError("Redis failed over or moved a slot during the backup. Run it again.")
    return report


class _Source:
    """One log. The first pages of many are fetched together, and then each is written out whole."""

    def __init__(self, streams: Streams[Any], id: str) -> None:
        self._streams = streams
        self._replay = Replay(streams.aggregate, streams.keys_of(id))
        self._damage: DamagedLog | None = None
        self._pages = self._read()
        self._page: list[StoredEntry] | None = None

    async def begin(self) -> "_Source":
        self._page = await anext(self._pages, None)
        return self

    async def copy(self, write: Write, report: Report) -> str | None:
        """A damaged log is copied too, as far as it can be, and marked. Returns the id of a table's rematch."""
        keys, found = self._replay.keys, self._page is not None
        while self._page:
            write(entries_record(keys, self._page))
            self._check(self._page)
            self._page = await anext(self._pages, None)
        if self._damage:
            write(Damage(keys.kind, keys.id, self._damage.cause))
            report.damaged.append(self._damage)
        elif found:
            report.counts[keys.kind] += 1
            state = self._replay.head.state
            return state.rematch if isinstance(state, Table) else None
        return None

    async def _read(self) -> AsyncIterator[list[StoredEntry]]:
        for salvage in (False, True):
            started = False
            try:
                async for page in stored_pages(self._streams.log, self._replay.keys, salvage=salvage):
                    started = True
                    yield page
            except DamagedLog as damage:
                self._damage = self._damage or damage
            except NoSuchStream:
                return
            if started:
                return

    def _check(self, page: list[StoredEntry]) -> None:
        try:
            for stored in () if self._damage else page:
                self._replay.feed(stored)
        except DamagedLog as damage:
            self._damage = damage


async def _player(core: Core, player: str) -> PlayerFields:
    (fields,) = await core.store.read(partition_of(player), ("HGETALL", core.store.keys.of("player", player)))
    return PlayerFields(player, pairs(fields))


async def _settled_layout(store: Store) -> object:
    """Where the partitions are. A scan can miss the keys of a slot that is on the move."""
    await store.locate()
    if store.url.kind == "cluster":
        for partition in store.one_partition_each():
            if b"->-" in await store.call(partition, "CLUSTER", "NODES"):
                raise SetupError("The cluster is moving a slot. Back up when it has finished.")
    return store.topology.primaries
