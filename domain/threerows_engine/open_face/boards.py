"""Many boards at once, as row states by (row, board), and the turns that lead from them to others.

A set of cards is a number with one bit for each.
"""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from threerows_domain.cards import FULL_DECK
from threerows_engine.arrays import Flags, Floats, Ints
from threerows_engine.open_face.rows import ROOM, SIZE, STRENGTH, add_card

FULL = sum(ROOM)
DISCARD = len(ROOM)
CARD_BITS = np.int64(1) << np.arange(len(FULL_DECK), dtype=np.int64)
ALL_CARDS = CARD_BITS.sum()


def cards_set(dealt: int) -> int:
    """How many of a turn's cards go on the board."""
    return 2 if dealt == 3 else dealt


def size_of(boards: Ints) -> int:
    """The cards on each of some boards that are at the same round."""
    return int(SIZE[boards[:, 0]].sum())


def in_order(boards: Ints) -> Flags:
    """Whether each finished board escapes a foul."""
    front, middle, back = STRENGTH.take(boards)
    return np.asarray((front <= middle) & (middle <= back))


def must_foul(boards: Ints) -> Flags:
    """Whether a row of each unfinished board already beats a full row behind it."""
    strengths, full = STRENGTH.take(boards), SIZE.take(boards[1:]) == ROOM[-1]
    return np.asarray(((np.maximum.accumulate(strengths)[:-1] > strengths[1:]) & full).any(axis=0))


def as_bits(cards: Ints) -> Ints:
    """The set of the cards that lie along the last axis."""
    return np.asarray(CARD_BITS.take(cards).sum(axis=-1))


def cards_in(sets: Ints) -> Ints:
    """By (set, card), for sets of one size."""
    return np.nonzero(sets[:, None] & CARD_BITS)[1].reshape(len(sets), -1)


class Placements(NamedTuple):
    """Every way to play a turn's cards."""

    rows: Ints
    """By (placement, card): the row that it goes to, or `DISCARD`."""
    subsets: Ints
    """By (row, placement): the cards that the row gets, a bit for each."""
    fits: Flags
    """By (front's size, middle's size, back's size, placement): whether there is room."""


@cache
def placements(dealt: int) -> Placements:
    discards = dealt - cards_set(dealt)
    rows = np.array([way for way in product(range(DISCARD + 1), repeat=dealt) if way.count(DISCARD) == discards])
    chosen = rows == np.arange(len(ROOM))[:, None, None]
    sizes = np.moveaxis(np.indices([room + 1 for room in ROOM]), 0, -1)
    fits = (sizes[..., None] + chosen.sum(axis=2) <= np.array(ROOM)[:, None]).all(axis=-2)
    return Placements(rows, chosen @ (1 << np.arange(dealt)), fits)


class Turn:
    """Every move open to each of some boards, given its cards by (board, card). Moves are grouped by board."""

    def __init__(self, boards: Ints, cards: Ints) -> None:
        count, dealt = cards.shape
        ways = placements(dealt)
        fits = ways.fits[tuple(SIZE.take(boards))]
        self.origins, self.placements = np.divmod(np.flatnonzero(fits), fits.shape[1])
        """By move: the board that it is made on, and its place in `placements(dealt)`."""
        self._starts = np.searchsorted(self.origins, np.arange(count))
        grown = np.empty((len(ROOM), 1 << dealt, count), np.int16)
        grown[:, 0] = boards
        for subset in range(1, 1 << dealt):
            if subset.bit_count() <= cards_set(dealt):
                last = subset.bit_length() - 1
                grown[:, subset] = add_card(grown[:, subset - (1 << last)], cards[:, last])
        starts = (ways.subsets + (np.arange(len(ROOM))[:, None] << dealt)) * count
        self.boards: Ints = grown.take(starts.take(self.placements, axis=1) + self.origins).astype(np.intp)
        """By (row, move): the board after it."""

    def best(self, values: Floats) -> Ints:
        """For each board, the first of its moves with the highest value."""
        top = np.flatnonzero(values == np.maximum.reduceat(values, self._starts).take(self.origins))
        return top.take(np.searchsorted(top, self._starts))
