"""How one kind of stream is shown on a socket."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Protocol

from msgspec.json import encode

from threerows_api.socket.updates import TableUpdates, update
from threerows_domain.messages import Event
from threerows_domain.table.state import Table
from threerows_domain.table.view import view
from threerows_domain.tournament import view as tournament_view
from threerows_domain.tournament.state import Tournament
from threerows_protocol.frames import Detail
from threerows_services.eventstore.entry import Entry

UpdateEncoder = Callable[[Any, Entry, Any, Detail, str | None], bytes]
"""The frame for a state, the entry that led to it, a viewpoint, a detail, and the command to acknowledge."""


class Topic(Protocol):
    """Pure. Viewers who share a viewpoint get the same frames, which are then encoded once."""

    kind: str
    """Its aggregate's `kind`, and the field that names one of its streams in a frame."""
    view_bytes: int
    """How much of a frame is kept for the view."""

    def members(self, state: Any) -> object:
        """The same object for as long as nobody's viewpoint can have changed."""

    def viewpoint(self, state: Any, player: str | None) -> Hashable: ...

    def events(self, state: Any, events: Sequence[Event], viewpoint: Any) -> tuple[Event, ...]:
        """The events as they may be seen from there."""

    def view(self, state: Any, viewpoint: Any, /, *, past: bool = False) -> Any: ...

    def update_encoder(self) -> UpdateEncoder:
        """For the updates of one stream, in order."""


class TableTopic:
    """A table is seen from a seat, or by a spectator."""

    kind = "table"
    view_bytes = 48 * 1024  # its legal moves can be hundreds
    view = staticmethod(view)

    def members(self, state: Table) -> object:
        return state.seats

    def viewpoint(self, state: Table, player: str | None) -> Hashable:
        return state.seat_of(player)

    def events(self, state: Table, events: Sequence[Event], viewpoint: int | None) -> tuple[Event, ...]:
        redact = state.game.redact
        return tuple([redact(event, viewpoint) for event in events])

    def update_encoder(self) -> UpdateEncoder:
        return TableUpdates().encode


class TournamentTopic:
    """A tournament has no secrets, so everyone sees it from one viewpoint."""

    kind = "tournament"
    view_bytes = 176 * 1024

    def members(self, state: Tournament) -> object:
        return None

    def viewpoint(self, state: Tournament, player: str | None) -> Hashable:
        return None

    def events(self, state: Tournament, events: Sequence[Event], viewpoint: None) -> tuple[Event, ...]:
        return tuple(events)

    def view(self, state: Tournament, viewpoint: None, /, *, past: bool = False) -> tournament_view.TournamentView:
        return tournament_view.abridged(tournament_view.view(state))

    def update_encoder(self) -> UpdateEncoder:
        return lambda state, entry, _, detail, ack: encode(
            update(entry.seq, entry.mark, entry.events, self.view(state, None), detail, ack)
        )


TABLES, TOURNAMENTS = TableTopic(), TournamentTopic()
TOPICS: tuple[Topic, ...] = (TABLES, TOURNAMENTS)
