"""What ties a log to the game that you played: the commitment seen before joining, and the entropy sent."""

from collections.abc import Awaitable, Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from threerows_client._errors import ThreeRowsError
from threerows_domain.messages import Event
from threerows_domain.table.dealing import first_replaced_hand
from threerows_domain.table.events import PlayerJoined, TableCreated
from threerows_domain.table.view import View
from threerows_protocol.bodies import EventPage

_MAX_RECEIPTS = 10_000


class Receipt(Struct, frozen=True):
    """What a client saw and sent at one table. `player` and `entropy` are `None` until a join has been accepted."""

    commitment: str | None
    """`None` if it could not be read first, as through a relay that passes only sockets."""
    player: str | None = None
    entropy: str | None = None

    def check(self, events: Sequence[Event], *, whole: bool = True) -> None:
        """Raises `tampered` if the events differ. `whole` says that they hold all that happened before play."""
        first = events[0] if events else None
        if self.commitment is None and whole:
            raise ThreeRowsError("tampered", "The table's commitment was not shown before the join.")
        if self.commitment and (first.commitment != self.commitment if isinstance(first, TableCreated) else whole):
            raise ThreeRowsError("tampered", "The table's commitment is not the one first seen.")
        logged = [event.entropy for event in events if isinstance(event, PlayerJoined) and event.player == self.player]
        if self.player and (whole or logged) and logged[-1:] != [self.entropy]:
            raise ThreeRowsError("tampered", "The table's log does not have the entropy that was sent.")


class ReceiptBook:
    """A client's receipts, by table id. Past its bound it forgets the oldest."""

    def __init__(self, page: Callable[[str, int, int], Awaitable[EventPage]]) -> None:
        """`page` gives a table's events after a `seq`, up to a limit."""
        self.receipts: dict[str, Receipt] = {}
        self._page = page

    async def see_commitment(self, table: str, at_hand: Sequence[Event] = ()) -> None:
        """Keep a table's commitment, unless one is kept already."""
        if table in self.receipts:
            return
        try:
            events = at_hand if at_hand and at_hand[0].seq == 1 else (await self._page(table, 0, 1)).events
        except ThreeRowsError as error:
            if error.code != "bad_response":
                raise
            events = ()
        commitment = events[0].commitment if events and isinstance(events[0], TableCreated) else None
        self.receipts.setdefault(table, Receipt(commitment))
        if len(self.receipts) > _MAX_RECEIPTS:
            del self.receipts[next(iter(self.receipts))]

    def keep_entropy(self, view: View, entropy: str) -> Receipt | None:
        """Note an accepted join. `None` if the view shows that the seat is gone again."""
        occupant = None if view.seat is None else view.seats[view.seat]
        if occupant is None or view.table not in self.receipts:
            return None
        self.receipts[view.table] = replace(self.receipts[view.table], player=occupant.player, entropy=entropy)
        return self.receipts[view.table]

    async def check(self, table: str) -> int | None:
        if table not in self.receipts:
            raise ThreeRowsError("not_found", "This client has no receipt for that table.")
        page = first = await self._page(table, 0, 1000)
        events = list(first.events)
        while page.events and events[-1].seq < first.seq:
            page = await self._page(table, events[-1].seq, 1000)
            events += page.events
        self.receipts[table].check(events)
        return first_replaced_hand(events)
