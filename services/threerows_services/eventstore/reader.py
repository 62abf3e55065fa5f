"""The one way to read a log: its entries, its events, and its state as it is now or as it was."""

from bisect import bisect_left
from collections.abc import AsyncIterator
from operator import attrgetter
from typing import Generic, NamedTuple, Protocol

from threerows_domain.messages import Event
from threerows_services.eventstore import checkpoints
from threerows_services.eventstore.aggregate import Aggregate, Checkpoint, Codec, Scrub, State, unchanged
from threerows_services.eventstore.checkpoints import HashReader
from threerows_services.eventstore.entry import Entry, StoredEntry, events_text, read_entry
from threerows_services.eventstore.errors import UNREADABLE, DamagedLog, NoSuchStream, Rewound
from threerows_services.eventstore.head import Head, StreamKeys
from threerows_services.eventstore.receipts import digest_of

PAGE_ENTRIES = 64
"""Few enough that folding a page never holds up other streams."""
_UNFOLDED_ENTRIES = 256
"""The same for a page that is only decoded."""


class EntrySource(Protocol):
    """Where entries are kept: see `Log.stored`."""

    async def stored(self, keys: StreamKeys, start: int, known: str, count: int) -> tuple[int, list[StoredEntry]]: ...

    async def archived_checkpoints(self, keys: StreamKeys, number: int) -> list[bytes | None]: ...


class Page(NamedTuple):
    """Consecutive entries of a log."""

    last: int
    """The last `seq` in the log; 0 if there is no log."""
    entries: list[Entry]

    def following(self, seq: int, mark: str | None, reached: int = 0) -> list[Entry]:
        """Of a page that was read from event `seq`, the entries after it.

        Raises `Rewound` unless the log has that event, under `mark` if one is given, and is as long as `reached`.
        """
        if self.last < max(seq, reached, 1) or (seq and mark and self.entries and self.entries[0].mark != mark):
            raise Rewound
        return self.entries[1:] if self.entries and self.entries[0].seq == seq else self.entries


class Reader(Generic[State]):
    """Reads the logs of one kind. Any method may raise `DamagedLog`, or `Rewound` if a log changes under it."""

    def __init__(self, aggregate: Aggregate[State], source: EntrySource, redis: HashReader) -> None:
        self._aggregate = aggregate
        self._source = source
        self._redis = redis
        self.scrub: Scrub = unchanged

    def codec(self, first_events: bytes) -> Codec:
        return self._aggregate.encoding.codec(first_events)._replace(scrub=self.scrub)

    async def page(self, head: Head[State], start: int, known: str = "", count: int = PAGE_ENTRIES) -> Page:
        """Entries from the one that holds event `start`; none if the last entry's id is `known`."""
        last, stored = await self._source.stored(head.keys, start, known, count)
        return Page(last, decode_entries(head.keys, head.codec, stored, start))

    async def entries(self, head: Head[State], after: int, mark: str | None) -> AsyncIterator[Entry]:
        """The entries that hold events after `after`, up to the log's end as it was at first, or a little further."""
        end = 0
        while not end or after < end:
            page = await self.page(head, after, f"{after}-{mark}")
            end = end or page.last
            for entry in page.following(after, mark, end):
                yield entry
                after, mark = entry.seq, entry.mark

    async def opening(self, keys: StreamKeys, count: int = 1) -> tuple[Head[State], Page]:
        """The head after a stream's first entry, and its first `count` entries. Raises `NoSuchStream`."""
        last, stored = await self._source.stored(keys, 1, "", count)
        if not stored:
            raise NoSuchStream(keys.kind)
        head, entries = first_head(self._aggregate, keys, stored, self.scrub)
        return head, Page(last, entries)

    async def head(self, keys: StreamKeys) -> Head[State]:
        """The stream as it is now."""
        head, (last, entries) = await self.opening(keys, PAGE_ENTRIES)
        if saved := await self._checkpoint(head, last):
            head.jump_to(saved)
        else:
            for entry in entries[1:]:
                head.apply(entry)
        if head.state.seq < last:
            async for entry in self.entries(head, head.state.seq, head.mark):
                head.apply(entry)
        return head

    async def at(self, head: Head[State], seq: int) -> State:
        """The state as it was after event `seq`."""
        saved = await self._checkpoint(head, seq)
        mark, state = (saved.mark, saved.state) if saved else (None, None)
        async for events, _ in self.events(head, state.seq if state else 0, mark, seq):
            try:
                for event in events:
                    state = self._aggregate.decider.evolve(state, event)
            except UNREADABLE:
                raise DamagedLog(head.keys, f"event {event.seq} cannot follow those before it") from None
        assert state is not None
        return state

    async def pages(self, head: Head[State], after: int, mark: str | None, until: int) -> AsyncIterator[list[Entry]]:
        """The entries that hold events `after` + 1 to `until`, a page at a time."""
        while after < until:
            page = await self.page(head, after, count=min(_UNFOLDED_ENTRIES, until - after + 1))
            entries = page.following(after, mark, until)
            del entries[bisect_left(entries, until, key=attrgetter("seq")) + 1 :]
            yield entries
            after, mark = entries[-1].seq, entries[-1].mark

    async def events(
        self, head: Head[State], after: int, mark: str | None, until: int
    ) -> AsyncIterator[tuple[list[Event], str]]:
        """Events `after` + 1 to `until`, a page at a time, each with the mark of its last."""
        async for entries in self.pages(head, after, mark, until):
            events = [event for entry in entries for event in entry.events]
            start = entries[0].after
            yield events[max(after - start, 0) : until - start], entries[-1].mark

    async def resume(self, head: Head[State], after: int, mark: str | None) -> tuple[int, str | None, bool]:
        """Where a client that has `after` events goes on: that `seq`, its mark, and whether it must start again."""
        found = head.mark if after == head.state.seq else None
        if 0 < after < head.state.seq:
            _, entries = await self.page(head, after, count=1)
            found = entries[0].mark if entries else None
        if after and (found is None or mark not in (None, found)):
            return 0, None, True
        return after, found, False

    async def entry_of(self, head: Head[State], player: str, command: str) -> Entry | None:
        """The entry, up to `head`, of a player's command with this id."""
        if skipped := head.receipts.skipped:
            saved = await checkpoints.receipts_until(self._redis, head.keys, skipped)
            head.receipts.add_skipped(await self._receipts_in_log(head, skipped) if saved is None else saved)
        for seq in head.receipts.seqs(digest_of(player, command)):
            for entry in (await self.page(head, seq, count=1)).entries:
                if entry.command == command and head.sender(entry) == player:
                    return entry
        return None

    async def _receipts_in_log(self, head: Head[State], until: int) -> list[int]:
        receipts = []
        async for entry in self.entries(head, 0, None):
            if entry.command:
                receipts.append(digest_of(head.sender(entry), entry.command) + entry.seq)
            if entry.seq >= until:
                return receipts
        raise Rewound

    async def _checkpoint(self, head: Head[State], seq: int) -> Checkpoint[State] | None:
        found, number = await checkpoints.nearest(self._redis, head, seq), seq // checkpoints.SPAN
        if found or not number:
            return found
        return checkpoints.first_usable(head, await self._source.archived_checkpoints(head.keys, number), seq)


def first_head(
    aggregate: Aggregate[State], keys: StreamKeys, stored: list[StoredEntry], scrub: Scrub = unchanged
) -> tuple[Head[State], list[Entry]]:
    """From a log's first entries: the head after the very first, and all of them decoded."""
    try:
        codec = aggregate.encoding.codec(events_text(stored[0]))._replace(scrub=scrub)
        entries = decode_entries(keys, codec, stored, 0, following=True)
        head = Head(aggregate, keys, codec, entries[0])
    except DamagedLog:
        raise
    except UNREADABLE:
        raise DamagedLog(keys, f"its first entry does not open a {keys.kind}") from None
    if head.state.id != keys.id:
        raise DamagedLog(keys, f"it is the log of another {keys.kind}")
    return head, entries


def decode_entries(
    keys: StreamKeys, codec: Codec, stored: list[StoredEntry], start: int, *, following: bool = False
) -> list[Entry]:
    """Consecutive entries, of which the first holds event `start`, or with `following` comes right after it."""
    entries: list[Entry] = []
    for raw in stored:
        try:
            entry = read_entry(raw, codec)
        except UNREADABLE:
            raise DamagedLog(keys, f"entry {raw[0].decode()} does not decode") from None
        after = entry.seq - len(entry.events)
        if not entry.events or (after != start if following else after >= max(start, 1)):
            raise DamagedLog(keys, f"events are missing before entry {entry.id}")
        entries.append(entry)
        start, following = entry.seq, True
    return entries
