"""`decide`: the events that a command causes, or a refusal."""

from collections.abc import Mapping

from msgspec.structs import replace

from threerows_domain.game import Game
from threerows_domain.messages import Actor, Command, Move, Seat, tag_of
from threerows_domain.refusal import Refusal
from threerows_domain.shuffle import Shoe
from threerows_domain.table import rematch, seating
from threerows_domain.table.commands import (
    Abandon,
    AddBot,
    Cancel,
    Decline,
    ExtendClock,
    Join,
    Leave,
    Level,
    Rematch,
    Remove,
    ReplaceDeck,
    Resign,
    StartShort,
    TimeOut,
)
from threerows_domain.table.dealing import rules_of
from threerows_domain.table.decision import Decision, StandIn, first_legal
from threerows_domain.table.events import MAX_HANDS, ClockExtended, TableCreated
from threerows_domain.table.state import TIMEOUTS_TO_RESIGN, Table, evolve


def create(settings: TableCreated, now: int, shoe: Shoe, bots: Mapping[Seat, Level] | None = None) -> Decision:
    """A table's first events. `bots` are seated at once, as at a rematch or in a tournament."""
    game = rules_of(settings)
    require_seats(game, settings.seats)
    if not 1 <= settings.hands <= MAX_HANDS:
        raise Refusal("bad_request", f"A table plays 1 to {MAX_HANDS} hands.")
    if settings.rated:
        _require_ratable(settings, game, bots)
    created = replace(settings, seq=1, at=now, commitment=shoe.seed(0), rules_version=game.version)
    decision = Decision(evolve(None, created), now, shoe, first_legal)
    decision.events.append(created)
    for seat, level in (bots or {}).items():
        seating.seat_bot(decision, seat, level)
    return decision


def decide(
    table: Table, actor: Actor, command: Command, now: int, shoe: Shoe, stand_in: StandIn = first_legal
) -> Decision:
    """What `command` causes: at least one event. Raises `Refusal`. The same arguments give the same answer."""
    decision = Decision(table, now, shoe, stand_in)
    match command:
        case Move():
            if not isinstance(command, decision.game.moves):
                raise Refusal("bad_request", f"{table.game.name} has no move called {tag_of(command)}.")
            seat = _seat(table, actor)
            _require_playing(table)
            if command.hand is not None and command.hand != table.hand:
                raise Refusal("wrong_status", f"That move is for hand {command.hand}; this is hand {table.hand}.")
            decision.move(seat, command)
        case Join():
            seating.join(decision, actor, command)
        case AddBot():
            seating.add_bot(decision, actor, command)
        case Leave():
            seating.leave(decision, _seat(table, actor))
        case Resign():
            _resign(decision, _seat(table, actor))
        case Rematch():
            rematch.offer(decision, _seat(table, actor))
        case Decline():
            seating.decline(decision, actor, command)
        case Cancel():
            seating.cancel(decision, actor)
        case Remove(seat=seat):
            seating.remove(decision, actor, seat)
        case StartShort():
            seating.start_short(decision)
        case TimeOut():
            _time_out(decision)
        case ExtendClock(deadline=deadline):
            due = table.deadline or table.expires
            if due is None or deadline <= due:
                raise Refusal("wrong_status", "No clock runs out before then.")
            decision.record(ClockExtended(deadline=deadline))
        case Abandon() | ReplaceDeck() if table.status == "ended":
            raise Refusal("wrong_status", "This table has already ended.")
        case ReplaceDeck(secret=secret):
            decision.replace_deck(secret)
        case Abandon():
            decision.end_table("abandoned")
        case _:
            raise TypeError(f"No rule for {type(command).__name__}")
    decision.play_on()
    return decision


def require_seats(game: Game, seats: int | None) -> int:
    """A table size that the game allows; by default, its largest."""
    if seats is not None and seats not in game.seats:
        raise Refusal("bad_request", f"{game.name} is for {' or '.join(map(str, game.seats))} players.")
    return seats or game.seats[-1]


def _require_ratable(settings: TableCreated, game: Game, bots: Mapping[Seat, Level] | None) -> None:
    if not settings.turn_seconds:
        raise Refusal("bad_request", "A rated table needs a clock: set `turn_seconds`.")
    game.require_ratable(settings.options)
    if bots:
        raise Refusal("bad_request", "A rated table takes no built-in bot.")
    if settings.invited is not None and len({settings.host, *settings.invited}) < settings.seats:
        raise Refusal("bad_request", "A rated table takes no bot, so invite a player for every seat.")


def _seat(table: Table, actor: Actor) -> Seat:
    seat = table.seat_of(actor.id)
    if seat is None:
        raise Refusal("not_seated", "You have no seat at this table.")
    return seat


def _require_playing(table: Table) -> None:
    if table.status != "playing":
        raise Refusal("wrong_status", "This table has ended." if table.status == "ended" else "Play has not started.")


def _resign(decision: Decision, seat: Seat) -> None:
    _require_playing(decision.table)
    if decision.table.occupant(seat).resigned:
        raise Refusal("wrong_status", "You have already resigned.")
    decision.resign([seat])


def _time_out(decision: Decision) -> None:
    table = decision.table
    if table.deadline is None or decision.now < table.deadline:
        raise Refusal("wrong_status", "No clock has run out.")
    out = [seat for seat in table.to_act if table.timeouts[seat] + 1 >= TIMEOUTS_TO_RESIGN]
    decision.resign(out, auto=True)
    if decision.table.status == "playing":
        for seat in table.to_act:
            if seat not in out:
                decision.move_for(seat)
