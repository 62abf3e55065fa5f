"""The yardsticks that the bots are measured against."""

from functools import partial
from random import Random

import numpy as np

from threerows_domain.games import GAMES
from threerows_domain.messages import Move
from threerows_domain.table.commands import Level
from threerows_domain.table.view import View
from threerows_engine.bots import choose
from threerows_engine.duel import Player
from threerows_engine.east_west.positions import CARD_BITS, FULL, choices, live_cards, points, strengths
from threerows_engine.quick import quick_move

COMPLETIONS = 300


def bot(level: Level) -> Player:
    return partial(_at_level, level)


def _at_level(level: Level, view: View, seed: int) -> Move:
    return choose(view, level, seed)


def stand_in(view: View, seed: int) -> Move:
    return quick_move(view)


def at_random(view: View, seed: int) -> Move:
    return Random(seed).choice(view.legal)


def back_first(view: View, seed: int) -> Move:
    """The best five cards at the back and the best of the rest in the middle, which is the view's ready-made move."""
    return view.legal[0]


def flat_monte_carlo(view: View, seed: int) -> Move:
    """The open row that scores best over its own 300 random completions of the table."""
    random = np.random.default_rng(seed)
    _, positions = choices(view.play, view.seat)
    live = CARD_BITS[CARD_BITS & live_cards(positions)[0] != 0]
    scores = []
    for position in positions.transpose(2, 0, 1):
        piles = random.permuted(np.tile(live[:, None], COMPLETIONS), axis=0)
        ends = np.cumsum(FULL - np.bitwise_count(position).ravel())
        added = np.stack([np.bitwise_or.reduce(cards) for cards in np.split(piles, ends)[:-1]])
        finished = position[:, :, None] | added.reshape(*position.shape, COMPLETIONS)
        scores.append(points(*strengths(finished, GAMES[view.game].ranking(view.options))).sum())
    return view.legal[int(np.argmax(scores))]
