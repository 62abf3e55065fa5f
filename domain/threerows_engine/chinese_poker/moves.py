"""From a setting to the command that makes it."""

from threerows_domain.games.chinese_poker.model import Arrange, Declare, Setting, Surrender
from threerows_domain.messages import Move


def move_for(setting: Setting, hand: int) -> Move:
    if setting.surrender:
        return Surrender(hand=hand)
    if setting.declare:
        return Declare(hand=hand)
    return Arrange(hand=hand, front=setting.front, middle=setting.middle, back=setting.back)
