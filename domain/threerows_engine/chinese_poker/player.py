"""Chinese Poker at each level."""

from random import Random

from threerows_domain.cards import Cards
from threerows_domain.games.chinese_poker.arranging import plain_setting
from threerows_domain.games.chinese_poker.model import ChinesePokerOptions, Setting
from threerows_domain.games.chinese_poker.naturals import best_natural
from threerows_domain.messages import Move, Seat
from threerows_domain.table.commands import Level
from threerows_domain.table.view import View
from threerows_engine.chinese_poker.book import book_for
from threerows_engine.chinese_poker.expected_value import ExpectedValue
from threerows_engine.chinese_poker.heuristic import obvious_settings
from threerows_engine.chinese_poker.moves import move_for
from threerows_engine.parts import Bots

MEDIUM_NOISE = 0.3
"""In rows won."""


def choose(view: View, seat: Seat, level: Level, random: Random) -> Move:
    assert view.play is not None
    return move_for(choose_setting(view.play.cards[seat], view.options, len(view.seats), level, random), view.hand)


BOTS = Bots(choose, warm_up=lambda: book_for(ChinesePokerOptions()))


def choose_setting(cards: Cards, options: ChinesePokerOptions, seats: int, level: Level, random: Random) -> Setting:
    if level == "strong":
        values = ExpectedValue(cards, options, seats).candidates()
        return max(values, key=values.__getitem__)
    if options.naturals != "none" and best_natural(cards):
        return Setting(declare=cards)
    if level == "easy":
        return plain_setting(cards, options)  # the beginner's mistake: all the best cards at the back
    rows_won = obvious_settings(cards, options)
    setting = max(rows_won, key=lambda setting: random.gauss(rows_won[setting], MEDIUM_NOISE))
    if options.surrender:
        return max(setting, Setting(surrender=True), key=ExpectedValue(cards, options, seats).value)
    return setting
