"""What an analysis says of a move."""

from collections.abc import Hashable
from typing import Annotated, Literal

from msgspec import Struct
from msgspec.structs import astuple

from threerows_domain.cards import Cards
from threerows_domain.messages import Move, Seat

Grade = Literal["good", "inaccuracy", "mistake", "blunder"]

BareMove = Annotated[Move, "bare"]
"""A move in a position that belongs to no table, so it names no `hand`."""


class MoveAnalysis(Struct, frozen=True, omit_defaults=True):
    """The mover's expected points after the `move` made (`value`) and after the `best` one, with `cards` in hand.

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
    grade: Grade | None = None
    move: Move | None = None
    cards: Cards | None = None

    @property
    def loss(self) -> float:
        return self.best_value - self.value


class ValuedMove(Struct, frozen=True, omit_defaults=True):
    """The mover's expected points after a move, and its chances of a foul and of Fantasyland if the game has them."""

    move: BareMove
    value: float
    exact: bool
    grade: Grade
    foul: float | None = None
    fantasyland: float | None = None


def identity(move: Move) -> Hashable:
    """Equal for moves that differ only in the order of a row's cards."""
    return type(move), tuple(frozenset(part) if isinstance(part, tuple) else part for part in astuple(move))


def rounded(value: float) -> float:
    """For an analysis: short on the wire, free of the last bits' noise, and never minus zero."""
    return round(float(value), 6) + 0.0
