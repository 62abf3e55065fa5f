"""How a board ends, as a vector that can be averaged over draws and then priced against any opponent.

Its parts are: no foul; the royalties; Fantasyland by queens, kings, aces or trips; and for each row, how far it gets
past each of some marks of strength. A foul is all zeros.
"""

import numpy as np

from threerows_domain.games.open_face.boards import royalty
from threerows_domain.games.rows import ROW_SIZES, Row
from threerows_engine.arrays import Floats, Ints
from threerows_engine.open_face.boards import in_order
from threerows_engine.open_face.rows import EXAMPLES, ROOM, SIZE, STRENGTH

# On the scale of `Rank.strength`, by its first two digits: the category, then the top rank.
_MARKS = [
    [0x04, 0x0B, 0x0D, 0x0E, 0x12, 0x17, 0x1C, 0x1D, 0x1E, 0x1F],
    [0x07, 0x0D, 0x12, 0x17, 0x1C, 0x23, 0x28, 0x2F, 0x45, 0x62],
    [0x12, 0x1B, 0x23, 0x2A, 0x2F, 0x45, 0x57, 0x5F, 0x69, 0x72],
]
_STEPS = len(_MARKS[0]) - 1

LEGAL, ROYALTIES, FANTASYLAND, ROWS = 0, 1, slice(2, 6), slice(6, None)
WIDTH = ROWS.start + len(ROOM) * _STEPS

SWEEP = 6
"""The points for winning all three rows, and for a foul."""
ROW_WORTH = 1.75
"""A row's point, and its share of the three for a sweep: the best straight-line fit to 6, 1, -1 and -6."""


def _royalties(row: Row) -> Ints:
    """By state. They depend on no more than a row's category and top rank."""
    _, examples, kinds = np.unique(STRENGTH >> 16, return_index=True, return_inverse=True)
    return np.array([royalty(row, EXAMPLES[state]) for state in examples])[kinds]


def _by_row() -> Floats:
    parts = np.zeros((len(ROOM), len(SIZE), WIDTH), np.float32)
    parts[0, :, LEGAL] = 1
    tiers = np.searchsorted([0x1C, 0x1D, 0x1E, 0x1F], STRENGTH >> 16, side="right")
    parts[0, :, FANTASYLAND] = tiers[:, None] == np.arange(1, 5)
    for row, (name, marks) in enumerate(zip(ROW_SIZES, _MARKS, strict=True)):
        parts[row, :, ROYALTIES] = _royalties(name)
        passed = np.interp(STRENGTH / (1 << 16), marks, np.arange(len(marks)))
        start = ROWS.start + row * _STEPS
        parts[row, :, start : start + _STEPS] = np.clip(passed[:, None] - np.arange(_STEPS), 0, 1)
    return parts


BY_ROW = _by_row()
"""By (row, state, part). A legal board's outcome is the sum of its rows'."""


def outcomes_of(boards: Ints) -> Floats:
    """By (board, part), for finished boards."""
    total = BY_ROW[0].take(boards[0], axis=0) + BY_ROW[1].take(boards[1], axis=0) + BY_ROW[2].take(boards[2], axis=0)
    return np.asarray(total * in_order(boards)[:, None])


def total_of(worth: Floats, boards: Ints) -> Floats:
    """For finished boards, the sum of a `worth` by (row, state), or nothing for a foul."""
    return np.asarray(
        (worth[0].take(boards[0]) + worth[1].take(boards[1]) + worth[2].take(boards[2])) * in_order(boards)
    )


def prices_against(opponent: Floats, fantasyland: tuple[float, ...]) -> Floats:
    """What each part of an outcome wins from an opponent with that expected outcome, over what a foul would."""
    legal = np.clip(opponent[LEGAL], 0, 1)
    passed = np.minimum.accumulate(np.clip(opponent[ROWS].reshape(len(ROOM), _STEPS), 0, legal), axis=1)
    at_mark = -np.diff(passed, prepend=legal, append=0)
    prices = np.zeros(WIDTH, np.float32)
    prices[LEGAL] = SWEEP - ROW_WORTH * passed[:, 0].sum()
    prices[ROYALTIES], prices[FANTASYLAND] = 1, fantasyland
    prices[ROWS] = ROW_WORTH * (at_mark[:, :-1] + at_mark[:, 1:]).ravel()
    return prices
