"""What the network is told about each row."""

import numpy as np

from threerows_domain.games.east_west.model import ROWS
from threerows_domain.hands import Ranking
from threerows_engine.arrays import Floats, Ints
from threerows_engine.east_west.odds import GRADES, flush_chances, grade_chances, grade_of, least
from threerows_engine.east_west.positions import FULL, live_cards, rank_counts, strengths, suit_if_suited

_MILESTONES = [
    *(least("pair", top) for top in (7, 10, 12, 14)),
    *(least("two_pair", top) for top in (8, 11, 13, 14)),
    *(least("three_of_a_kind", top) for top in (7, 9, 11, 13)),
    least("straight"),
    *(least(category, top) for category in ("flush", "full_house") for top in (7, 11)),
    least("four_of_a_kind"),
]
_REACHES = (np.array(_MILESTONES)[:, None] <= GRADES).astype(np.float32)
_BEATS = (GRADES[:, None] > GRADES).astype(np.float32)
_SIZES = np.arange(1, FULL + 1).reshape(-1, 1, 1, 1)


def features(positions: Ints, ranking: Ranking) -> Floats:
    """A (feature, row, position) array. Feature 0 is side 0's lead in the row if both hands were filled at random."""
    live, sizes = live_cards(positions), np.bitwise_count(positions)
    made = strengths(positions, ranking)
    grades, flushes = grade_of(made), flush_chances(positions)
    chances = grade_chances(positions, grades, flushes, ranking)
    above = chances @ _BEATS
    ours, theirs = chances.reshape(2, -1, len(GRADES))
    wins = np.einsum("hg,hg->h", above[: len(ours)], theirs).reshape(ROWS, -1)
    ties = np.einsum("hg,hg->h", ours, theirs).reshape(ROWS, -1)
    ahead = np.sign(made[0] - made[1]).astype(np.float32)
    # Within a grade the kickers decide, and those already there say more as the hands fill.
    lead = 2 * wins + ties - 1 + ties * ahead * (sizes[0] * sizes[1] / np.float32(FULL**2)) ** 2

    held, left = rank_counts(positions).astype(np.float32), rank_counts(live).astype(np.float32)
    wanted = held * (sizes < FULL)
    outs = wanted * left[:, None, None] / 4
    by_side = wanted.sum(axis=2, keepdims=True)
    suited_outs = np.bitwise_count(suit_if_suited(positions) & live) * (sizes < FULL)
    of_hands: list[Floats] = [
        2 * _REACHES @ chances.T,
        held / 2,
        sizes == _SIZES,
        np.sqrt(flushes) * 2,
        suited_outs * sizes / np.float32(16),
        grades / np.float32(32),
        2 * above[np.arange(len(above)), grades[::-1].ravel()],  # the chance of passing what the other hand has now
        outs.sum(axis=0),
        (outs * (by_side - wanted)).sum(axis=0) / 2,  # cards that this side's other rows want too
        (outs * wanted[:, ::-1]).sum(axis=0) / 2,
        ((held > 1) * outs).sum(axis=0),
    ]
    of_rows: list[Floats] = [np.arctanh(0.99 * lead), lead, ties, ahead, ahead * (grades[0] == grades[1])]
    rules = np.array([[ranking.ace_low_top is not None], [ranking.flush_beats_full_house]]).repeat(len(live), axis=1)
    of_table = np.vstack([left / 2 - 1, left.sum(axis=0) / 8 - 2, np.bitwise_count(live) % 2, rules])
    return np.concatenate(
        [
            *(each.reshape(-1, *lead.shape) for each in (*of_rows, *of_hands)),
            np.broadcast_to(of_table[:, None], (len(of_table), *lead.shape)),
        ],
        dtype=np.float32,
    )
