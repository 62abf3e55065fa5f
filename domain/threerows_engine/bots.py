"""The bots. They get a seat's view and nothing else, so they cannot cheat."""

from random import Random

from threerows_domain.games import GAMES, load_part
from threerows_domain.messages import Move
from threerows_domain.table.commands import Level
from threerows_domain.table.view import View
from threerows_engine.parts import Bots, seat_to_act
from threerows_engine.quick import quick_move


def choose(view: View, level: Level, seed: int) -> Move:
    """A legal move for the viewer. The same arguments give the same move: work is counted, never timed.

    A game that registers no bots is played by its stand-in.
    """
    seat = seat_to_act(view)
    bots: Bots | None = load_part(view.game, "bots")
    return bots.choose(view, seat, level, Random(seed)) if bots else quick_move(view)


def warm_up() -> None:
    """Build the tables for the default rules, which the first move of each game would otherwise wait for."""
    for game in GAMES:
        if bots := load_part(game, "bots"):
            bots.warm_up()
