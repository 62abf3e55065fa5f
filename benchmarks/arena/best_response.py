"""What Chinese Poker's `strong` loses to an opponent who knows just how it plays.

That opponent watches it set many hands, and then makes the setting that scores most against those it could face. The
loss is far smaller than the luck of one showdown, so each fresh hand is scored against many: once as the opponent
sets it, and once as `strong` does, which wins nothing from itself on average.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean
from time import process_time

import numpy as np

from benchmarks.arena.match import Tally
from threerows_domain.cards import FULL_DECK, Cards
from threerows_domain.games.chinese_poker.model import HAND_SIZE, ChinesePokerOptions, Setting
from threerows_engine.chinese_poker.arrangements import numbered, scale_for
from threerows_engine.chinese_poker.book import Book, as_bits
from threerows_engine.chinese_poker.expected_value import ExpectedValue
from threerows_engine.chinese_poker.player import choose_setting

GROUP = 100
"""Two groups of fresh hands meet each other, and give one independent sample."""

_OPTIONS = ChinesePokerOptions()


@dataclass
class GroupTally(Tally):
    """Here `deals` has the points a hand of each two groups."""

    def result(self) -> str:
        return f"{self.points:+.4f} ± {self.margin:.4f} points a hand over {2 * GROUP * len(self.deals):,} hands"


def against_best_response(studied: int, hands: int, seed: int) -> Iterator[Tally]:
    """The running tally of `strong`, against an opponent who has `studied` so many of its hands."""
    random, tally = Random(f"study {seed}"), GroupTally("chinese-poker")

    def set_by_strong(count: int) -> list[Setting]:
        settings = []
        for _ in range(count):
            cards, start = tuple(random.sample(FULL_DECK, HAND_SIZE)), process_time()
            settings.append(choose_setting(cards, _OPTIONS, 2, "strong", random))
            tally.seconds.append(process_time() - start)
        return settings

    seen = _book_of(set_by_strong(studied))
    for _ in range(max(2, hands // (2 * GROUP))):
        first, second = set_by_strong(GROUP), set_by_strong(GROUP)
        tally.deals.append(-fmean([*_gains(first, second, seen), *_gains(second, first, seen)]))
        yield tally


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
