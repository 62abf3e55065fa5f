"""Who may sit where."""

from threerows_domain.messages import Seat
from threerows_domain.refusal import Refusal
from threerows_domain.table.commands import Actor, AddBot, Join, Level
from threerows_domain.table.decision import Decision
from threerows_domain.table.events import PlayerJoined, PlayerLeft
from threerows_domain.table.state import Table

# Coming and going is the one way to grow a log without playing, so both are counted.
MAX_DEPARTURES_EACH = 20
MAX_DEPARTURES = 200


def join(decision: Decision, actor: Actor, command: Join) -> None:
    table = decision.table
    if table.status == "waiting" and table.seat_of(actor.id) is not None:
        raise Refusal("already_seated", "You already have a seat at this table.")
    seat = _free_seat(table, command.seat, actor.id)
    if has_left_too_often(table, actor.id):
        raise Refusal("wrong_status", "You have left this table too often to sit down again.")
    skill = actor.skill if table.settings.quick_match else None
    _sit(
        decision, PlayerJoined(seat=seat, player=actor.id, name=actor.name, entropy=command.entropy or "", skill=skill)
    )


def add_bot(decision: Decision, actor: Actor, command: AddBot) -> None:
    table = decision.table
    # A quick-match table's host is only the seeker who came first.
    hosts = actor.id == table.settings.host and not table.settings.quick_match
    if not hosts and table.seat_of(actor.id) is None:
        raise Refusal("not_host", "Only the host or a seated player can add a bot.")
    seat_bot(decision, _free_seat(table, command.seat, None), command.level)


def seat_bot(decision: Decision, seat: Seat, level: Level) -> None:
    """A bot brings no entropy, since the server that runs it knows the seed."""
    name = f"{level.capitalize()} bot"
    _sit(decision, PlayerJoined(seat=seat, player=f"bot-{level}-{seat}", name=name, entropy="", bot=level))


def leave(decision: Decision, seat: Seat) -> None:
    if decision.table.status != "waiting":
        raise Refusal("wrong_status", "You can leave only before play starts.")
    decision.record(PlayerLeft(seat=seat))
    if len(decision.table.departed) >= MAX_DEPARTURES:
        decision.end_table("abandoned")


def has_left_too_often(table: Table, player: str) -> bool:
    return table.departed.count(player) >= MAX_DEPARTURES_EACH


def _sit(decision: Decision, joined: PlayerJoined) -> None:
    decision.record(joined)
    if None not in decision.table.seats:
        decision.start_hand()


def _free_seat(table: Table, wanted: Seat | None, player: str | None) -> Seat:
    if wanted is not None and not 0 <= wanted < len(table.seats):
        raise Refusal(
            "bad_request", f"This table has {len(table.seats)} seats, so `seat` is 0 to {len(table.seats) - 1}."
        )
    if table.hand:
        raise Refusal("table_full", "This table has already started.")
    if table.status == "ended":
        raise Refusal("wrong_status", "This table has ended.")
    if table.settings.invited is not None and player not in table.settings.invited:
        raise Refusal("table_full", "This rematch is kept for the players of the last match.")
    if wanted is None:
        return table.seats.index(None)
    if table.seats[wanted] is not None:
        raise Refusal("seat_taken", f"Seat {wanted + 1} is taken.")
    return wanted
