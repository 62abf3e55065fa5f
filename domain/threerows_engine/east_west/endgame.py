"""The exact ending: expectimax over every draw and every choice, worked backwards from the showdown.

What one side can hold after so many draws does not depend on the other side, except that they share the cards. So
each side's holdings are listed once, and a whole turn is a matrix with one side's holdings along each axis. Values
are whole numbers, summed over the orders in which the cards can come, so nothing is rounded.
"""

from math import comb, perm, prod
from typing import NamedTuple

import numpy as np

from threerows_domain.games.east_west.model import ROWS
from threerows_domain.hands import Ranking
from threerows_engine.arrays import Floats, Ints
from threerows_engine.east_west.positions import CARD_BITS, FULL, UNDEALT, flush_cards, live_cards, points, strengths

MOST_DRAWS = 9
"""With more, a sum over every order of the cards would not fit in 32 bits."""


class _Holdings(NamedTuple):
    """All that one side can hold after some number of draws."""

    hands: Ints
    """By row and holding."""
    taken: Ints
    """By kind of card and holding: how many the side has drawn."""


class _Side(NamedTuple):
    holdings: list[_Holdings]
    """By the number of draws."""
    moves: list[Ints]
    """By the number of draws, then kind, row and holding: the holding that the placement leads to."""


def solve(positions: Ints, ranking: Ranking, budget: int) -> Floats | None:
    """Side 0's expected points with best play by both, for the positions that one drawn card can lead to.

    `None` if that might take more than `budget` pairs of holdings.
    """
    draws = int((FULL - np.bitwise_count(positions[:, :, 0])).sum())
    kinds = _kinds(positions)
    if draws > MOST_DRAWS or _pairs(positions, len(kinds)) > budget:
        return None
    supply = np.bitwise_count(kinds).astype(np.int8)
    ours, theirs = _side(positions[0], kinds, draws // 2), _side(positions[1, :, :1], kinds, (draws + 1) // 2)

    # The dealer places last. From there back, `values` has the side to draw along its first axis.
    mover, waiter = (theirs, ours) if draws % 2 else (ours, theirs)
    last, other = (strengths(side.holdings[-1].hands, ranking) for side in (mover, waiter))
    values = points(last[:, :, None], other[:, None, :])
    for done in reversed(range(draws)):
        holdings, waiting = mover.holdings[done // 2], waiter.holdings[(done + 1) // 2]
        moves = mover.moves[done // 2][:, : 1 if done >= draws - 2 else ROWS]  # each side's last card has no choice
        # The smallest type that holds the sum: it is what makes the largest matrices quick.
        sums = np.zeros((moves.shape[2], values.shape[1]), np.min_scalar_type(-1 - _orders(draws - done)))
        for kind, rows in enumerate(moves):
            left = (supply[kind] - holdings.taken[kind])[:, None] - waiting.taken[kind]
            sums += np.multiply(values[rows].max(axis=0), left, dtype=sums.dtype)
        values = np.negative(sums.T, order="C")
        mover, waiter = waiter, mover
    return np.asarray(values[:, 0] / _orders(draws))


def _orders(draws: int) -> int:
    return perm(draws + UNDEALT, draws)


def _kinds(positions: Ints) -> Ints:
    """The live cards, as sets of cards that are alike in all of the positions."""
    live, telling = live_cards(positions)[0], np.bitwise_or.reduce(flush_cards(positions))
    kinds = np.concatenate([telling & CARD_BITS, live & ~telling & 15 * CARD_BITS[::4]])
    return np.asarray(kinds[kinds != 0])


def _pairs(positions: Ints, kinds: int) -> int:
    """At most how many pairs of holdings there are at the showdown."""
    rooms = (FULL - np.bitwise_count(positions)).reshape(2 * ROWS, -1).T.tolist()
    return sum(prod(comb(kinds + room - 1, room) for room in position) for position in rooms)


def _side(hands: Ints, kinds: Ints, draws: int) -> _Side:
    """A row always takes the lowest card of a kind that it lacks, so the order of the draws leaves no trace."""
    side = _Side([_Holdings(hands, np.zeros((len(kinds), hands.shape[1]), np.int8))], [])
    for _ in range(draws):
        hands, taken = side.holdings[-1]
        is_open = np.bitwise_count(hands) < FULL
        kind, row, holding = np.nonzero((taken < np.bitwise_count(kinds)[:, None])[:, None] & is_open)
        grown = hands.take(holding, axis=1)
        lacking: Ints = kinds[kind] & ~hands[row, holding]
        grown[row, np.arange(len(row))] |= lacking & -lacking
        _, first, same = np.unique(_names(grown), return_index=True, return_inverse=True)
        taken = taken.take(holding[first], axis=1)
        taken[kind[first], np.arange(len(first))] += 1
        side.holdings.append(_Holdings(grown.take(first, axis=1), taken))
        # A kind that has run out leads anywhere, since it has no weight. A full row stands in for an open one.
        moves = np.zeros((len(kinds), *hands.shape), np.intp)
        moves[kind, row, holding] = same
        side.moves.append(np.where(is_open, moves, moves.max(axis=1, keepdims=True)))
    return side


def _names(hands: Ints) -> Ints:
    """One number for each holding, equal only for equal holdings."""
    _, first_two = np.unique(hands[0].astype(np.uint64) << 32 | hands[1], return_inverse=True)
    return np.asarray(first_two << 32 | hands[2])
