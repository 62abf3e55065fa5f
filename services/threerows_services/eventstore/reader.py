"""Rebuilding state from the stream: as it is now, or as it was."""

from collections.abc import AsyncIterator

from threerows_domain.messages import Event, Moved
from threerows_domain.refusal import Refusal
from threerows_domain.table.events import HandEnded, HandStarted
from threerows_domain.table.state import Table, fold
from threerows_services.eventstore import checkpoints
from threerows_services.eventstore.checkpoints import Receipt, receipt_name
from threerows_services.eventstore.entry import Entry, entry_id
from threerows_services.eventstore.log import Log, Place, Rewound
from threerows_services.store.batched import BatchedCalls


def no_such_table() -> Refusal:
    return Refusal("not_found", "There is no such table.")


class Head:
    """A table at the end of its log, with what the log holds beside the events."""

    __slots__ = ("checkpoint", "mark", "receipts", "secret", "table")

    def __init__(self, table: Table, mark: str, secret: str) -> None:
        self.table = table
        self.mark = mark
        self.secret = secret
        self.receipts: dict[str, Receipt] = {}
        self.checkpoint = 0
        """`receipts` are those since this checkpoint, which holds the older ones; at 0, they are all here."""

    @property
    def id(self) -> str:
        return entry_id(self.table.seq, self.mark)

    def take(self, entry: Entry, table: Table | None = None) -> None:
        """Move on by one entry. `table` is the state after it, if that is already known."""
        self.table = table or fold(self.table, entry.events)
        self.mark = entry.mark
        if entry.command:
            first = entry.events[0]
            player = self.table.occupant(first.seat).player if isinstance(first, Moved) else entry.by
            self.receipts[receipt_name(player, entry.command)] = (entry.seq, entry.fingerprint)

    def rely_on(self, checkpoint: int) -> None:
        self.checkpoint, self.receipts = checkpoint, {}


class Reader:
    def __init__(self, log: Log, redis: BatchedCalls) -> None:
        self._log = log
        self._redis = redis

    async def head(self, place: Place) -> Head:
        last, entries = await self._log.page(place, None, 1)
        if not entries:
            raise no_such_table()
        first, *rest = entries
        head = Head(fold(None, first.events), first.mark, first.secret)
        game = head.table.settings.game
        if saved := await checkpoints.nearest(self._redis, place, game, last):
            head.mark, head.table = saved
            head.rely_on(head.table.seq // checkpoints.SPAN)
        else:
            for entry in rest:
                head.take(entry)
        if head.table.seq < last:
            async for entries in self._log.pages(place, game, head.table.seq, head.mark):
                for entry in entries:
                    head.take(entry)
        return head

    async def at(self, place: Place, game: str, seq: int) -> Table:
        """The table as it was after event `seq`."""
        mark, table = await checkpoints.nearest(self._redis, place, game, seq) or (None, None)
        async for events, _ in self.events(place, game, table.seq if table else 0, mark, seq):
            table = fold(table, events)
        assert table is not None
        return table

    async def resume(self, place: Place, head: Head, after: int, mark: str | None) -> tuple[int, str | None, bool]:
        """Where a client that has `after` events goes on: that `seq`, its mark, and whether it must start again."""
        found = head.mark if after == head.table.seq else None
        if 0 < after < head.table.seq:
            _, entries = await self._log.page(place, head.table.settings.game, after, count=1)
            found = entries[0].mark if entries else None
        if after and (found is None or mark not in (None, found)):
            return 0, None, True
        return after, found, False

    async def events(
        self, place: Place, game: str, after: int, mark: str | None, until: int
    ) -> AsyncIterator[tuple[list[Event], str]]:
        """Events `after` + 1 to `until`, an append at a time, each with its mark. Raises `Rewound`."""
        if after >= until:
            return
        async for entries in self._log.pages(place, game, after, mark):
            for entry in entries:
                yield [event for event in entry.events if after < event.seq <= until], entry.mark
                if entry.seq >= until:
                    return
        raise Rewound

    async def hand(self, place: Place, table: Table, hand: int) -> list[Event]:
        """One ended hand's events, from `hand_started` to `hand_ended`."""
        game, low, high = table.settings.game, 1, table.seq
        while high - low > checkpoints.SPAN:
            middle = (low + high) // 2
            low, high = (middle, high) if (await self.at(place, game, middle)).hand < hand else (low, middle)
        found: list[Event] = []
        async for events, _ in self.events(place, game, low, None, table.seq):
            for event in events:
                if found or (isinstance(event, HandStarted) and event.hand == hand):
                    found.append(event)
                    if isinstance(event, HandEnded):
                        return found
        raise Rewound
