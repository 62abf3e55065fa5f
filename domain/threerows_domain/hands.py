"""The hand evaluator, for three cards and for five."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import Literal, NamedTuple, get_args

from msgspec import Struct

from threerows_domain.cards import ACE, FULL_DECK, SUITS, Card, Cards, rank_of

Category = Literal[
    "high_card",
    "pair",
    "two_pair",
    "three_of_a_kind",
    "straight",
    "flush",
    "full_house",
    "four_of_a_kind",
    "straight_flush",
    "royal_flush",
]
CATEGORIES: tuple[Category, ...] = get_args(Category)


class Rank(Struct, frozen=True, gc=False):
    """What a hand is. A greater `strength` is stronger, across hand sizes too."""

    category: Category
    label: str
    strength: int


class RankedRow(Struct, frozen=True, gc=False):
    """A row as a showdown shows it."""

    cards: Cards
    category: Category
    label: str


class Ranking(NamedTuple):
    """The points on which house rules rank hands differently."""

    ace_low_top: int | None = 5
    """The top card of the straight in which the ace plays low, if there is one."""
    ace_low_second: bool = False
    """That straight ranks just under the ace-high one, not lowest."""
    flush_beats_full_house: bool = False


STANDARD = Ranking()

# A hand's key is the sum of its cards' keys: a base-5 count of each rank, and above it a base-8 count of each suit.
_SUIT_SHIFT = 32
_RANK_MASK = (1 << _SUIT_SHIFT) - 1
_KEYS: dict[Card, int] = {
    card: 5 ** (rank_of(card) - 2) + (8 ** SUITS.index(card[1]) << _SUIT_SHIFT) for card in FULL_DECK
}
_FLUSHES = frozenset(5 * 8**suit for suit in range(len(SUITS)))

_BY_SHAPE: dict[tuple[int, ...], Category] = {
    (4,): "four_of_a_kind",
    (3, 2): "full_house",
    (3,): "three_of_a_kind",
    (2, 2): "two_pair",
    (2,): "pair",
    (): "high_card",
}
_NAMES = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king", "ace"]
_LABELS: dict[Category, str] = {
    "high_card": "{top} high",
    "pair": "pair of {tops}",
    "two_pair": "two pair, {tops} and {seconds}",
    "three_of_a_kind": "three {tops}",
    "straight": "{top}-high straight",
    "flush": "{top}-high flush",
    "full_house": "{tops} full of {seconds}",
    "four_of_a_kind": "four {tops}",
    "straight_flush": "{top}-high straight flush",
    "royal_flush": "royal flush",
}


def rank(cards: Sequence[Card], ranking: Ranking = STANDARD) -> Rank:
    """Judge three or five different cards.

    >>> rank(["7h", "7c", "7s", "9s", "9c"]).label
    'Sevens full of nines'
    """
    key = sum(map(_KEYS.__getitem__, cards))
    return _judge(key & _RANK_MASK, key >> _SUIT_SHIFT in _FLUSHES, ranking)


def fives_by_strength(cards: Cards, ranking: Ranking) -> list[Cards]:
    """Every five of `cards`, strongest first."""
    keys = map(sum, combinations([_KEYS[card] for card in cards], 5))
    strengths = [_judge(key & _RANK_MASK, key >> _SUIT_SHIFT in _FLUSHES, ranking).strength for key in keys]
    fives: list[Cards] = list(combinations(cards, 5))
    return [fives[place] for place in sorted(range(len(fives)), key=strengths.__getitem__, reverse=True)]


def ranked_row(cards: Cards, judged: Rank) -> RankedRow:
    return RankedRow(cards, judged.category, judged.label)


def stronger(seats: tuple[int, int], first: Rank, second: Rank) -> int | None:
    """Which of two seats has the stronger hand; `None` if they tie."""
    return None if first.strength == second.strength else seats[first.strength < second.strength]


@cache  # at most 7,917 kinds of hand for each ranking
def _judge(rank_counts: int, suited: bool, ranking: Ranking) -> Rank:
    counts = +Counter({rank: rank_counts // 5 ** (rank - 2) % 5 for rank in range(ACE, 1, -1)})
    ranks = [rank for rank, _ in counts.most_common()]
    category = _BY_SHAPE[tuple(count for _, count in counts.most_common() if count > 1)]
    deciding = ranks
    if top := _straight_top(ranks, ranking):
        category = "straight" if not suited else "royal_flush" if top == ACE else "straight_flush"
        promoted = ranking.ace_low_second and top != ranks[0]
        ranks, deciding = [top], [ACE - 1, 1] if promoted else [top]
    elif suited:
        category = "flush"
    return Rank(category, _label(category, ranks), _strength(category, deciding, ranking))


def _straight_top(ranks: list[int], ranking: Ranking) -> int | None:
    if len(ranks) < 5:
        return None
    if ranks[0] - ranks[4] == 4:
        return ranks[0]
    if ranks[0] == ACE and ranks[1] == ranking.ace_low_top and ranks[1] - ranks[4] == 3:
        return ranks[1]
    return None


def _strength(category: Category, deciding: list[int], ranking: Ranking) -> int:
    """The category, then one hex digit for each deciding rank. A missing card is 0, lower than any."""
    if ranking.flush_beats_full_house and category in ("flush", "full_house"):
        category = "flush" if category == "full_house" else "full_house"
    return CATEGORIES.index(category) << 20 | sum(rank << 4 * (4 - place) for place, rank in enumerate(deciding))


def _label(category: Category, ranks: list[int]) -> str:
    names = [_NAMES[rank - 2] for rank in ranks]
    plurals = ["sixes" if name == "six" else name + "s" for name in names]
    return _LABELS[category].format(top=names[0], tops=plurals[0], seconds=plurals[:2][-1]).capitalize()
