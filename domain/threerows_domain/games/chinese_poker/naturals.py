"""Naturals: thirteen cards that win without being arranged."""

from collections import Counter
from itertools import combinations_with_replacement

from threerows_domain.cards import ACE, Cards, rank_of
from threerows_domain.games.chinese_poker.model import HAND_SIZE, Natural

PRICES: dict[Natural, int] = {"six_pairs": 3, "three_straights": 3, "three_flushes": 3, "dragon": 13}
"""What each opponent pays, from the lowest kind to the highest."""

# A suit may fill more than one row.
_FLUSH_SPLITS = ([3, 5, 5], [5, 8], [3, 10], [13])


def _runs(length: int) -> list[list[int]]:
    return [[ACE if rank == 1 else rank for rank in range(low, low + length)] for low in range(1, ACE - length + 2)]


_THREE_STRAIGHTS = frozenset(
    tuple(sorted(front + middle + back))
    for front in _runs(3)
    for middle, back in combinations_with_replacement(_runs(5), 2)
)


def best_natural(cards: Cards) -> Natural | None:
    ranks = Counter(map(rank_of, cards))
    if len(ranks) == HAND_SIZE:
        return "dragon"
    if sorted(Counter(card[1] for card in cards).values()) in _FLUSH_SPLITS:
        return "three_flushes"
    if tuple(sorted(ranks.elements())) in _THREE_STRAIGHTS:
        return "three_straights"
    if sum(count // 2 for count in ranks.values()) == 6:
        return "six_pairs"
    return None
