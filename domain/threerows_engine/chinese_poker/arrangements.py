"""All the ways to set thirteen cards, as arrays. A card is its place in `FULL_DECK`.

Of the 72,072 arrangements, half are another with the middle and back swapped. So they are listed as 36,036 splits
into a front and two fives, and the stronger five goes to the back.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, combinations_with_replacement

import numpy as np

from threerows_domain.cards import FULL_DECK, RANKS, Card, Cards
from threerows_domain.games.chinese_poker.arranging import ranking_for
from threerows_domain.games.chinese_poker.model import HAND_SIZE, ChinesePokerOptions, Setting
from threerows_domain.games.chinese_poker.scoring import ROYALTIES
from threerows_domain.games.rows import ROW_SIZES
from threerows_domain.hands import Ranking, rank
from threerows_engine.arrays import Ints

FOUL = 0
"""The strength of each row of a fouled hand: below any other, and with no royalty."""

_CARD_KEYS = 5 ** (np.arange(len(FULL_DECK), dtype=np.int64) // 4)
_FLUSH_KEY = 5 ** len(RANKS)

_THREES = np.array(list(combinations(range(HAND_SIZE), 3)))
_FIVES = np.array(list(combinations(range(HAND_SIZE), 5)))


def _splits() -> Ints:
    threes, fives = ((1 << places).sum(axis=1) for places in (_THREES, _FIVES))
    place_of = np.zeros(1 << HAND_SIZE, np.intp)
    place_of[threes], place_of[fives] = np.arange(len(threes)), np.arange(len(fives))
    one, other = np.nonzero(np.triu(fives[:, None] & fives == 0))
    return np.stack([place_of[(1 << HAND_SIZE) - 1 - fives[one] - fives[other]], one, other])


SPLITS = _splits()
"""By column: a place in `_THREES` and two in `_FIVES`."""


class Scale:
    """The rules' ranking of threes and fives, squeezed into 16 bits without changing its order."""

    def __init__(self, ranking: Ranking) -> None:
        judged = {}
        for size in (3, 5):
            for ranks in combinations_with_replacement(range(len(RANKS)), size):
                key = sum(5**each for each in ranks)
                if len(set(ranks)) > 1 or size == 3:
                    judged[key] = rank([FULL_DECK[4 * each + place % 4] for place, each in enumerate(ranks)], ranking)
                if len(set(ranks)) == 5:
                    judged[key + _FLUSH_KEY] = rank([FULL_DECK[4 * each] for each in ranks], ranking)
        self._keys = np.array(sorted(judged))
        hands = [judged[key] for key in self._keys.tolist()]
        self._strengths = (np.unique([hand.strength for hand in hands], return_inverse=True)[1] + 1).astype(np.int16)
        self.royalties = np.zeros((len(ROW_SIZES), self._strengths.max() + 1), np.int8)
        for row, name in enumerate(ROW_SIZES):
            self.royalties[row, self._strengths] = [ROYALTIES[name].get(hand.category, 0) for hand in hands]

    def strengths(self, rows: Ints) -> Ints:
        """Of rows whose cards lie along the first axis."""
        keys = _CARD_KEYS[rows].sum(axis=0)
        if len(rows) == 5:
            keys += _FLUSH_KEY * ((rows & 3) == (rows[0] & 3)).all(axis=0)
        return np.asarray(self._strengths[np.searchsorted(self._keys, keys)])


_scale = cache(Scale)


def scale_for(options: ChinesePokerOptions) -> Scale:
    return _scale(ranking_for(options))


def numbered(cards: Sequence[Card]) -> Ints:
    """In ascending order, so that nothing depends on the order of the deal."""
    return np.sort([FULL_DECK.index(card) for card in cards])


def contenders(
    hand: Ints, options: ChinesePokerOptions, worth: Ints | None = None, slack: int = 0
) -> tuple[Ints, Ints]:
    """The splits worth weighing, and their strengths by (row, split).

    That leaves out fouls, and any split that another matches or beats in all three rows: no house rule favours it.
    Given a `worth` by (row, strength), it also leaves out those worth more than `slack` below the best.
    """
    splits, rows = sound_splits(hand, options)
    if worth is not None:
        totals = worth[0].take(rows[0]) + worth[1].take(rows[1]) + worth[2].take(rows[2])
        close = np.flatnonzero(totals >= totals.max() - slack)
        splits, rows = splits.take(close), rows.take(close, axis=1)
    kept = unbeaten(rows)
    return splits.take(kept), rows.take(kept, axis=1)


def sound_splits(hand: Ints, options: ChinesePokerOptions) -> tuple[Ints, Ints]:
    """Every split that is no foul, and their strengths by (row, split)."""
    scale = scale_for(options)
    threes, fives = scale.strengths(hand[_THREES.T]), scale.strengths(hand[_FIVES.T])
    front, one, other = threes.take(SPLITS[0]), fives.take(SPLITS[1]), fives.take(SPLITS[2])
    middle, back = np.minimum(one, other), np.maximum(one, other)
    splits = np.flatnonzero((middle > front) & ((back > middle) | options.equal_rows))
    return splits, np.stack([front, middle, back]).take(splits, axis=1)


def unbeaten(rows: Ints) -> list[int]:
    """The places of those strengths that no other matches or beats in all three rows."""
    places, kept = np.arange(rows.shape[1]), []
    while len(places):
        best = rows.sum(axis=0, dtype=np.int16).argmax()  # nothing can beat the highest total in every row
        kept.append(int(places[best]))
        left = np.flatnonzero((rows > rows[:, best, None]).any(axis=0))
        places, rows = places.take(left), rows.take(left, axis=1)
    return kept


def accepted_arrangements(hand: Ints, options: ChinesePokerOptions) -> Ints:
    """By (card, arrangement): the row that each card is in, in every arrangement that a table would take."""
    front, middle, back = np.hstack([SPLITS, SPLITS[[0, 2, 1]]])
    if options.fouls == "reject":
        threes, fives = (scale_for(options).strengths(hand[places.T]) for places in (_THREES, _FIVES))
        legal = (fives[middle] > threes[front]) & (fives[back] + options.equal_rows > fives[middle])
        middle, back = middle[legal], back[legal]
    holds = (np.arange(HAND_SIZE)[:, None, None] == _FIVES).any(axis=2).astype(np.int8)
    return np.asarray(holds.take(middle, axis=1) + 2 * holds.take(back, axis=1))


def split_strengths(hands: Ints, splits: Ints, options: ChinesePokerOptions) -> Ints:
    """By (row, hand), for a (hand, card) grid and one split of each hand."""
    front, one, other = (
        scale_for(options).strengths(np.take_along_axis(hands, places[split], axis=1).T)
        for places, split in zip((_THREES, _FIVES, _FIVES), SPLITS[:, splits], strict=True)
    )
    return np.stack([front, np.minimum(one, other), np.maximum(one, other)])


def setting_of(hand: Ints, split: int, options: ChinesePokerOptions) -> Setting:
    front, one, other = SPLITS[:, split]
    fives = [_spelled(hand[_FIVES[five]]) for five in (one, other)]
    middle, back = sorted(fives, key=lambda five: rank(five, ranking_for(options)).strength)
    return Setting(_spelled(hand[_THREES[front]]), middle, back)


def _spelled(row: Ints) -> Cards:
    return tuple(FULL_DECK[card] for card in row[::-1])
