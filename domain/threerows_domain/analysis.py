"""What an analysis says of a move."""

from msgspec import Struct

from threerows_domain.messages import Move, Seat


class MoveAnalysis(Struct, frozen=True):
    """The mover's expected points after the move made (`value`) and after the `best` one."""

    seq: int
    seat: Seat
    value: float
    best: Move
    best_value: float
    exact: bool
