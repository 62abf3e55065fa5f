"""What a setting was worth in Chinese Poker."""

from threerows_domain.analysis import MoveAnalysis
from threerows_domain.games.chinese_poker.model import ChinesePokerPlay, HandSet
from threerows_domain.table.events import HandEnded, TableCreated
from threerows_engine.chinese_poker.expected_value import ExpectedValue
from threerows_engine.chinese_poker.moves import move_for
from threerows_engine.parts import rounded


def analyse_move(created: TableCreated, play: ChinesePokerPlay, event: HandSet, ended: HandEnded) -> MoveAnalysis:
    cards, played = ended.shown.cards[event.seat], ended.shown.settings[event.seat]
    if cards is None or played is None:
        raise ValueError(f"The hand's end does not show what seat {event.seat} did.")
    expected = ExpectedValue(cards, created.options, created.seats)
    values = {
        each: rounded(value) for each, value in ({played: expected.value(played)} | expected.candidates()).items()
    }
    best = max(values, key=values.__getitem__)
    return MoveAnalysis(event.seq, event.seat, values[played], move_for(best, ended.hand), values[best], exact=False)
