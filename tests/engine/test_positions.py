"""Ranking the moves of any position, and refusing one that no table could reach."""

from heapq import nlargest
from itertools import combinations, islice
from random import Random

import numpy as np
import pytest
from msgspec import to_builtins
from msgspec.structs import replace

from benchmarks.arena.rivals import at_random, stand_in
from tests.engine.open_face_tables import board, holding, in_fantasyland
from threerows_domain.analysis import identity
from threerows_domain.cards import FULL_DECK
from threerows_domain.games import GAMES
from threerows_domain.games.chinese_poker.model import ChinesePokerOptions
from threerows_domain.games.open_face.boards import fouls, royalties
from threerows_domain.games.open_face.model import Board, PineappleOptions
from threerows_domain.refusal import Refusal
from threerows_domain.spot import read_spot
from threerows_domain.table.events import HandEnded
from threerows_engine.analysis import analyse
from threerows_engine.bots import choose
from threerows_engine.chinese_poker.arrangements import numbered, sound_splits
from threerows_engine.chinese_poker.expected_value import ExpectedValue
from threerows_engine.duel import Hand
from threerows_engine.grading import grade_of, graded
from threerows_engine.open_face.boards import ALL_CARDS, as_bits
from threerows_engine.open_face.fantasyland import best_boards
from threerows_engine.open_face.network import network_for
from threerows_engine.open_face.outcomes import ROYALTIES, WIDTH, prices_against
from threerows_engine.open_face.position import Position, Stage
from threerows_engine.open_face.rows import states_of
from threerows_engine.open_face.search import Search, every_draw
from threerows_protocol.study import AnalyseRequest


def moves_in(seen, *own):
    return graded(read_spot(GAMES[seen.game], seen.options, seen.play, seen.seat, own))


@pytest.mark.parametrize("game", GAMES)
def test_a_position_is_valued_just_as_the_analysis_of_its_hand_values_it(game):
    hand, asked = Hand(game, 3), []
    while hand.table.to_act and hand.table.hand == 1:
        seen = hand.turn()
        move = (stand_in, at_random)[seen.seat](seen, hand.seed)
        asked.append((seen, move))
        hand.send(seen.seat, move)
    log = hand.public_log()
    end = next(place for place, event in enumerate(log) if isinstance(event, HandEnded))
    for (seen, move), judged in list(zip(asked, analyse(log[0], log[1 : end + 1]), strict=True))[::3]:
        moves = moves_in(seen, move)
        values = [each.value for each in moves]
        assert values == sorted(values, reverse=True)
        assert (values[0], moves[0].grade) == (pytest.approx(judged.best_value, abs=1e-4), "good")
        (made,) = (each for each in moves if identity(each.move) == identity(replace(move, hand=None)))
        assert (made.value, made.grade, made.exact) == (
            pytest.approx(judged.value, abs=1e-4),
            judged.grade,
            judged.exact,
        )
        assert judged.move == move
        if game == "chinese-poker":
            assert len(moves) in (20, 21)
        else:
            assert {identity(replace(each.move, hand=1)) for each in moves} == set(map(identity, seen.legal))


def test_a_move_that_makes_a_foul_certain_is_not_good_beside_one_that_two_aces_can_save():
    seen = holding(
        "open-face",
        "Jd",
        "Kc Kd / Qc 6s Js / 9h 8d 8s 7d 9d",
        "2d Qs / 6c Ah 6d 7c / 5c 5d 4s Jh",
        "Ac 7s Ts / 8c 4d 3c / Ks Kh 2h 6h Td",
        "Tc 2c 3s / Qd 9c 9s 2s / 7h 5h 8h Qh",
    )
    best, worst = moves_in(seen)
    assert (best.move.front, worst.move.middle) == (("Jd",), ("Jd",))
    assert (worst.foul, worst.fantasyland) == (1, 0)
    assert best.foul < 1 and worst.grade != "good"
    assert choose(seen, "strong", 1).front == ("Jd",)


def test_when_the_search_lowers_the_leader_the_moves_that_come_close_are_searched_too():
    for deal in range(4):
        hand = Hand("pineapple", deal)
        for _ in range(4):
            hand.step([stand_in] * 2)
        seen = hand.turn()
        position = Position(seen.game, seen.options, seen.play, seen.seat)
        (_, points), (_, searched) = (position.weigh([Stage(27, margin, 1)]) for margin in (1, 99))
        close = points >= points.max() - 1
        assert points[close] == pytest.approx(searched[close], abs=1e-4)
        worst = int(points.argmin())
        assert position.weigh([Stage(1, 0, 1)], [worst])[1][worst] == pytest.approx(searched[worst], abs=1e-4)
        assert [each.value for each in moves_in(seen)] == pytest.approx(sorted(searched, reverse=True), abs=1e-4)


def test_a_certain_foul_is_certain_even_where_the_move_is_not_searched():
    moves = moves_in(holding("pineapple", "Ac Ad Ah Kc Kd", "//", "//"))
    assert len(moves) == 232
    seen = holding("pineapple", "Ac Ad 3h", "/ / 2c 4d 7h 9s Jc", "//")
    assert {each.foul for each in moves_in(seen) if len(each.move.front) == 2 and "3h" not in each.move.front} == {1}


def test_the_best_pair_of_each_draw_is_what_trying_every_draw_finds():
    network, start = network_for("pineapple"), board("Qc Qd / Kc 5d 7h 5s / 9s 9h 9d 4c 4s")
    search = Search(network, 3, prices := prices_against(network.typical, (9,) * 4))
    boards, live = states_of(start), ALL_CARDS - as_bits(numbered([*start.cards, *FULL_DECK[:8]])[None])
    by_draws = search.after(boards, live, every_draw(33, 3)).mean(axis=1, dtype=float)
    assert search.outcomes(boards, live, 1) @ prices == pytest.approx(by_draws @ prices)


@pytest.mark.parametrize("options", [ChinesePokerOptions(), ChinesePokerOptions("1-6", royalties="casino")])
def test_chinese_pokers_best_twenty_are_the_best_of_all(options):
    cards = tuple(Random(4).sample(FULL_DECK[:24], 13))
    expected = ExpectedValue(cards, options, 3)
    every = np.unique(sound_splits(numbered(cards), options)[1], axis=1)
    values = np.hstack([expected._arranged(some) for some in np.array_split(every, 10, axis=1)])
    assert list(expected.best(20).values()) == pytest.approx(nlargest(20, values))


def test_fantasylands_boards_come_best_first_and_ones_own_is_listed_too():
    cards, prices = tuple(Random(1).sample(FULL_DECK, 14)), np.eye(WIDTH)[ROYALTIES]
    boards = list(islice(best_boards(cards, PineappleOptions(), prices), 200))
    assert not any(map(fouls, boards))
    assert list(map(royalties, boards)) == sorted(map(royalties, boards), reverse=True)
    seen = in_fantasyland("pineapple", cards)
    plain = seen.legal[0]
    foul = replace(plain, middle=plain.back, back=plain.middle)
    *best, own = moves_in(seen, foul)
    assert (len(best), own.move.back, own.foul, own.grade) == (20, plain.middle, 1, "blunder")


def test_the_engine_knows_the_club_rules():
    cards = "Ac Ad Ah Kc Kd Qc Qd Qh Jc Jd 2s 3h 5s 7h 9s".split()  # noqa: SIM905
    plain, middle, keeping = (
        moves_in(in_fantasyland("pineapple", cards, fantasyland="progressive", **rules))
        for rules in ({}, {"middle_stays": True}, {"middle_stays": True, "stay_keeps_cards": True})
    )
    two_full_houses = [each for each in plain if set(each.move.middle) >= {"Qc", "Qd", "Qh"}]
    assert two_full_houses[0].fantasyland == 0
    assert middle[0].fantasyland == keeping[0].fantasyland == 1
    assert keeping[0].value > middle[0].value + 2 > plain[0].value + 4
    for level in ("easy", "strong"):
        move = choose(in_fantasyland("pineapple", cards[:14], middle_stays=True), level, 1)
        assert any(set(three) == {"Qc", "Qd", "Qh"} for three in combinations(move.middle, 3))
        assert not fouls(Board(move.front, move.middle, move.back))


def test_grades_allow_for_the_game_and_the_number_of_opponents():
    grades = ["good", "inaccuracy", "mistake", "blunder"]
    assert [grade_of("pineapple", 2, loss) for loss in (0.3, 0.4, 1, 2.5)] == grades
    assert [grade_of("pineapple", 3, loss) for loss in (0.6, 1.9, 4.9, 5)] == grades
    assert [grade_of("east-west", 2, loss) for loss in (0.04, 0.05, 0.12, 0.31)] == grades


def pineapple(cards="Ah 9c 3d", mine="Qs Qd / 2s / 7h 7c", theirs="Kc / 5d 5s / Jh Th", **changes):
    play = to_builtins(holding("pineapple", cards, mine, theirs).play)
    return {"game": "pineapple", "seat": 0, "play": play | changes}


def east_west(**changes):
    play = {"dealer": 1, "board": ["Ah", "7c", "Td"], "rows": [[[], [], []], [[], [], []]], "drawn": "Ks"}
    return {"game": "east-west", "seat": 0, "play": play | changes}


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        (pineapple("Ah 9c Kc"), "Kc is given twice"),
        (pineapple("Ah 9c 1x"), "'1x' is not a card"),
        (pineapple("Ah 9c"), "Seat 1's hand needs 3 cards, not 2"),
        (pineapple(mine="Qs Qd 2s 7h / / 7c"), "Seat 1's front has room for 3 cards, not 4"),
        (pineapple(theirs="Kc / 5d 5s / Jh"), "Seat 2's rows hold 4 cards"),
        (pineapple(theirs="Kc Kd / 5d 5s 4c / Jh Th 2h 3h"), "Seat 2's rows hold 9 cards, and seat 1's hold 5"),
        (pineapple(mine="Qs Qd 2c / 2s 3s 4s 5h 6s / 7h 7c 7d 8c 8d"), "rows are full"),
        (pineapple(discards=[["2d"], None]), "discard pile has room for 0 cards"),
        (pineapple(fantasyland=[14, 0]), "Seat 1 is in Fantasyland"),
        (pineapple(fantasyland=[0, 15]), "no Fantasyland of 15 cards"),
        (pineapple(fantasyland=[0]), "each list every seat"),
        (pineapple(boards=[None] * 4), "for 2 or 3 players, not 4"),
        (pineapple(boards=3), r"\$.play.boards"),
        (pineapple() | {"seat": 2}, "The seats are 0 to 1"),
        (pineapple() | {"moves": [{"type": "set_cards", "back": ["Ah", "2c"]}]}, "2c is not in your hand"),
        (pineapple() | {"moves": [{"type": "resign"}]}, r"\$.moves\[0\]"),
        (east_west(drawn="2c"), "2c is not in this game's deck"),
        (east_west(drawn=None), "West's draw needs 1 card, not 0"),
        (east_west(drawn="Ah"), "Ah is given twice"),
        (east_west(dealer=0), "it is not West's turn"),
        (east_west(rows=[[["Kc"], [], []], [[], [], []]]), "West's rows hold 1 cards and East's hold 0"),
        (east_west(rows=[[[], [], []], [[], ["8c", "8d", "8h", "8s", "9c"], []]]), "East's row 2 has room for 4"),
        (east_west(rows=[[[], []], [[], [], []]]), "West has 3 rows, not 2"),
        ({"game": "chinese-poker", "seat": 1, "play": {"cards": [[], None], "settings": []}}, "hand needs 13 cards"),
    ],
)
def test_an_impossible_position_is_refused_by_its_card_or_row(sent, cause):
    with pytest.raises(Refusal, match=cause):
        AnalyseRequest(**sent).spot()


def test_cards_may_be_spelt_as_anywhere_and_what_the_seat_cannot_see_makes_no_difference():
    plain = AnalyseRequest(**pineapple()).spot()
    assert AnalyseRequest(**pineapple("AH 9♣ 3d", theirs="kc / 5d 5s / Jh 10h")).spot() == plain
    peeking = pineapple(button=1)
    peeking["play"]["cards"] = [["Ah", "9c", "3d"], ["As", "Ad", "Ac"]]
    assert AnalyseRequest(**peeking).spot() == plain


def test_an_opponents_board_may_be_left_out_but_then_nothing_is_exact():
    mine = "Kc 2d / 6c 6d 5h 4s / Tc Td Th 8s 8d"
    assert not any(each.exact for each in moves_in(holding("pineapple", "Ah 3c 9s", mine, "//")))
