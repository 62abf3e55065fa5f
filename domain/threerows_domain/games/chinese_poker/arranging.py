"""Which arrangements foul, and one that does not."""

from functools import lru_cache

from threerows_domain.cards import Cards
from threerows_domain.games.chinese_poker.model import ChinesePokerOptions, Setting
from threerows_domain.games.rows import splits
from threerows_domain.hands import Ranking, rank


def ranking_for(options: ChinesePokerOptions) -> Ranking:
    return Ranking(ace_low_second=options.wheel == "second")


def foul_in(setting: Setting, options: ChinesePokerOptions) -> str | None:
    """Why an arrangement is a foul, or `None` if it is not."""
    front, middle, back = (rank(row, ranking_for(options)) for row in setting.rows)
    if back.strength < middle.strength or (back.strength == middle.strength and not options.equal_rows):
        return f"The back ({back.label.lower()}) must be stronger than the middle ({middle.label.lower()})."
    if middle.strength <= front.strength:
        return f"The middle ({middle.label.lower()}) must be stronger than the front ({front.label.lower()})."
    return None


@lru_cache(maxsize=4096)  # every view of a seat that has yet to act asks again
def plain_setting(cards: Cards, options: ChinesePokerOptions) -> Setting:
    """The best five cards at the back and the best of the rest in the middle, stepping down if that fouls."""
    settings = (Setting(*rows) for rows in splits(cards, ranking_for(options)))
    return next(setting for setting in settings if foul_in(setting, options) is None)
