"""From a setting to the command that makes it, and back."""

from threerows_domain.cards import Cards
from threerows_domain.games.chinese_poker.model import Arrange, Declare, Setting, Surrender
from threerows_domain.messages import Move


def move_for(setting: Setting, hand: int | None = None) -> Move:
    if setting.surrender:
        return Surrender(hand=hand)
    if setting.declare:
        return Declare(hand=hand)
    return Arrange(hand=hand, front=setting.front, middle=setting.middle, back=setting.back)


def setting_for(move: Move, cards: Cards) -> Setting:
    if isinstance(move, Arrange):
        return Setting(move.front, move.middle, move.back)
    return Setting(surrender=True) if isinstance(move, Surrender) else Setting(declare=cards)
