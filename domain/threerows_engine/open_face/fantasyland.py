"""Fantasyland, solved exactly.

A stronger back is never worse, so each front and middle need be tried only with the best five of the cards left.
"""

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np

from threerows_domain.cards import FULL_DECK, Cards
from threerows_domain.games.open_face.boards import middle_stays
from threerows_domain.games.open_face.model import Board, EitherOptions, PineappleOptions
from threerows_domain.hands import CATEGORIES, Category
from threerows_engine.arrays import Flags, Floats, Ints
from threerows_engine.open_face.outcomes import BY_ROW, FANTASYLAND, LEGAL, outcomes_of
from threerows_engine.open_face.rows import EMPTY, ROOM, STRENGTH, add_card, numbered, states_of
from threerows_engine.open_face.worth import stay_earns

TYPICAL_FILE = Path(__file__).with_name("fantasyland.npz")

_PLACE_BITS = 13
"""Enough for a five's place among the 6,188 of seventeen cards."""


def best_board(cards: Cards, options: EitherOptions, prices: Floats) -> Board:
    return next(best_boards(cards, options, prices))


def best_boards(cards: Cards, options: EitherOptions, prices: Floats) -> Iterator[Board]:
    """Those whose outcomes are worth most at `prices` come first. No row may lose by being stronger at those prices.

    No two have rows of just the same strengths.
    """
    hand = np.sort(numbered(cards))
    (threes, three_sets), (fives, five_sets) = _choices(len(hand), ROOM[0]), _choices(len(hand), ROOM[1])
    fronts, others = _states(hand[threes]), _states(hand[fives])
    front_strength, strength = STRENGTH[fronts], STRENGTH[others]

    best_five = np.zeros(1 << len(hand), np.int64)  # for each set of cards: its best five's strength, then its place
    best_five[five_sets] = strength.astype(np.int64) << _PLACE_BITS | np.arange(len(fives))
    for card in range(len(hand)):
        without, with_card = best_five.reshape(-1, 2, 1 << card).transpose(1, 0, 2)
        np.maximum(with_card, without, out=with_card)

    everything = len(best_five) - 1
    middles = np.flatnonzero(best_five[everything - five_sets] >> _PLACE_BITS >= strength)
    fits = (three_sets[:, None] & five_sets[middles] == 0) & (front_strength[:, None] <= strength[middles])
    front, middle = np.divmod(np.flatnonzero(fits), len(middles))
    middle = middles[middle]
    back = best_five[everything - three_sets[front] - five_sets[middle]] & (1 << _PLACE_BITS) - 1

    rows = list(zip((fronts, others, others), (front, middle, back), strict=True))
    row_prices = prices.astype(np.float64)
    row_prices[FANTASYLAND] = 0  # a front of queens is not enough to stay
    values = sum((BY_ROW[row, states] @ row_prices)[picks] for row, (states, picks) in enumerate(rows))
    boards = np.stack([states[picks] for states, picks in rows])
    values += prices[FANTASYLAND][stay_earns(options, len(hand))] * stays(boards, options)
    strengths = STRENGTH.take(boards)
    values[strengths[2] < strengths[1]] = -np.inf
    while values[best := values.argmax()] > -np.inf:
        places = threes[front[best]], fives[middle[best]], fives[back[best]]
        yield Board(*(tuple(FULL_DECK[card] for card in hand[row][::-1]) for row in places))
        alike = np.flatnonzero(values == values[best])
        values[alike[(strengths[:, alike] == strengths[:, best, None]).all(axis=0)]] = -np.inf


def stays(boards: Ints, options: EitherOptions) -> Flags:
    """Whether each legal board stays in Fantasyland."""

    def at_least(row: int, category: Category) -> Flags:
        return np.asarray(STRENGTH.take(boards[row]) >> 20 >= CATEGORIES.index(category))

    staying = at_least(0, "three_of_a_kind") | at_least(2, "four_of_a_kind")
    return staying | at_least(1, "full_house") if middle_stays(options) else staying


def outcome_of(board: Board, options: EitherOptions, dealt: int) -> Floats:
    """Of a board set in Fantasyland."""
    states = states_of(board)
    outcome: Floats = outcomes_of(states)[0]
    return _staying(outcome, outcome[LEGAL] * stays(states, options)[0], options, dealt)


@cache
def typical_outcome(options: EitherOptions, dealt: int) -> Floats:
    """The mean outcome of well-set Fantasyland hands of so many cards, from `scripts/tabulate_fantasyland.py`."""
    with np.load(TYPICAL_FILE) as stored:
        outcome = stored[typical_name(options, dealt)]
    return _staying(outcome, outcome[FANTASYLAND].sum(), options, dealt)


def typical_name(options: EitherOptions, dealt: int) -> str:
    return f"{dealt}-middle-stays" if isinstance(options, PineappleOptions) and options.middle_stays else str(dealt)


def _staying(outcome: Floats, chance: float, options: EitherOptions, dealt: int) -> Floats:
    """A stay takes the part of the front that earns as many cards."""
    outcome[FANTASYLAND] = chance * (np.arange(4) == stay_earns(options, dealt))
    return outcome


@cache
def _choices(cards: int, size: int) -> tuple[Ints, Ints]:
    """Every way to take `size` of so many cards: as places by (way, card), and as sets."""
    places = np.array(list(combinations(range(cards), size)))
    return places, (1 << places).sum(axis=1, dtype=np.int32)


def _states(rows: Ints) -> Ints:
    states = np.full(len(rows), EMPTY)
    for cards in rows.T:
        states = add_card(states, cards)
    return states
