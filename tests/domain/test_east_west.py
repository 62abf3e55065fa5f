"""East-West's rules, one at a time."""

import pytest

from tests.domain.playing import Sitting, StackedShoe
from threerows_domain.cards import SHORT_DECK
from threerows_domain.games import GAMES, read_options
from threerows_domain.games.chinese_poker.model import Surrender
from threerows_domain.games.east_west.model import EAST, WEST, EastWestPosition, Place
from threerows_domain.messages import tag_of
from threerows_domain.refusal import Refusal
from threerows_domain.table.view import view

GAME = GAMES["east-west"]


def given(cut="As 7c", deal="Ah 7c Td Ks 9s", hands=1):
    """By default East deals, and West has drawn Ks."""
    return Sitting(hands=hands, shoe=StackedShoe(hands, cut=cut, deal=deal)).fill()


def score(board, west, east, **house):
    options = read_options(GAME, house)
    rows = tuple(tuple(tuple(row.split()) for row in side.split("|")) for side in (west, east))
    return GAME.score(options, GAME.read_position(options, EastWestPosition(tuple(board.split()), rows)))


@pytest.mark.parametrize(
    ("cut", "pairs", "dealer"),
    [("7c As", 1, WEST), ("As Kc", 1, EAST), ("9c 9s Kd Qd", 2, EAST), (" ".join(SHORT_DECK), 16, WEST)],
)
def test_the_lower_cut_deals_equal_ranks_cut_again_and_the_other_player_starts(cut, pairs, dealer):
    sitting = given(cut)
    assert len(sitting.events[4].cuts) == pairs
    assert (sitting.table.play.dealer, sitting.table.to_act) == (dealer, (1 - dealer,))


def test_in_a_match_there_is_one_cut_and_the_deal_alternates():
    log = given(hands=3).finish().log()
    assert [event["dealer"] for event in log if event["type"] == "board_dealt"] == [EAST, WEST, EAST]
    assert [event["type"] for event in log].count("dealer_cut") == 1


def test_a_placed_card_goes_on_its_players_side_and_the_other_player_draws_in_public():
    sitting = given()
    sitting.send(WEST, Place(card="k♠", row=2))
    seen = view(sitting.table, None)
    assert seen.play.board == ("Ah", "7c", "Td")
    assert seen.play.rows == (((), (), ("Ks",)), ((), (), ()))
    assert (seen.play.drawn, seen.to_act, seen.legal) == ("9s", (EAST,), ())


@pytest.mark.parametrize(
    ("seat", "move", "code"),
    [
        (EAST, Place(card="Ks", row=0), "not_your_turn"),
        (WEST, Place(card="9s", row=0), "wrong_card"),
        (WEST, Place(card="2s", row=0), "bad_card"),
        (WEST, Place(card="king", row=0), "bad_card"),
        (WEST, Place(card="Ks", row=3), "bad_request"),
        (WEST, Place(card="Ks", row=-1), "bad_request"),
        (WEST, Place(card="Ks", row=0, hand=2), "wrong_status"),
        (WEST, Surrender(), "bad_request"),
    ],
)
def test_a_bad_move_is_refused_with_its_code(seat, move, code):
    assert given().refusal(seat, move) == code


def test_a_fifth_card_does_not_fit_beside_the_board():
    sitting = given()
    for _ in range(8):
        sitting.move()
    assert sitting.refusal(WEST, Place(card=sitting.table.play.drawn, row=0)) == "row_full"
    assert [move.row for move in view(sitting.table, WEST).legal] == [1, 2]


def test_the_24th_card_ends_the_hand():
    sitting = given()
    for _ in range(23):
        sitting.move()
    assert list(map(tag_of, sitting.move())) == ["card_placed", "hand_ended", "table_ended"]


def test_two_rows_win_one_point_and_the_board_card_counts_for_both():
    result = score("Ah 7c Td", "As Ad Ks Qs|7d 8c 9c Jh|Th Ts 8d 8h", "Ac Kh Kd Qh|7h 7s 9d Js|Tc 9h 9s Jc")
    assert (result.row_winners, result.points) == ((WEST, EAST, WEST), (1, -1))
    assert [row.label for row in result.rows[EAST]] == [
        "Two pair, aces and kings",
        "Three sevens",
        "Two pair, tens and nines",
    ]
    assert result.rows[WEST][0].cards == ("Ah", "As", "Ad", "Ks", "Qs")


@pytest.mark.parametrize(
    ("west", "east", "winners", "points"),
    [
        ("As Ks Qs 9s|7d 7h 8c Jh|Th 8d 9h Jc", "Ad Kd Qd 9d|7s 8h 9c Js|Tc Ts Kh Qh", (None, WEST, EAST), (0, 0)),
        ("As Ks Qs 9s|7d 8c Jh Qc|Th 8d 9h Jc", "Ad Kd Qd 9d|7s 8h Js Qh|Tc Ts Kh 7h", (None, None, EAST), (0, 0)),
        ("As Ks Qs 9s|7s 8h 9c Js|Th 8d 9h Jc", "Ad Kd Qd 9d|7d 7h 8c Jh|Tc Ts Kh Qh", (None, EAST, EAST), (-1, 1)),
    ],
)
def test_a_tied_row_is_nobodys_and_without_two_rows_the_hand_is_drawn(west, east, winners, points):
    result = score("Ah 7c Td", west, east)
    assert (result.row_winners, result.points) == (winners, points)


def test_the_ace_low_straight_can_turn_a_hand():
    position = "Ah 7c Td", "7d 8d 9s Ts|7h 7s Jh Qh|8c 9c Js Ks", "As Ad Kc Qc|8h 9h Jd Kd|Tc Th 8s Qd"
    assert score(*position).points == (-1, 1)
    assert score(*position, ace_low_straight=True).points == (1, -1)


def test_a_flush_over_a_full_house_can_turn_a_hand():
    position = "Ah 7c Td", "8h 9h Jh Qh|7h 7s Js Qs|8c 9c Jc Ks", "As Ad Kc Kh|8d 9s Jd Kd|Tc Th 8s Qd"
    assert score(*position).points == (-1, 1)
    assert score(*position, flush_beats_full_house=True).points == (1, -1)


@pytest.mark.parametrize(("last", "cause"), [("Ah", "Ah is given twice"), ("2c", "not in this game"), ("", "not 3")])
def test_a_typed_position_is_held_to_the_deck(last, cause):
    with pytest.raises(Refusal, match=cause):
        score("Ah 7c Td", "8h 9h Jh Qh|7h 7s Js Qs|8c 9c Jc Ks", f"As Ad Kc Kh|8d 9s Jd Kd|Tc Th 8s {last}")
