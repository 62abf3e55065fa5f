"""What someone may see of a table. A view lists what it shows, so a new secret is hidden until it is added here."""

from typing import Any, Generic

from msgspec import Struct

from threerows_domain.game import Game
from threerows_domain.messages import Move, Options, Play, Result, Seat
from threerows_domain.table.declines import DeclineNote
from threerows_domain.table.events import Queue, Reason
from threerows_domain.table.state import Occupant, Status, Table


class Summary(Struct, Generic[Options], frozen=True, kw_only=True, gc=False):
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
    hands_left: int = 0
    """The counted hands that are yet to be dealt. `hand` counts extra ones too, so it can pass `hands`."""
    title: str | None = None
    invited: tuple[str, ...] | None = None
    declined: tuple[str, ...] = ()
    decline_notes: tuple[DeclineNote, ...] = ()
    """Of those who declined, the ones who said why."""
    expires: int | None = None
    """When a waiting table will be given up."""
    ended: int | None = None
    queue: Queue | None = None
    """Whom a quick-match table is for."""
    tournament: str | None = None
    rematch_of: str | None = None


class View(Summary[Options], Generic[Options, Play, Result], frozen=True, kw_only=True):
    """A table as one viewer sees it at one `seq`. Sending `legal[0]` with an `id` is always a valid move."""

    play: Play | None
    legal: tuple[Move, ...]
    result: Result | None


def view(table: Table, seat: Seat | None, *, past: bool = False, reveal: bool = False) -> View:
    """The table from a seat, or from the rail if `seat` is `None`. A view of the `past` offers no moves.

    `reveal` shows everyone's cards: the caller must know that this hand has since ended.
    """
    settings, game = table.settings, table.game
    return View(
        table=settings.table,
        game=settings.game,
        options=settings.options,
        seq=table.seq,
        status=table.status,
        host=settings.host,
        seat=seat,
        seats=table.seats,
        hand=table.hand,
        hands=settings.hands,
        scores=table.scores,
        to_act=table.to_act,
        deadline=table.deadline,
        reason=table.reason,
        winners=table.winners,
        created=settings.at,
        turn_seconds=settings.turn_seconds,
        private=settings.private,
        rated=table.rated,
        rematch=table.rematch,
        hands_left=table.hands_left,
        title=settings.title,
        invited=settings.invited,
        declined=table.declined,
        decline_notes=table.decline_notes,
        expires=None if table.hand else table.expires,
        ended=table.ended_at,
        queue=settings.queue,
        tournament=settings.tournament,
        rematch_of=settings.rematch_of,
        play=table.play if reveal else visible_play(table, game, seat),
        legal=() if past else legal_moves(table, game, seat),
        result=table.result,
    )


def visible_play(table: Table, game: Game, seat: Seat | None) -> Any:
    """The hand as a seat may see it. One that has ended is all public."""
    return table.play if table.play is None or table.hand_over else game.view(table.play, seat)


def legal_moves(table: Table, game: Game, seat: Seat | None) -> tuple[Move, ...]:
    if seat is None or seat not in table.to_act:
        return ()
    return game.legal(table.settings.options, table.play, seat, table.hand)


def summary(table: Table, seat: Seat | None) -> Summary:
    whole = view(table, seat, past=True)
    return Summary(**{field: getattr(whole, field) for field in Summary.__struct_fields__})
