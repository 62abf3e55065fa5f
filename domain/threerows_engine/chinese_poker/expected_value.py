"""What each way of playing thirteen cards can expect to score, knowing only those cards and the house rules."""

from heapq import nlargest
from operator import itemgetter

import numpy as np

from threerows_domain.cards import Cards
from threerows_domain.games.chinese_poker.arranging import foul_in
from threerows_domain.games.chinese_poker.model import ChinesePokerOptions, Setting
from threerows_domain.games.chinese_poker.naturals import PRICES, best_natural
from threerows_engine.arrays import Floats, Ints
from threerows_engine.chinese_poker.arrangements import (
    FOUL,
    contenders,
    numbered,
    scale_for,
    setting_of,
    sound_splits,
    unbeaten,
)
from threerows_engine.chinese_poker.book import NATURALS, Book, book_for, possible
from threerows_engine.chinese_poker.payoffs import payoffs, row_worth

_PRICES = np.array([0, *PRICES.values()])


class ExpectedValue:
    """Expected points from all the other seats together, each holding one of the book's hands."""

    def __init__(self, cards: Cards, options: ChinesePokerOptions, seats: int, book: Book | None = None) -> None:
        book = book or book_for(options)
        self._cards, self._hand, self._options, self._opponents = cards, numbered(cards), options, seats - 1
        hands, ways = possible(book.cards, self._hand)
        chances, naturals = ways / ways.sum(), book.naturals[hands]
        stays = (naturals == 0) & ~book.surrenders[hands]
        self._declares = np.bincount(naturals, chances, len(_PRICES))
        self._surrenders = float(chances @ book.surrenders[hands])
        self._ways, self._chances = ways * stays, chances * stays
        self._strengths, self._sweeps = book.strengths.take(hands, axis=1), book.sweeps[hands]

    def candidates(self) -> dict[Setting, float]:
        """Every setting that could be the best, with its value."""
        # With no bonus the rows simply add up, which finds the best split without playing out the others.
        adds_up = self._options.scoring == "per-row" and not self._options.home_run
        worth = row_worth(self._strengths, self._ways, self._options) if adds_up else None
        splits, strengths = contenders(self._hand, self._options, worth)
        settings = (setting_of(self._hand, split, self._options) for split in splits)
        return dict(zip(settings, self._arranged(strengths).tolist(), strict=True)) | self._unarranged()

    def best(self, count: int) -> dict[Setting, float]:
        """So many of the best settings, of which no two have rows of just the same strengths."""
        splits, rows = sound_splits(self._hand, self._options)
        _, distinct = np.unique(np.array([1 << 32, 1 << 16, 1]) @ rows, return_index=True)
        splits, rows, values = splits[distinct], rows[:, distinct], self._unarranged()
        while len(splits):
            # Each round takes the splits that none of the rest beats, so no later round has a better one.
            kept = unbeaten(rows)
            settings = (setting_of(self._hand, split, self._options) for split in splits[kept])
            found = dict(zip(settings, self._arranged(rows[:, kept]).tolist(), strict=True))
            values = dict(nlargest(count, (values | found).items(), key=itemgetter(1)))
            if values.keys().isdisjoint(found):
                break
            splits, rows = np.delete(splits, kept), np.delete(rows, kept, axis=1)
        return values

    def value(self, setting: Setting) -> float:
        """Of any setting that a table would accept, a foul included."""
        if setting.surrender:
            return self._surrendered()
        if setting.declare:
            return self._declared()
        rows = [scale_for(self._options).strengths(numbered(row)[:, None]) for row in setting.rows]
        return float(self._arranged(np.full((3, 1), FOUL) if foul_in(setting, self._options) else np.stack(rows))[0])

    def _unarranged(self) -> dict[Setting, float]:
        values = {Setting(surrender=True): self._surrendered()} if self._options.surrender else {}
        if self._options.naturals != "none" and best_natural(self._cards):
            values[Setting(declare=self._cards)] = self._declared()
        return values

    def _arranged(self, strengths: Ints) -> Floats:
        points, lead = payoffs(strengths, self._strengths, self._options)
        values = points @ self._chances
        if self._options.home_run and self._opponents == 3:
            # A sweep counts twice if its winner also sweeps the other two, who are taken to be independent.
            values += (points * (lead == 3)) @ self._chances * ((lead == 3) @ self._chances) ** 2
            values += (points * (lead == -3)) @ (self._chances * self._sweeps**2)
        others = self._options.surrender * self._surrenders - self._declares @ _PRICES
        return np.asarray(self._opponents * (values + others))

    def _surrendered(self) -> float:
        return self._opponents * float(-self._options.surrender * self._chances.sum() - self._declares @ _PRICES)

    def _declared(self) -> float:
        ours = NATURALS.index(best_natural(self._cards))
        collected = _PRICES[ours] * self._declares[:ours].sum()
        return self._opponents * float(collected - self._declares[ours + 1 :] @ _PRICES[ours + 1 :])
