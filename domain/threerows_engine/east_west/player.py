"""East-West at each level, and the values behind an analysis."""

from random import Random
from typing import NamedTuple

import numpy as np

from threerows_domain.games import GAMES
from threerows_domain.games.east_west.model import EastWestOptions, EastWestPlay, Place
from threerows_domain.games.east_west.rules import EastWest
from threerows_domain.hands import Ranking
from threerows_domain.messages import Seat
from threerows_domain.table.commands import Level
from threerows_domain.table.view import View
from threerows_engine.east_west.endgame import solve
from threerows_engine.east_west.heuristic import gains
from threerows_engine.east_west.lookahead import look_ahead
from threerows_engine.east_west.positions import choices, strength_table
from threerows_engine.parts import Bots

EASY_NOISE = 0.5
"""In categories of hand: enough to muddle close choices, too little to miss three of a kind."""
MEDIUM_NOISE = 0.11
"""In points."""

PLAYING_BUDGET = 8_000_000
ANALYSING_BUDGET = 41_000_000
"""For the exact ending, in pairs of holdings. They cover the worst case of seven placements, and of eight."""

MARGIN = 0.10
"""How near to the best a row must seem, to deserve a look at the next draw."""


class RowValues(NamedTuple):
    """What each open row is worth, and whether the ending was solved to find out."""

    values: dict[int, float]
    """The mover's expected points, by open row."""
    exact: bool


def choose(view: View, seat: Seat, level: Level, random: Random) -> Place:
    assert view.play is not None
    row = choose_row(view.play, seat, GAMES[view.game].ranking(view.options), level, random)
    return Place(hand=view.hand, card=view.play.drawn, row=row)


BOTS = Bots(choose, warm_up=lambda: strength_table(EastWest().ranking(EastWestOptions())))


def choose_row(play: EastWestPlay, seat: Seat, ranking: Ranking, level: Level, random: Random) -> int:
    if level == "easy":
        return _noisy_best(gains(play, seat, ranking), EASY_NOISE, random)
    rows, positions = choices(play, seat)
    if len(rows) == 1:
        return rows[0]
    if level == "medium":
        return _noisy_best(dict(zip(rows, look_ahead(positions, 0, ranking), strict=True)), MEDIUM_NOISE, random)
    exact = solve(positions, ranking, PLAYING_BUDGET)
    if exact is not None:
        # Among rows that are exactly as good, as in a decided hand, take the one that looks natural.
        natural = gains(play, seat, ranking)
        return max(zip(exact, map(natural.get, rows), rows, strict=True))[2]
    values = look_ahead(positions, 0, ranking)
    close = np.flatnonzero(values >= values.max() - MARGIN)
    best = look_ahead(positions.take(close, axis=2), 1, ranking).argmax() if len(close) > 1 else 0
    return rows[int(close[best])]


def weigh(play: EastWestPlay, seat: Seat, ranking: Ranking) -> RowValues:
    """Every open row, to the same depth and more deeply than a bot looks."""
    rows, positions = choices(play, seat)
    exact = solve(positions, ranking, ANALYSING_BUDGET)
    values = look_ahead(positions, 2, ranking) if exact is None else exact
    return RowValues(dict(zip(rows, values.tolist(), strict=True)), exact is not None)


def _noisy_best(values: dict[int, float], noise: float, random: Random) -> int:
    return max(values, key=lambda row: random.gauss(values[row], noise))
