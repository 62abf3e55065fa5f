"""Looking a draw or two ahead, which averages out much of the network's error."""

import numpy as np

from threerows_domain.hands import Ranking
from threerows_engine.arrays import Floats, Ints
from threerows_engine.east_west.network import judge
from threerows_engine.east_west.positions import CARD_BITS, kinds_of_draw, placements


def look_ahead(positions: Ints, draws: int, ranking: Ranking) -> Floats:
    """Side 0's expected points over every way that the next `draws` can fall, each put where the network likes best."""
    if draws == 0:
        return judge(positions, ranking)
    kinds = kinds_of_draw(positions)
    parents, cards = np.nonzero(kinds)
    values = best_after(positions.take(parents, axis=2), CARD_BITS[cards], ranking, draws - 1)
    return np.asarray(-np.bincount(parents, values * kinds[parents, cards]) / kinds.sum(axis=1))


def best_after(positions: Ints, drawn: Ints, ranking: Ranking, draws: int = 0) -> Floats:
    """Side 1's expected points once it has put each `drawn` card where the network likes best."""
    placed, is_open = placements(positions, drawn)
    replies = np.full(is_open.shape, -np.inf)
    replies[is_open] = judge(placed, ranking)
    if not draws:
        return np.asarray(replies.max(axis=1))
    best = (is_open.cumsum() - 1).reshape(is_open.shape)[np.arange(len(replies)), replies.argmax(axis=1)]
    return look_ahead(placed.take(best, axis=2), draws, ranking)
