"""Reading a whole log from its first entry, trusting no checkpoint: for checking, copying and rebuilding."""

from collections.abc import AsyncIterator
from typing import Generic

from threerows_services.eventstore.aggregate import Aggregate, State
from threerows_services.eventstore.entry import Entry, StoredEntry
from threerows_services.eventstore.errors import NoSuchStream, Rewound
from threerows_services.eventstore.head import Head, StreamKeys
from threerows_services.eventstore.log import Log
from threerows_services.eventstore.reader import PAGE_ENTRIES, decode_entries, first_head


class Replay(Generic[State]):
    """Folds stored entries one at a time, wherever they come from."""

    head: Head[State]
    """Set by the first entry."""

    def __init__(self, aggregate: Aggregate[State], keys: StreamKeys) -> None:
        self.keys = keys
        self._aggregate = aggregate
        self._seq = 0

    def feed(self, stored: StoredEntry) -> Entry:
        """Raises `DamagedLog`."""
        if self._seq:
            (entry,) = decode_entries(self.keys, self.head.codec, [stored], self._seq, following=True)
            self.head.apply(entry)
        else:
            self.head, (entry,) = first_head(self._aggregate, self.keys, [stored])
        self._seq = entry.seq
        return entry


async def stored_pages(log: Log, keys: StreamKeys, *, salvage: bool = False) -> AsyncIterator[list[StoredEntry]]:
    """A log as it is stored, at least up to where it stood at the call. Raises `NoSuchStream` or `Rewound`."""
    end, page = await log.stored(keys, 0 if salvage else 1, "", PAGE_ENTRIES)
    if not page:
        raise NoSuchStream(keys.kind)
    while True:
        yield page
        last = page[-1][0]
        seq = int(last.partition(b"-")[0])
        if seq >= end:
            return
        _, overlapping = await log.stored(keys, seq, "", PAGE_ENTRIES)
        if len(overlapping) < 2 or overlapping[0][0] != last:
            raise Rewound
        page = overlapping[1:]
