"""A table's view when updates come without one: as much of it as follows from the events with no rules of a game."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from threerows_domain.messages import Event, Move
from threerows_domain.table import events as table
from threerows_domain.table.state import Occupant
from threerows_domain.table.view import View
from threerows_domain.tuples import with_item


def outline(view: View, seq: int, events: Sequence[Event], legal: tuple[Move, ...], own: bool) -> View | None:
    """The view after these events, which with `own` are this client's doing. `None` if they do not say who sat down."""
    for event in events:
        if isinstance(event, table.PlayerJoined) and view.seat is None and not event.bot:
            if not own:
                return None  # it may be this player, by another way
            view = replace(view, seat=event.seat)
        if changes := _changes(view, event):
            view = replace(view, **changes)
    return replace(view, seq=seq, legal=legal, play=None, to_act=(), deadline=None, result=None)


def _changes(view: View, event: Event) -> dict[str, Any]:
    match event:
        case table.PlayerJoined(seat=seat):
            occupant = Occupant(event.player, event.name, event.bot, False, event.skill, event.program)
            return {"seats": with_item(view.seats, seat, occupant)}
        case table.PlayerLeft(seat=seat):
            return {"seats": with_item(view.seats, seat, None), "seat": None if view.seat == seat else view.seat}
        case table.SeatsClosed(kept=kept):
            own = kept.index(view.seat) if view.seat is not None else None
            return {"seats": tuple(view.seats[seat] for seat in kept), "scores": (0,) * len(kept), "seat": own}
        case table.PlayerResigned(seat=seat) if resigner := view.seats[seat]:
            return {"seats": with_item(view.seats, seat, replace(resigner, resigned=True))}
        case table.HandStarted(hand=hand):
            return {"status": "playing", "hand": hand}
        case table.HandEnded(result=result) if result:
            points = result["points"] if isinstance(result, dict) else result.points  # a dict, in an unknown game
            return {"scores": tuple(map(sum, zip(view.scores, points, strict=True)))}
        case table.TableEnded():
            return {"status": "ended", "reason": event.reason, "scores": event.scores, "winners": event.winners}
        case table.RematchOffered():
            return {"rematch": event.table}
    return {}
