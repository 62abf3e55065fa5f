"""What an analysis says of a move."""

from msgspec import Struct

from threerows_domain.messages import Move, Seat


class MoveAnalysis(Struct, frozen=True, omit_defaults=True):
    """The mover's expected points after the move made (`value`) and after the `best` one.

    In a game with fouls and Fantasyland, it also gives the chance of each after either move.
    """

    seq: int
    seat: Seat
    value: float
    best: Move
    best_value: float
    exact: bool
    foul: float | None = None
    fantasyland: float | None = None
    best_foul: float | None = None
    best_fantasyland: float | None = None
