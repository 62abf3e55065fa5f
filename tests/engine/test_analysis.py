"""What an analysis says of an ended hand."""

import pytest

from benchmarks.arena.rivals import at_random, back_first, stand_in
from threerows_domain.analysis import MoveAnalysis
from threerows_domain.games.chinese_poker.model import Arrange, Surrender
from threerows_domain.games.east_west.model import CardPlaced, Place
from threerows_domain.table.commands import Resign
from threerows_engine.analysis import analyse, luck_and_skill
from threerows_engine.duel import Hand


def analysed(hand, progress=None):
    return analyse(hand.events[0], [hand.table.game.redact(event, None) for event in hand.events[1:]], progress)


@pytest.fixture(scope="module")
def east_west():
    hand, reports = Hand("east-west", 1), []
    hand.play([stand_in, at_random])
    return hand, analysed(hand, lambda *report: reports.append(report)), reports


def test_every_placement_is_valued_beside_the_best(east_west):
    hand, moves, reports = east_west
    placements = [event for event in hand.events if isinstance(event, CardPlaced)]
    assert reports == [(done, 24) for done in range(1, 25)]
    for move, event in zip(moves, placements, strict=True):
        assert (move.seq, move.seat, move.best.card) == (event.seq, event.seat, event.card)
        assert -1 <= move.value <= move.best_value <= 1
        assert (move.best.row == event.row) == (move.value == move.best_value)


def test_only_the_ending_is_exact_and_it_ends_at_the_result(east_west):
    hand, moves, _ = east_west
    assert all(move.exact for move in moves[-8:])
    assert not any(move.exact for move in moves[:14])
    assert moves[-1].value == hand.table.scores[moves[-1].seat]


def test_random_play_gives_up_more_than_sensible_play(east_west):
    hand, moves, _ = east_west
    west, east = luck_and_skill(moves)
    assert east.given_up > west.given_up
    assert (west.luck + west.skill, east.luck + east.skill) == pytest.approx(hand.table.scores)


def test_luck_is_what_the_choices_do_not_explain():
    best = Place(card="Ah", row=0)
    moves = [MoveAnalysis(1, 0, -0.25, best, 0.25, False), MoveAnalysis(2, 1, -1.0, best, -0.875, True)]
    assert luck_and_skill(moves) == ((1.375, -0.375, 0.5), (-1.375, 0.375, 0.125))
    assert luck_and_skill([]) == ((0, 0, 0), (0, 0, 0))


@pytest.mark.parametrize("game", ["east-west", "chinese-poker"])
@pytest.mark.parametrize("made", [0, 1])
def test_a_hand_cut_short_is_analysed_as_far_as_it_went(game, made):
    hand = Hand(game, 1)
    for _ in range(made):
        hand.step([stand_in] * 2)
    hand.send(0, Resign())
    assert len(analysed(hand)) == made
    assert analysed(hand) == analysed(hand)


def test_a_hand_in_play_is_refused():
    with pytest.raises(ValueError, match="one ended hand"):
        analysed(Hand("chinese-poker", 1))


def test_the_best_setting_when_played_gives_up_nothing():
    first = Hand("chinese-poker", 1, 4)
    first.play([back_first] * 4)
    advice = analysed(first)
    assert sum(move.best_value - move.value for move in advice) > 1
    assert not any(move.exact for move in advice)
    second = Hand("chinese-poker", 1, 4)
    for move in advice:
        second.send(move.seat, move.best)
    assert [(move.value, move.best) for move in analysed(second)] == [(move.best_value, move.best) for move in advice]


def test_fouls_and_surrenders_are_valued_too():
    hand = Hand("chinese-poker", 1, fouls="penalize", surrender=100)
    plain = hand.turn().legal[0]
    hand.send(0, Arrange(front=plain.front, middle=plain.back, back=plain.middle))
    hand.send(1, Surrender())
    foul, surrender = analysed(hand)
    assert (foul.value, surrender.value) == (-3, -100)
    assert isinstance(surrender.best, Arrange)
