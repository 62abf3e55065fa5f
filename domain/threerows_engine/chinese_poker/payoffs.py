"""The showdown between many arrangements and many others, at once."""

import numpy as np

from threerows_domain.games.chinese_poker.model import ChinesePokerOptions
from threerows_engine.arrays import Ints
from threerows_engine.chinese_poker.arrangements import scale_for


def payoffs(ours: Ints, theirs: Ints, options: ChinesePokerOptions) -> tuple[Ints, Ints]:
    """For strengths by (row, hand), two (ours, theirs) grids: our points before any home run, and our lead in rows."""
    lead = np.zeros((ours.shape[1], theirs.shape[1]), np.int8)
    royalties = np.zeros_like(lead)
    theirs = np.ascontiguousarray(theirs)  # the comparisons are many times slower otherwise
    for our_row, their_row, prices in zip(ours, theirs, scale_for(options).royalties, strict=True):
        won, lost = (our_row[:, None] > their_row).view(np.int8), (our_row[:, None] < their_row).view(np.int8)
        lead += won - lost
        if options.royalties == "casino":
            royalties += won * prices[our_row][:, None] - lost * prices[their_row]
    points = lead + royalties
    if options.scoring == "2-4":
        points += np.sign(lead)
    elif options.scoring == "1-6":
        points += lead * (np.abs(lead) == 3)
    return points, lead


def row_worth(theirs: Ints, weights: Ints, options: ChinesePokerOptions) -> Ints:
    """By (row, strength): the points, with royalties but no bonus, from all of `theirs`, each met `weights` times."""
    stakes = 1 + scale_for(options).royalties * (options.royalties == "casino")
    met = np.stack([np.bincount(row, weights, stakes.shape[1]) for row in theirs]).astype(np.int32)
    weaker = met.cumsum(axis=1) - met
    owed = (met * stakes).cumsum(axis=1)
    return np.asarray(weaker * stakes - (owed[:, -1:] - owed), np.int32)
