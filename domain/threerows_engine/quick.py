"""A sensible move at once, for a seat that has timed out or resigned. Needs no NumPy, so an event loop can call it."""

from threerows_domain.games import load_part
from threerows_domain.messages import Move
from threerows_domain.table.view import View
from threerows_engine.parts import StandIn, seat_to_act


def quick_move(view: View) -> Move:
    """The same view gives the same move. A game that registers no stand-in gets its first legal move."""
    seat = seat_to_act(view)
    stand_in: StandIn | None = load_part(view.game, "stand_in")
    return stand_in(view, seat) if stand_in else view.legal[0]
