"""Every state that a row can be in, numbered, so that adding a card or judging a row is one array look-up.

A state is the row's ranks, and its suit while a flush is still possible. A card is its place in `FULL_DECK`.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement

import numpy as np

from threerows_domain.cards import FULL_DECK, RANKS, SUITS, Card
from threerows_domain.games.open_face.model import Board
from threerows_domain.games.rows import ROW_SIZES
from threerows_domain.hands import rank
from threerows_engine.arrays import Ints

ROOM = tuple(ROW_SIZES.values())
"""The cards that the front, the middle and the back hold."""
EMPTY = 0
MIXED = len(SUITS)
"""In place of a suit: no flush is possible."""

_NUMBERS = {card: number for number, card in enumerate(FULL_DECK)}
_RANK_KEYS = 5 ** np.arange(len(RANKS), dtype=np.int64)
_SUIT_KEY = 5 ** len(RANKS)


def _states() -> Iterator[tuple[int, list[int]]]:
    """Each state's suit, and some cards that are in that state."""
    yield MIXED, []
    for size in range(1, max(ROOM) + 1):
        for ranks in combinations_with_replacement(range(len(RANKS)), size):
            if len(set(ranks)) == size:
                yield from ((suit, [4 * each + suit for each in ranks]) for suit in range(len(SUITS)))
            if size > 1 and ranks.count(ranks[0]) <= len(SUITS):
                yield MIXED, [4 * each + place % 4 for place, each in enumerate(ranks)]


_suits, _examples = zip(*_states(), strict=True)

EXAMPLES = [tuple(FULL_DECK[card] for card in cards) for cards in _examples]
SUIT = np.array(_suits)
SIZE = np.array([len(cards) for cards in EXAMPLES], np.uint8)
STRENGTH = np.array([rank(cards).strength if cards else 0 for cards in EXAMPLES], np.int32)
"""As `Rank.strength`, of the cards so far."""
RANK_COUNTS = np.zeros((len(EXAMPLES), len(RANKS)), np.uint8)
np.add.at(RANK_COUNTS, (np.repeat(np.arange(len(SIZE)), SIZE), [card // 4 for row in _examples for card in row]), 1)


def _transitions() -> Ints:
    """By (state, card). A full row, or a fifth card of a rank, leads to some state that means nothing."""
    cards, ranks = np.arange(len(FULL_DECK)), RANK_COUNTS @ _RANK_KEYS
    keys, growing = ranks + SUIT * _SUIT_KEY, np.flatnonzero(max(ROOM) > SIZE)
    suited = ((SUIT[growing, None] == cards % 4) | (growing[:, None] == EMPTY)) & (
        RANK_COUNTS[growing][:, cards // 4] == 0
    )
    grown = ranks[growing, None] + _RANK_KEYS[cards // 4] + np.where(suited, cards % 4, MIXED) * _SUIT_KEY
    order = keys.argsort()
    following = np.zeros((len(keys), len(cards)), np.int16)
    following[growing] = order.take(np.searchsorted(keys[order], grown), mode="clip")
    return following


_FOLLOWING = _transitions().ravel()


def add_card(states: Ints, cards: Ints) -> Ints:
    return np.asarray(_FOLLOWING.take(states.astype(np.intp) * len(FULL_DECK) + cards))


def states_of(board: Board) -> Ints:
    """By (row, board), for this one board."""
    return np.array([[_state_of(row)] for row in board.rows])


def _state_of(cards: Iterable[Card]) -> int:
    state = EMPTY
    for card in cards:
        state = int(_FOLLOWING[state * len(FULL_DECK) + _NUMBERS[card]])
    return state


def numbered(cards: Iterable[Card]) -> Ints:
    return np.array([_NUMBERS[card] for card in cards], np.intp)
