"""How each hand would finish if it were filled at random from the live cards, by counting and not by sampling."""

from functools import cache
from itertools import combinations
from math import comb

import numpy as np

from threerows_domain.hands import CATEGORIES, Category, Ranking
from threerows_engine.arrays import Floats, Ints
from threerows_engine.east_west.positions import (
    FULL,
    HALF_KEYS,
    RANKS,
    key_of,
    live_cards,
    rank_key,
    rank_sets,
    strength_table,
    suit_if_suited,
)


def least(category: Category, top: int = 0, second: int = 0) -> int:
    """The lowest strength in a category with these leading ranks."""
    return CATEGORIES.index(category) << 20 | top << 16 | second << 12


_BY_TOP_RANK: tuple[Category, ...] = ("pair", "three_of_a_kind", "flush", "full_house", "four_of_a_kind")
GRADES = np.sort(
    [
        *(least("high_card", top) for top in (0, 13, 14)),
        *(least(category, top) for category in _BY_TOP_RANK for top in range(7, 15)),
        *(least("two_pair", top, second) for second, top in combinations(range(7, 15), 2)),
        *(least("straight", top) for top in range(10, 15)),
        least("straight_flush"),
    ]
)
"""Where each grade of hand begins. Hands of one grade differ only in their kickers."""

_CHOOSE = np.array([[comb(cards, taken) for taken in range(FULL)] for cards in range(33)], np.float32)


def grade_of(strengths: Ints) -> Ints:
    return np.asarray(np.searchsorted(GRADES, strengths, side="right") - 1)


def flush_chances(positions: Ints) -> Floats:
    live, room, suits = live_cards(positions), FULL - np.bitwise_count(positions), suit_if_suited(positions)
    return np.asarray(
        (suits != 0) * _CHOOSE[np.bitwise_count(suits & live), room] / _CHOOSE[np.bitwise_count(live), room]
    )


def grade_chances(positions: Ints, made: Ints, flushes: Floats, ranking: Ranking) -> Floats:
    """A (hand, grade) grid of chances, the hands in the order of `positions.ravel()`.

    `made` is each hand's grade as it stands. A flush that is still to come counts as king high.
    """
    live = live_cards(positions)
    high, low = np.divmod(rank_key(live), HALF_KEYS)
    keys, rooms = rank_key(positions).ravel(), FULL - np.bitwise_count(positions).ravel()
    chances = np.zeros((len(keys), len(GRADES)), np.float32)
    for room in range(1, FULL):
        hands = np.flatnonzero(rooms == room)
        owners = hands % len(live)
        low_ways, high_ways = _ways(room)
        known, grades = _finishes(room, ranking)
        cells = grades[np.searchsorted(known, keys[hands])] + len(GRADES) * np.arange(len(hands))[:, None]
        ways = low_ways[low[owners]] * high_ways[high[owners]]
        counted = np.bincount(cells.ravel(), ways.ravel(), len(hands) * len(GRADES)).reshape(-1, len(GRADES))
        scale = (1 - flushes.ravel()[hands]) / _CHOOSE[np.bitwise_count(live[owners]), room]
        chances[hands] = counted.astype(np.float32) * scale[:, None]
    flush = least("full_house" if ranking.flush_beats_full_house else "flush", 13)
    chances[:, grade_of(np.array(flush))] += flushes.ravel() * (rooms > 0)
    finished = np.flatnonzero(rooms == 0)
    chances[finished, made.ravel()[finished]] = 1
    return chances


@cache
def _ways(room: int) -> tuple[Floats, Floats]:
    """The ways to draw each of `rank_sets(room)`: a factor by the live low ranks, and one by the live high ranks."""
    wanted = np.array([np.bincount(ranks, minlength=RANKS) for ranks in rank_sets(room)])
    live = np.arange(HALF_KEYS)[:, None, None] // 5 ** np.arange(4) % 5
    low, high = (_CHOOSE[live, half].prod(axis=2, dtype=np.float64) for half in (wanted[:, :4], wanted[:, 4:]))
    return low, high


@cache
def _finishes(room: int, ranking: Ranking) -> tuple[Ints, Ints]:
    """The sorted keys of the hands with this much room, and the grade of each after each of `rank_sets(room)`."""
    known = np.sort([key_of(ranks) for ranks in rank_sets(FULL - room)])
    finished = known[:, None] + [key_of(ranks) for ranks in rank_sets(room)]
    # Five of a rank overflows its digit, but there are no ways to draw it, so any grade will do.
    return known, grade_of(strength_table(ranking)[0].take(finished, mode="clip"))
