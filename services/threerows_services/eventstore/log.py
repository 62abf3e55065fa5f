"""Appending to a table's stream, and reading it."""

from collections.abc import AsyncIterator, Sequence
from typing import NamedTuple

from threerows_services.background import Background
from threerows_services.eventstore.entry import Entry, read_entry, write_fields
from threerows_services.store.batcher import Batcher, Done
from threerows_services.store.connections import Call
from threerows_services.store.keys import Keys, partition_of
from threerows_services.store.notifications import ENTRY_NEWS
from threerows_services.store.script import Job, Script
from threerows_services.store.store import Store

_APPEND = Script("append")
_READ = Script("read")

PAGE_ENTRIES = 64
"""Few enough that decoding a page never holds up other tables."""


class Rewound(Exception):
    """The log no longer holds an entry that the reader has seen: a failover or a restore took it back."""


class Place(NamedTuple):
    """Where a table's keys are."""

    partition: int
    stream: str
    checkpoints: str


def place_of(keys: Keys, table: str) -> Place:
    # The number is the version of the checkpoints' layout. They are only a cache, so a new one needs no migration.
    return Place(partition_of(table), keys.of("table", table), keys.of("checkpoints1", table))


class Page(NamedTuple):
    head: int
    """The last `seq` in the log; 0 if there is no such table."""
    entries: list[Entry]


class Log:
    def __init__(self, store: Store, background: Background, node: str) -> None:
        self._store = store
        self._background = background
        self._signature = ENTRY_NEWS + node
        self._appends = Batcher(store, background, _APPEND, 256, durable=True)
        self._reads = Batcher(store, background, _READ, 16, durable=True)

    def append(
        self,
        place: Place,
        after: str,
        entry: Entry,
        effects: Sequence[Call],
        done: Done,
        *,
        older: tuple[str, str] | None = None,
    ) -> None:
        """Append `entry` and apply `effects`, atomically, if the last entry's id is still `after`.

        `done` gets 1, or 0 if another append came first, or an `Unavailable` if the outcome is unknown.
        `older` names a checkpoint that must exist and a receipt that must not.
        """
        # A script's notification would leave before the replicas have answered; `nudge` follows instead.
        own_subscriptions = int(place.stream in self._store.subscriptions)
        announce = False if self._store.wait_replicas else (self._signature, own_subscriptions)
        arguments = (after, entry.id, write_fields(entry), effects, announce, older or False)
        self._appends.submit(_job(place, effects, arguments), done)

    def nudge(self, place: Place) -> None:
        """After an append that waited for replicas, tell the other nodes to read the stream."""
        if self._store.wait_replicas:
            self._background.spawn(self._store.call(place.partition, "SPUBLISH", place.stream, self._signature))

    async def amend(self, place: Place, after: str, effects: Sequence[Call]) -> bool:
        """Apply `effects` with no new entry, if the last entry's id is still `after`."""
        return bool(await self._appends.run(_job(place, effects, (after, False, False, effects, False, False))))

    async def page(
        self, place: Place, game: str | None, start: int, known: str = "", count: int = PAGE_ENTRIES
    ) -> Page:
        """Entries from the one that holds event `start`; none if the last entry's id is `known`."""
        last, stored = await self._reads.run((place.partition, (place.stream,), (str(start), count, known)))
        entries = []
        for id, fields in stored:
            entry = read_entry(id.decode(), [field.decode() for field in fields], game)
            game = game or getattr(entry.events[0], "game", None)
            entries.append(entry)
        return Page(int(last.partition(b"-")[0] or 0), entries)

    async def pages(self, place: Place, game: str, after: int, mark: str | None) -> AsyncIterator[list[Entry]]:
        """The entries that hold events after `after`, up to the head as it was at the start, or a little further.

        Raises `Rewound` unless the log has event `after`, under `mark` if one is given, and stays one history.
        """
        head = None
        while head is None or after < head:
            page = await self.page(place, game, after, f"{after}-{mark}")
            head = page.head if head is None else head
            if page.head < max(after, head, 1) or (after and mark and page.entries and page.entries[0].mark != mark):
                raise Rewound
            entries = [entry for entry in page.entries if entry.seq > after]
            if entries:
                yield entries
                after, mark = entries[-1].seq, entries[-1].mark


def _job(place: Place, effects: Sequence[Call], arguments: Sequence[object]) -> Job:
    if not effects and not arguments[-1]:
        return place.partition, (place.stream,), arguments
    return place.partition, (place.stream, place.checkpoints, *(str(call[1]) for call in effects)), arguments
