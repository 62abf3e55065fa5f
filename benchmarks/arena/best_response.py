"""What Chinese Poker's `strong` loses to an opponent who knows just how it plays.

That opponent watches it set many hands, and then makes the setting that scores most against those it could face. The
loss is far smaller than the luck of one showdown, so each fresh hand is scored against many: once as the opponent
sets it, and once as `strong` does, which wins nothing from itself on average.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from random import Random
from statistics import fmean

import numpy as np

from threerows_cli.duel.command import deals_for
from threerows_cli.duel.cores import on_cores
from threerows_domain.cards import FULL_DECK, Cards
from threerows_domain.games.chinese_poker.model import HAND_SIZE, ChinesePokerOptions, Setting
from threerows_engine.chinese_poker.arrangements import numbered, scale_for
from threerows_engine.chinese_poker.book import Book, as_bits
from threerows_engine.chinese_poker.expected_value import ExpectedValue
from threerows_engine.chinese_poker.player import choose_setting
from threerows_engine.duel import Mean

GROUP = 100
"""Two groups of fresh hands meet each other, and give one independent sample."""

_OPTIONS = ChinesePokerOptions()


def against_best_response(studied: int, hands: int, seed: int, jobs: int) -> Mean:
    """The points a hand of `strong`, against an opponent who has `studied` so many of its hands."""
    pairs = max(2, hands // (2 * GROUP))
    groups = list(on_cores(_set_by_strong, deals_for(seed, 2 * (2 * pairs + studied // GROUP)), jobs))
    seen, mean = _book_of(list(chain(*groups[2 * pairs :]))), Mean()
    for first, second in zip(groups[:pairs], groups[pairs : 2 * pairs], strict=True):
        mean.add(-fmean([*_gains(first, second, seen), *_gains(second, first, seen)]))
    return mean


def _set_by_strong(seed: int) -> list[Setting]:
    random = Random(f"study {seed}")
    hands = (tuple(random.sample(FULL_DECK, HAND_SIZE)) for _ in range(GROUP))
    return [choose_setting(cards, _OPTIONS, 2, "strong", random) for cards in hands]


def _gains(settings: Sequence[Setting], others: Sequence[Setting], seen: Book) -> Iterator[float]:
    """What each hand wins from the `others` by being set again, as the best response to the hands `seen`."""
    opponents = _book_of(others)
    for setting in settings:
        cards: Cards = sum(setting.rows, ())
        values = ExpectedValue(cards, _OPTIONS, 2, seen).candidates()
        showdowns = ExpectedValue(cards, _OPTIONS, 2, opponents)
        yield showdowns.value(max(values, key=values.__getitem__)) - showdowns.value(setting)


def _book_of(settings: Sequence[Setting]) -> Book:
    rows = [np.array([numbered(setting.rows[row]) for setting in settings]) for row in range(3)]
    return Book(
        cards=as_bits(np.hstack(rows)),
        strengths=np.stack([scale_for(_OPTIONS).strengths(row.T) for row in rows]),
        naturals=np.zeros(len(settings), int),
        surrenders=np.zeros(len(settings), bool),
        sweeps=np.zeros(len(settings)),
    )
