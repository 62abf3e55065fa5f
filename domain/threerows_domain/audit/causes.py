"""The command behind the event that opens a decision."""

from msgspec import ValidationError, convert

from threerows_domain.messages import SERVER, Actor, Command, Event, Seat, tag_of
from threerows_domain.refusal import Refusal
from threerows_domain.table.commands import (
    Abandon,
    AddBot,
    Decline,
    Entropy,
    ExtendClock,
    Join,
    Leave,
    Rematch,
    Remove,
    ReplaceDeck,
    Resign,
    StartShort,
    TimeOut,
)
from threerows_domain.table.events import (
    ClockExtended,
    DeckReplaced,
    HandEnded,
    InvitationDeclined,
    PlayerJoined,
    PlayerLeft,
    PlayerResigned,
    RematchOffered,
    SeatsClosed,
    TableEnded,
)
from threerows_domain.table.state import Table


def cause_of(table: Table, event: Event, following: object) -> tuple[Actor, Command]:
    """Who must have asked for what, for any event but a player's own move. Raises `Refusal` if nothing causes it.

    Only the entry `following` tells why a hand was cut short.
    """
    if getattr(event, "auto", False):
        return SERVER, TimeOut()
    match event:
        case PlayerJoined(bot=level) if level is not None:
            return _bot_adder(table), AddBot(level=level, seat=event.seat)
        case PlayerJoined():
            actor = Actor(event.player, event.name, event.skill, event.program)
            return actor, Join(seat=event.seat, entropy=_entropy(event.entropy))
        case InvitationDeclined():
            return Actor(event.player), Decline(reason=event.reason, limit=event.limit)
        case PlayerLeft(removed=True):
            return Actor(table.settings.host), Remove(seat=event.seat)
        case PlayerLeft():
            return actor_at(table, event.seat), Leave()
        case SeatsClosed():
            return SERVER, StartShort()
        case PlayerResigned():
            return actor_at(table, event.seat), Resign()
        case RematchOffered():
            return actor_at(table, event.seat), Rematch()
        case ClockExtended():
            return SERVER, ExtendClock(deadline=event.deadline)
        case DeckReplaced():
            return SERVER, _replacing(event)
        case HandEnded(result=None) if isinstance(following, DeckReplaced):
            return SERVER, _replacing(following)
        case HandEnded(result=None) | TableEnded(reason="abandoned"):
            return SERVER, Abandon()
    raise Refusal("wrong_status", f"Nothing has happened that leads to this {tag_of(event)}.")


def actor_at(table: Table, seat: Seat) -> Actor:
    if not 0 <= seat < len(table.seats) or table.seats[seat] is None:
        raise Refusal("not_seated", "Nobody sits in that seat.")
    return Actor(table.occupant(seat).player)


def _replacing(event: DeckReplaced) -> ReplaceDeck:
    """The log holds no secret. `Evidence` takes the commitment in its place."""
    return ReplaceDeck(secret=event.commitment)


def _bot_adder(table: Table) -> Actor:
    """The log does not say who added a bot. A table without an owner leaves it to those seated."""
    return Actor(table.owner or next(iter(table.people), ""))


def _entropy(text: str) -> str:
    try:
        convert(text, Entropy)
    except ValidationError:
        raise Refusal("bad_request", "Entropy is up to 64 of A-Z, a-z, 0-9, _ and -.") from None
    return text
