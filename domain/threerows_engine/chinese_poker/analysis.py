"""What a setting is worth in Chinese Poker."""

from threerows_domain.analysis import MoveAnalysis
from threerows_domain.games.chinese_poker.model import ChinesePokerPlay, HandSet
from threerows_domain.spot import Spot
from threerows_domain.table.events import HandEnded, TableCreated
from threerows_engine.chinese_poker.expected_value import ExpectedValue
from threerows_engine.chinese_poker.moves import move_for, setting_for
from threerows_engine.grading import judged
from threerows_engine.parts import BEST_FEW, Value


def values(spot: Spot) -> list[Value]:
    cards = spot.play.cards[spot.seat]
    expected = ExpectedValue(cards, spot.options, spot.seats)
    found = [Value(move_for(setting), points) for setting, points in expected.best(BEST_FEW).items()]
    return found + [Value(move, expected.value(setting_for(move, cards))) for move in spot.moves]


def analyse_move(created: TableCreated, play: ChinesePokerPlay, event: HandSet, ended: HandEnded) -> MoveAnalysis:
    cards, played = ended.shown.cards[event.seat], ended.shown.settings[event.seat]
    if cards is None or played is None:
        raise ValueError(f"The hand's end does not show what seat {event.seat} did.")
    spot = Spot(created.game, created.options, ended.shown, event.seat, created.seats, (move_for(played),))
    return judged(spot, event.seq, ended.hand, cards)
