"""The bodies of the tournament routes."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from threerows_domain.table.events import MAX_HANDS, BotPace
from threerows_domain.tournament.decide import MAX_ENTRANTS, MAX_ROUNDS
from threerows_domain.tournament.events import TournamentEvent, TournamentFormat
from threerows_domain.tournament.view import TournamentSummary, TournamentView
from threerows_protocol.bodies import PlayerId, Request, Seats

Seconds = Annotated[int, Meta(ge=1, le=604_800)]


class NewTournament(Request, frozen=True):
    """`rounds` is for a Swiss, and `seats` defaults to 2. With no `starts`, the host starts it.

    With `break_seconds: null`, the host starts each later round too. With `invited`, only those players may enter.
    """

    name: Annotated[str, Meta(min_length=1, max_length=80)]
    game: str
    format: TournamentFormat = "swiss"
    rounds: Annotated[int, Meta(ge=1, le=MAX_ROUNDS)] | None = None
    seats: Seats | None = None
    hands: Annotated[int, Meta(ge=1, le=MAX_HANDS)] = 1
    options: dict[str, Any] | None = None
    turn_seconds: Seconds = 60
    show_seconds: Seconds = 120
    starts: Annotated[int, Meta(ge=0, le=2**53 - 1)] | None = None
    private: bool = False
    rated: bool = False
    bot_pace: BotPace = "human"
    break_seconds: Annotated[int, Meta(ge=0, le=604_800)] | None = 0
    invited: Annotated[tuple[PlayerId, ...], Meta(min_length=1, max_length=MAX_ENTRANTS["swiss"])] | None = None


class TournamentList(Struct, frozen=True):
    """A page of tournaments, newest first. Pass `cursor` back for the next; it is `null` on the last."""

    tournaments: tuple[TournamentSummary, ...]
    cursor: str | None


class TournamentAccepted(Struct, frozen=True):
    """A command is stored. `seq` is that of the last event it caused; the view is the current one."""

    seq: int
    view: TournamentView


class TournamentEventPage(Struct, frozen=True):
    """Events after `after`. `seq` is the log's head; `mark` goes with the last event here."""

    events: tuple[TournamentEvent, ...]
    seq: int
    mark: str
    resync: bool
