"""Who may sit where."""

from threerows_domain.messages import Actor, Seat
from threerows_domain.refusal import Refusal
from threerows_domain.table.commands import AddBot, Decline, Join, Level
from threerows_domain.table.decision import Decision
from threerows_domain.table.events import InvitationDeclined, PlayerJoined, PlayerLeft, Queue, SeatsClosed
from threerows_domain.table.state import Table

# Coming and going is the one way to grow a log without playing, so both are counted.
MAX_DEPARTURES_EACH = 20
MAX_DEPARTURES = 200


def join(decision: Decision, actor: Actor, command: Join) -> None:
    table, settings = decision.table, decision.table.settings
    if table.status == "waiting" and table.seat_of(actor.id) is not None:
        raise Refusal("already_seated", "You already have a seat at this table.")
    _require_open(table, command.seat)
    _require_welcome(table, actor)
    seat = _free_seat(table, command.seat)
    if has_left_too_often(table, actor.id):
        raise Refusal("wrong_status", "You have left this table too often to sit down again.")
    joined = PlayerJoined(
        seat=seat,
        player=actor.id,
        name=actor.name,
        entropy=command.entropy or "",
        skill=actor.skill if settings.rated or settings.quick_match else None,
        program=actor.program,
    )
    _sit(decision, joined)


def add_bot(decision: Decision, actor: Actor, command: AddBot) -> None:
    table, settings = decision.table, decision.table.settings
    if actor.id != table.owner and table.seat_of(actor.id) is None:
        raise Refusal("not_host", "Only the host or a seated player can add a bot.")
    _require_open(table, command.seat)
    if settings.tournament:
        raise Refusal("not_offered", "A tournament's table is for the players drawn to it.")
    # A quick match that takes a bot just stops being rated.
    if settings.rated and not settings.quick_match:
        raise Refusal("not_offered", "A rated table takes no built-in bot.")
    if settings.invited is not None and table.seats.count(None) + len(table.people) <= min(2, len(table.members)):
        raise Refusal("table_full", "The free seats are kept for the players who were invited.")
    seat_bot(decision, _free_seat(table, command.seat), command.level)


def seat_bot(decision: Decision, seat: Seat, level: Level) -> None:
    """A bot brings no entropy, since the server that runs it knows the seed. In a tournament it is an entrant."""
    settings = decision.table.settings
    drawn = settings.invited if settings.tournament else None
    player = drawn[seat] if drawn and len(drawn) == settings.seats else f"bot-{level}-{seat}"
    name = bot_name(level, player.rpartition("-")[2] if decision.table.starts_short else "1")
    _sit(decision, PlayerJoined(seat=seat, player=player, name=name, entropy="", bot=level))


def bot_name(level: Level, number: str) -> str:
    return f"{level.capitalize()} bot" + ("" if number == "1" else f" {number}")


def can_start_short(table: Table) -> bool:
    return table.starts_short and table.status == "waiting" and sum(map(bool, table.seats)) in table.game.seats


def start_short(decision: Decision) -> None:
    if not can_start_short(decision.table):
        raise Refusal("wrong_status", "This table cannot start without the others.")
    decision.record(SeatsClosed(kept=tuple(seat for seat, occupant in enumerate(decision.table.seats) if occupant)))
    decision.start_hand()


def leave(decision: Decision, seat: Seat) -> None:
    if decision.table.status != "waiting":
        raise Refusal("wrong_status", "You can leave only before play starts.")
    _vacate(decision, PlayerLeft(seat=seat))


def remove(decision: Decision, actor: Actor, seat: Seat) -> None:
    table = decision.table
    _require_owner(table, actor, "remove a player")
    _require_seat_number(table, seat)
    if (occupant := table.seats[seat]) is None:
        raise Refusal("wrong_status", f"Seat {seat + 1} is already free.")
    if occupant.player == actor.id:
        raise Refusal("bad_request", "That is your own seat: leave it instead.")
    _vacate(decision, PlayerLeft(seat=seat, removed=True))


def cancel(decision: Decision, actor: Actor) -> None:
    _require_owner(decision.table, actor, "close this table")
    decision.end_table("abandoned")


def decline(decision: Decision, actor: Actor, command: Decline) -> None:
    table = decision.table
    if actor.id not in (table.settings.invited or ()):
        raise Refusal("not_seated", "You have no invitation to this table.")
    _require_waiting(table)
    if actor.id in table.declined:
        raise Refusal("wrong_status", "You have already declined.")
    if (seat := table.seat_of(actor.id)) is not None:
        leave(decision, seat)
    if decision.table.status == "waiting":
        decision.record(InvitationDeclined(player=actor.id, reason=command.reason, limit=command.limit))
        if not _can_start(decision.table):
            decision.end_table("abandoned")
        _start_if_all_came(decision)


def queue_of(actor: Actor) -> Queue:
    return "programs" if actor.program else "people"


def has_left_too_often(table: Table, player: str) -> bool:
    return table.departed.count(player) >= MAX_DEPARTURES_EACH


def _sit(decision: Decision, joined: PlayerJoined) -> None:
    decision.record(joined)
    _start_if_all_came(decision)


def _start_if_all_came(decision: Decision) -> None:
    table = decision.table
    if None not in table.seats:
        decision.start_hand()
    elif table.declined and can_start_short(table) and len(table.members) == len(table.people):
        start_short(decision)


def _vacate(decision: Decision, left: PlayerLeft) -> None:
    decision.record(left)
    if len(decision.table.departed) >= MAX_DEPARTURES:
        decision.end_table("abandoned")


def _can_start(table: Table) -> bool:
    """Whether enough of an invited table's players may still come. A rematch can go on with a bot, or smaller."""
    if table.settings.rematch_of:
        return len(table.members) >= 2
    if table.starts_short:
        return len(table.settings.invited or ()) - len(table.declined) in table.game.seats
    return len(table.members) - len(table.people) >= table.seats.count(None)


def _require_owner(table: Table, actor: Actor, action: str) -> None:
    if table.owner is None:
        raise Refusal("not_host", f"Nobody can {action} in a quick match or a tournament.")
    if actor.id != table.owner:
        raise Refusal("not_host", f"Only the host can {action}.")
    _require_waiting(table)


def _require_waiting(table: Table) -> None:
    if table.status == "ended" and table.declined and not table.hand:
        why = "".join(f" {note.message}" for note in table.decline_notes[-1:])
        raise Refusal("wrong_status", f"The invitation was declined, and this table has ended.{why}")
    if table.status != "waiting":
        raise Refusal("wrong_status", "This table has ended." if table.status == "ended" else "Play has started.")


def _require_seat_number(table: Table, seat: Seat) -> None:
    seats = len(table.seats)
    if not 0 <= seat < seats:
        raise Refusal("bad_request", f"This table has {seats} seats, so `seat` is 0 to {seats - 1}.")


def _require_open(table: Table, wanted: Seat | None) -> None:
    if wanted is not None:
        _require_seat_number(table, wanted)
    if table.hand:
        raise Refusal("table_full", "This table has already started.")
    _require_waiting(table)


def _require_welcome(table: Table, actor: Actor) -> None:
    settings = table.settings
    if actor.id in table.removed:
        raise Refusal("table_full", "The host has removed you from this table.")
    if actor.id in table.declined:
        raise Refusal("table_full", "You have declined this invitation.")
    if settings.invited is not None and actor.id not in settings.invited and actor.id != table.owner:
        raise Refusal("table_full", "This table is kept for the players who were invited.")
    if actor.company is not None and not set(table.people).issubset(actor.company):
        raise Refusal("table_full", "This quick match has no seat for you. Ask for another.")
    if settings.queue not in (None, queue_of(actor)):
        raise Refusal("table_full", f"This quick match is for {settings.queue}.")


def _free_seat(table: Table, wanted: Seat | None) -> Seat:
    if wanted is None:
        return table.seats.index(None)
    if table.seats[wanted] is not None:
        raise Refusal("seat_taken", f"Seat {wanted + 1} is taken.")
    return wanted
