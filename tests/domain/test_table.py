"""The table: seats, matches, resigning, abandoning and rematches."""

import pytest

from tests.domain.playing import HOST, PLAYERS, Sitting
from threerows_domain.games.chinese_poker.model import Surrender
from threerows_domain.games.east_west.model import Place
from threerows_domain.messages import SERVER, Actor, Skill, tag_of
from threerows_domain.refusal import Refusal
from threerows_domain.table.commands import Abandon, AddBot, Join, Leave, Rematch, Resign
from threerows_domain.table.seating import MAX_DEPARTURES, MAX_DEPARTURES_EACH
from threerows_domain.table.view import view

ANN, BO, CY = PLAYERS[:3]


def tags(events):
    return [tag_of(event) for event in events]


@pytest.mark.parametrize(
    "settings", [{"seats": 3}, {"game": "chinese-poker", "seats": 5}, {"hands": 0}, {"hands": 1001}]
)
def test_a_table_of_the_wrong_size_or_length_is_refused(settings):
    with pytest.raises(Refusal):
        Sitting(**settings)


def test_a_waiting_table_has_free_seats_and_no_play():
    seen = view(Sitting().table, None)
    assert (seen.status, seen.seats, seen.hand, seen.play, seen.to_act) == ("waiting", (None, None), 0, None, ())


def test_a_player_gets_the_lowest_free_seat_and_the_last_seat_starts_the_hand():
    sitting = Sitting()
    assert tags(sitting.send(ANN, Join(seat=1))) == ["player_joined"]
    assert tags(sitting.send(BO, Join())) == [
        "player_joined",
        "hand_started",
        "dealer_cut",
        "board_dealt",
        "card_drawn",
    ]
    assert [seat.name for seat in sitting.table.seats] == ["Bo", "Ann"]


@pytest.mark.parametrize(
    ("who", "command", "code"),
    [
        (ANN, Join(), "already_seated"),
        (BO, Join(seat=0), "seat_taken"),
        (BO, Join(seat=2), "bad_request"),
        (BO, Leave(), "not_seated"),
        (BO, AddBot(level="easy"), "not_host"),
        (HOST, AddBot(level="easy", seat=0), "seat_taken"),
        (ANN, Resign(), "wrong_status"),
        (ANN, Rematch(), "wrong_status"),
        (ANN, Place(card="Ah", row=0), "wrong_status"),
    ],
)
def test_what_a_waiting_table_refuses(who, command, code):
    sitting = Sitting()
    sitting.send(ANN, Join())
    assert sitting.refusal(who, command) == code


@pytest.mark.parametrize(
    ("who", "command", "playing", "ended"),
    [
        (CY, Join(), "table_full", "table_full"),
        (HOST, AddBot(level="easy"), "table_full", "table_full"),
        (ANN, Leave(), "wrong_status", "wrong_status"),
        (CY, Resign(), "not_seated", "not_seated"),
        (CY, Place(card="Ah", row=0), "not_seated", "not_seated"),
        (ANN, Rematch(), "wrong_status", None),
        (ANN, Resign(), None, "wrong_status"),
        (SERVER, Abandon(), None, "wrong_status"),
    ],
)
def test_what_a_started_table_refuses(who, command, playing, ended):
    assert Sitting().fill().refusal(who, command) == playing
    assert Sitting().fill().finish().refusal(who, command) == ended


def test_a_bot_brings_no_entropy_and_makes_a_quick_match_unrated():
    sitting = Sitting(quick_match=True)
    (joined,) = sitting.send(Actor("p0", "Ann", Skill(1500, 200)), Join())
    assert (joined.skill, sitting.table.rated) == (Skill(1500, 200), True)
    bot = sitting.send(ANN, AddBot(level="strong"))[0]
    assert (bot.bot, bot.entropy, sitting.table.rated) == ("strong", "", False)


def test_coming_and_going_cannot_grow_a_log_without_bound():
    sitting = Sitting()
    for visitor in range(MAX_DEPARTURES // MAX_DEPARTURES_EACH):
        actor = Actor(f"visitor-{visitor}")
        for _ in range(MAX_DEPARTURES_EACH):
            sitting.send(actor, Join())
            sitting.send(actor, Leave())
        assert sitting.refusal(actor, Join()) == "wrong_status"
    assert sitting.table.reason == "abandoned"


def test_the_next_hand_starts_at_once_and_the_result_stays_until_its_first_move():
    sitting = Sitting("chinese-poker", hands=2).fill()
    late = view(sitting.table, 1).legal[0]
    sitting.move()
    assert tags(sitting.move()) == ["hand_set", "hand_ended", "hand_started", "cards_dealt", "cards_dealt"]
    assert view(sitting.table, None).result.points == sitting.table.scores
    assert sitting.refusal(1, late) == "wrong_status"
    sitting.move()
    assert view(sitting.table, None).result is None


def surrendering(*hands):
    """A match of three seats in which, in each hand, the given seats surrender for a point. One at most plays."""
    sitting = Sitting("chinese-poker", seats=3, hands=len(hands), options={"surrender": 1}).fill()
    for quitters in hands:
        for seat in range(3):
            sitting.send(seat, Surrender() if seat in quitters else view(sitting.table, seat).legal[0])
    return sitting.table


def test_the_top_scores_win_and_nobody_does_if_all_are_level():
    assert (surrendering({1, 2}).scores, surrendering({1, 2}).winners) == ((2, -1, -1), (0,))
    assert surrendering({1, 2}, {0, 1}).winners == (0, 2)
    assert surrendering({1, 2}, {0, 1}, {0, 2}).winners == ()


def test_resigning_heads_up_ends_the_table_with_the_hand_unscored_but_shown():
    sitting = Sitting("chinese-poker", hands=5, options={"surrender": 9}).fill()
    sitting.send(1, Surrender())
    sitting.move(0)
    _, cut_short, ended = sitting.send(0, Resign())
    assert (cut_short.result, cut_short.seed) == (None, sitting.shoe.seed(2))
    assert None not in cut_short.shown.cards
    assert (ended.reason, ended.scores, ended.winners) == ("resigned", (9, -9), (1,))


def test_while_two_others_remain_the_server_moves_for_a_resigned_seat_which_cannot_win():
    sitting = Sitting("chinese-poker", seats=3, hands=2, options={"surrender": 1}).fill()
    _, made = sitting.send(0, Resign())
    assert (made.seat, made.auto, sitting.table.to_act) == (0, True, (1, 2))
    assert sitting.refusal(0, Resign()) == "wrong_status"
    for seat in (1, 2, 1, 2):
        assert 0 not in sitting.table.to_act
        sitting.send(seat, Surrender())
    assert (sitting.table.reason, sitting.table.scores, sitting.table.winners) == ("completed", (4, -2, -2), (1, 2))


def test_an_abandoned_table_has_no_winner():
    assert tags(Sitting().send(SERVER, Abandon())) == ["table_ended"]
    cut_short, ended = Sitting().fill().send(SERVER, Abandon())
    assert (cut_short.result, ended.reason, ended.winners) == (None, "abandoned", ())


def test_each_seat_may_offer_one_rematch_and_all_name_the_same_table():
    sitting = Sitting().fill().finish()
    (first,), (second,) = sitting.send(0, Rematch()), sitting.send(1, Rematch())
    assert first.table == second.table == view(sitting.table, None).rematch != sitting.table.id
    assert sitting.refusal(0, Rematch()) == "wrong_status"


def test_a_rematch_is_kept_for_its_players_and_its_bots_are_already_seated():
    sitting = Sitting(invited=(ANN.id,), bots={0: "easy"})
    assert sitting.refusal(BO, Join()) == "table_full"
    sitting.send(ANN, Join())
    assert (sitting.table.status, [seat.bot for seat in sitting.table.seats]) == ("playing", ["easy", None])


def test_a_view_of_the_past_offers_no_moves():
    table = Sitting().fill().table
    assert view(table, table.to_act[0]).legal
    assert view(table, table.to_act[0], past=True).legal == ()
