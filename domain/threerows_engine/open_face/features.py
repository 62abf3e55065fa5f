"""What the network is told of an unfinished board: what each row holds, and how many live cards would improve it."""

import numpy as np

from threerows_domain.cards import RANKS
from threerows_engine.arrays import Flags, Floats, Ints
from threerows_engine.open_face.boards import CARD_BITS
from threerows_engine.open_face.outcomes import BY_ROW, FANTASYLAND, LEGAL, ROWS, ROYALTIES
from threerows_engine.open_face.rows import MIXED, RANK_COUNTS, ROOM, SIZE, STRENGTH, SUIT

_RANK_BITS = CARD_BITS.reshape(len(RANKS), -1).sum(axis=1)
_SUIT_BITS = np.append(CARD_BITS.reshape(len(RANKS), -1).sum(axis=0), 0)
_RUNS = np.array([np.isin(np.arange(len(RANKS)), np.arange(low, low + 5) % len(RANKS)) for low in range(-1, 9)])

_CATEGORY, _TOP, _SECOND = STRENGTH >> 20, STRENGTH >> 16 & 15, STRENGTH >> 12 & 15
_OPEN_RUNS = (RANK_COUNTS > 0).astype(np.uint8) @ _RUNS.T == SIZE[:, None]
"""By (state, straight): whether the row could become it."""


def _of_ranks(ranks: Flags) -> Ints:
    return np.asarray(ranks @ _RANK_BITS)


_FROM_TOP = _of_ranks(np.arange(2, len(RANKS) + 2) >= np.where(_CATEGORY > 0, _TOP, 0)[:, None])
"""By state: the cards that rank at least with its pair or better."""


def _holdings(row: int) -> Floats:
    """By (state, feature)."""
    free = ROOM[row] - SIZE.astype(int)
    columns = [*RANK_COUNTS.T * 0.7, *(free > more for more in range(ROOM[row]))]
    columns += [_TOP / 14 * (_CATEGORY == 0), BY_ROW[row, :, ROYALTIES] / 8]
    columns += [(_TOP - 1) / 7 * (category == _CATEGORY) for category in (1, 3)]
    if row == 0:
        columns += [mark <= STRENGTH >> 16 for mark in (0x12, 0x1C, 0x1D, 0x1E, 0x1F)]
    else:
        columns += [category <= _CATEGORY for category in range(1, 8)]
        columns += [(_TOP - 1) / 7 * (_CATEGORY == 2), (_TOP - 1) / 7 * (_CATEGORY > 3), _SECOND / 14]
        columns += [(SUIT != MIXED) & (size == SIZE) for size in (2, 3, 4)]
        columns += [_OPEN_RUNS.sum(axis=1) / 3 * (size == SIZE) for size in (2, 3, 4)]
    return np.stack(columns, axis=1).astype(np.float32)


def _outs(row: int) -> Ints:
    """By (state, kind of improvement): the cards that bring it nearer. The first kind is pairing a single card."""
    pairs, trips, quads = (_of_ranks(np.equal(RANK_COUNTS, count)) for count in (1, 2, 3))
    if row == 0:
        columns = [pairs, trips, *(pairs & bits for bits in _RANK_BITS[-3:])]
    else:
        flush, straight = _SUIT_BITS[SUIT], _of_ranks((_OPEN_RUNS @ _RUNS) & (RANK_COUNTS == 0))
        columns = [pairs, trips, quads, pairs * (_CATEGORY > 0), trips * (_CATEGORY == 2)]
        columns += [flush * (SIZE < 3), flush * (SIZE == 3), flush * (SIZE == 4)]
        columns += [straight * (SIZE == 3), straight * (SIZE == 4), (straight & flush) * (SIZE > 2)]
    return np.asarray(np.stack(columns, axis=1) * (ROOM[row] > SIZE)[:, None])


_HOLDINGS = [_holdings(row) for row in range(len(ROOM))]
_OUTS = [_outs(row) for row in range(len(ROOM))]


def _aims(prices: Floats) -> Floats:
    """What is worth playing for, from each opponent: no foul, Fantasyland, and a weak, fair or strong row."""
    each = prices / prices[ROYALTIES]
    return np.hstack([each[LEGAL] / 6, each[FANTASYLAND] / 16, each[ROWS].reshape(-1, 3).sum(axis=1) / 2])


def features(boards: Ints, live: Ints, prices: Floats, discarded: int = 0) -> Floats:
    """By (board, feature). Each board has its set of `live` cards, and all are played for the most at `prices`.

    So many more cards were `discarded`. Which is not said, and they are taken to have been of no use.
    """
    outs = [table.take(states, axis=0) for table, states in zip(_OUTS, boards, strict=True)]
    strengths, sizes, from_top = STRENGTH.take(boards), SIZE.take(boards), _FROM_TOP.take(boards)
    rescues, flags = [], []
    for upper, lower in ((0, 1), (1, 2)):
        behind, has_room = strengths[lower] < strengths[upper], sizes[lower] < ROOM[lower]
        alike = strengths[lower] >> 20 == strengths[upper] >> 20
        flags += [behind, behind & ~has_room, behind & alike, alike, behind & (sizes[lower] == ROOM[lower] - 1)]
        rescues += [
            outs[lower][:, 0] & from_top[upper],
            from_top[upper] * (behind & has_room),
            outs[upper][:, 0] & from_top[lower],
            (outs[lower][:, 0] | outs[lower][:, 1]) * behind,
        ]
    wanted = np.concatenate([*outs, np.stack(rescues, axis=1), np.tile(_RANK_BITS, (len(live), 1))], axis=1)
    left, placed = np.bitwise_count(live) - discarded, sizes.sum(axis=0, dtype=np.uint8)
    chances = np.bitwise_count(wanted & live[:, None]) * (np.float32(7) / left)[:, None]
    flags += [placed > size for size in (5, 7, 9, 11)]
    aims = np.tile(_aims(prices).astype(np.float32), (len(live), 1))
    holdings = (table.take(states, axis=0) for table, states in zip(_HOLDINGS, boards, strict=True))
    return np.hstack([*holdings, chances, np.stack(flags, axis=1), (left / np.float32(40))[:, None], aims])
