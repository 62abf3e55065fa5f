"""Chinese Poker at each level."""

from random import Random

from threerows_domain.cards import Cards
from threerows_domain.games.chinese_poker.arranging import plain_setting
from threerows_domain.games.chinese_poker.model import ChinesePokerOptions, Setting
from threerows_domain.games.chinese_poker.naturals import best_natural
from threerows_domain.table.commands import Level
from threerows_engine.chinese_poker.book import lean_for
from threerows_engine.chinese_poker.instinct import obvious_settings
from threerows_engine.chinese_poker.prospects import Prospects

MEDIUM_NOISE = 0.3
"""In rows won."""


def choose_setting(cards: Cards, options: ChinesePokerOptions, seats: int, level: Level, random: Random) -> Setting:
    if level == "strong":
        values = Prospects(cards, options, seats).candidates(lean_for(options))
        return max(values, key=values.__getitem__)
    if options.naturals != "none" and best_natural(cards):
        return Setting(declare=cards)
    if level == "easy":
        return plain_setting(cards, options)  # the beginner's mistake: all the best cards at the back
    rows_won = obvious_settings(cards, options)
    setting = max(rows_won, key=lambda setting: random.gauss(rows_won[setting], MEDIUM_NOISE))
    if options.surrender:
        return max(setting, Setting(surrender=True), key=Prospects(cards, options, seats).value)
    return setting
