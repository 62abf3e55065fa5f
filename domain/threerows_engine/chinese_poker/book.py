"""The book: how good players set a fixed list of hands. `scripts/tabulate_chinese_poker.py` produces it.

The hands follow from a hash, so the file holds only each one's natural and its split for each way of scoring.
"""

from functools import cache, lru_cache
from hashlib import shake_256
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from threerows_domain.cards import FULL_DECK
from threerows_domain.games.chinese_poker.model import HAND_SIZE, ChinesePokerOptions
from threerows_domain.games.chinese_poker.naturals import PRICES
from threerows_engine.arrays import Flags, Floats, Ints
from threerows_engine.chinese_poker.arrangements import split_strengths
from threerows_engine.chinese_poker.payoffs import payoffs

BOOK_FILE = Path(__file__).with_name("book.npz")

STYLES = [
    ChinesePokerOptions(scoring="per-row"),
    ChinesePokerOptions(scoring="per-row", royalties="casino"),
    ChinesePokerOptions(scoring="2-4"),
    ChinesePokerOptions(scoring="2-4", royalties="casino"),
    ChinesePokerOptions(scoring="1-6"),
    ChinesePokerOptions(scoring="1-6", royalties="casino"),
]
"""The house rules that change how a hand is best set by enough to deserve their own column."""

NATURALS = [None, *PRICES]

_SUIT_ORDERS = np.array(list(permutations(range(4))))
_PANEL = 1024


class Book(NamedTuple):
    """The opponents to expect under some house rules, by hand."""

    cards: Ints
    """As 52 bits."""
    strengths: Ints
    """By (row, hand)."""
    naturals: Ints
    """What the hand declares, as a place in `NATURALS`."""
    surrenders: Flags
    sweeps: Floats
    """The chance of winning all three rows from another opponent; 0 where there are no home runs."""


def book_hands(count: int) -> Ints:
    """A (hand, card) grid, the same on every machine: four hands to a deck, each in ascending order."""
    noise = np.frombuffer(shake_256(b"threerows book").digest(4 * HAND_SIZE * count), "<u4")
    decks = noise.reshape(-1, len(FULL_DECK)).argsort(axis=1, kind="stable")
    return np.sort(decks.reshape(count, HAND_SIZE), axis=1).astype(np.uint8)


def as_bits(hands: Ints) -> Ints:
    return np.asarray((np.int64(1) << hands.astype(np.int64)).sum(axis=-1))


def possible(cards: Ints, hand: Ints) -> tuple[Ints, Ints]:
    """Which of a book's `cards` an opponent of `hand` could hold, and in how many ways.

    Suits are interchangeable, so a hand counts once for each renaming of them that keeps it clear of ours.
    """
    fits = np.zeros(len(cards), np.uint8)
    for ours in as_bits(hand // 4 * 4 + _SUIT_ORDERS[:, hand % 4]):
        fits += (cards & ours == 0).view(np.uint8)
    hands = np.flatnonzero(fits != 0)
    return hands, fits[hands]


@lru_cache(maxsize=16)
def book_for(options: ChinesePokerOptions) -> Book:
    hands, splits, naturals = _shipped()
    style = STYLES.index(ChinesePokerOptions(scoring=options.scoring, royalties=options.royalties))
    strengths = split_strengths(hands, splits[:, style], options)
    naturals = naturals * (options.naturals != "none")
    surrenders, sweeps = np.zeros(len(hands), bool), np.zeros(len(hands))
    if options.surrender or options.home_run:
        points, lead = payoffs(strengths[:, : _PANEL // 4], strengths, options)
        if options.surrender:
            surrenders = _surrenders(strengths, -points.sum(axis=0, dtype=np.int16), options) & (naturals == 0)
        if options.home_run:
            stays = (~surrenders & (naturals == 0))[: len(lead)]
            sweeps = (lead[stays] == -3).sum(axis=0, dtype=np.int16) / len(lead)
    return Book(as_bits(hands), strengths, naturals, surrenders, sweeps)


def _surrenders(strengths: Ints, merit: Ints, options: ChinesePokerOptions) -> Flags:
    """The worst hands give up, as far as the one that does as well by playing on, if all worse ones give up too.

    Playing on is better by the price against any opponent, less what it loses to those who stay in.
    """
    panel = np.argsort(merit[:_PANEL], kind="stable")
    points, _ = payoffs(strengths[:, panel], strengths[:, panel], options)
    quitters = np.count_nonzero(options.surrender + np.triu(points).sum(axis=1) / len(panel) < 0)
    return np.asarray(merit < merit[panel[quitters]]) if quitters else np.zeros(len(merit), bool)


@cache
def _shipped() -> tuple[Ints, Ints, Ints]:
    with np.load(BOOK_FILE) as stored:
        splits, naturals = stored["splits"], stored["naturals"]
    return book_hands(len(splits)), splits, naturals
