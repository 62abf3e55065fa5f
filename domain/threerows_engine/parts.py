"""What a game's entry in the registry names, for the engine to call."""

from collections.abc import Callable, Iterable
from random import Random
from typing import Any, NamedTuple

from threerows_domain.analysis import MoveAnalysis
from threerows_domain.messages import Move, Seat
from threerows_domain.spot import Spot
from threerows_domain.table.commands import Level
from threerows_domain.table.events import HandEnded, TableCreated
from threerows_domain.table.state import Table
from threerows_domain.table.view import View

StandIn = Callable[[View, Seat], Move]
"""A move at once for the viewer. It runs on the server's event loop, so its module must not load NumPy."""

Analysis = Callable[[TableCreated, Any, Any, HandEnded], MoveAnalysis]
"""Values a move, given the table, the play before it and its `Moved` event as a spectator saw them, and the end."""


class Value(NamedTuple):
    """The mover's expected points after a move, and its chances where the game has such things."""

    move: Move
    points: float
    exact: bool = False
    foul: float | None = None
    fantasyland: float | None = None


Values = Callable[[Spot], Iterable[Value]]
"""Of every legal move. Where there are thousands: of the `BEST_FEW`, and then of the spot's own `moves`."""

BEST_FEW = 20

Luck = Callable[[Table, int], float]
"""From a table and a seed: what the cards of the seat to act are worth, less the mean of those that it could have had.

It must be zero on average, however the seats play.
"""


class Bots(NamedTuple):
    """A game's bots, at every level."""

    choose: Callable[[View, Seat, Level, Random], Move]
    warm_up: Callable[[], object]
    """Builds the tables for the default rules."""


def seat_to_act(view: View) -> Seat:
    """The check that every way of choosing a move starts with."""
    if view.seat is None or not view.legal:
        raise ValueError("This view offers no move: it must be that of a seat whose turn it is.")
    return view.seat
