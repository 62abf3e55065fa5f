"""What someone may see of a table. A view lists what it shows, so a new secret is hidden until it is added here."""

from typing import Any, Generic

from msgspec import Struct

from threerows_domain.game import Game
from threerows_domain.messages import Move, Options, Play, Result, Seat
from threerows_domain.table.events import Queue, Reason
from threerows_domain.table.state import Occupant, Status, Table


class LaterFields(Struct, frozen=True, kw_only=True, gc=False):
    """Fields of every summary and view that are given by name, so that the others keep their positions."""

    hands_left: int = 0
    """The counted hands that are yet to be dealt. `hand` counts extra ones too, so it can pass `hands`."""
    title: str | None = None
    invited: tuple[str, ...] | None = None
    declined: tuple[str, ...] = ()
    expires: int | None = None
    """When a waiting table will be given up."""
    ended: int | None = None
    queue: Queue | None = None
    """Whom a quick-match table is for."""
    tournament: str | None = None
    rematch_of: str | None = None


class Summary(LaterFields, Generic[Options], frozen=True, gc=False):
    """A view without `play`, `legal` and `result`, as lists give it. `seat` is the viewer's own."""

    table: str
    game: str
    options: Options
    seq: int
    status: Status
    host: str
    seat: Seat | None
    seats: tuple[Occupant | None, ...]
    hand: int
    hands: int
    scores: tuple[int, ...]
    to_act: tuple[Seat, ...]
    deadline: int | None
    reason: Reason | None
    winners: tuple[Seat, ...] | None
    created: int
    turn_seconds: int | None
    private: bool
    rated: bool
    rematch: str | None


class View(Summary[Options], Generic[Options, Play, Result], frozen=True):
    """A table as one viewer sees it at one `seq`. Sending `legal[0]` with an `id` is always a valid move."""

    play: Play | None
    legal: tuple[Move, ...]
    result: Result | None


def view(table: Table, seat: Seat | None, *, past: bool = False, reveal: bool = False) -> View:
    """The table from a seat, or from the rail if `seat` is `None`. A view of the `past` offers no moves.

    `reveal` shows everyone's cards: the caller must know that this hand has since ended.
    """
    settings = table.settings
    play, legal = play_and_legal(table, table.game, seat, past, reveal)
    return View(
        settings.table,
        settings.game,
        settings.options,
        table.seq,
        table.status,
        settings.host,
        seat,
        table.seats,
        table.hand,
        settings.hands,
        table.scores,
        table.to_act,
        table.deadline,
        table.reason,
        table.winners,
        settings.at,
        settings.turn_seconds,
        settings.private,
        table.rated,
        table.rematch,
        play,
        legal,
        table.result,
        hands_left=table.hands_left,
        title=settings.title,
        invited=settings.invited,
        declined=table.declined,
        expires=None if table.hand else table.expires,
        ended=table.ended_at,
        queue=settings.queue,
        tournament=settings.tournament,
        rematch_of=settings.rematch_of,
    )


def play_and_legal(
    table: Table, game: Game, seat: Seat | None, past: bool = False, reveal: bool = False
) -> tuple[Any, tuple[Move, ...]]:
    """The two fields of a view that could give a card away."""
    play = table.play
    legal: tuple[Move, ...] = ()
    if seat is not None and seat in table.to_act and not past:
        legal = game.legal(table.settings.options, play, seat, table.hand)
    if play is not None and not (reveal or table.hand_over):
        play = game.view(play, seat)
    return play, legal


def summary(table: Table, seat: Seat | None) -> Summary:
    whole = view(table, seat, past=True)
    return Summary(**{field: getattr(whole, field) for field in Summary.__struct_fields__})
