"""The check that every way of choosing a move starts with."""

from threerows_domain.messages import Seat
from threerows_domain.table.view import View


def seat_to_act(view: View) -> Seat:
    if view.seat is None or not view.legal:
        raise ValueError("This view offers no move: it must be that of a seat whose turn it is.")
    return view.seat
