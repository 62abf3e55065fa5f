"""Invited and rated tables, what a host may do, how long a table waits, and rematches that do not fill."""

import pytest

from tests.domain.playing import HOST, PLAYERS, START, Sitting
from threerows_domain.audit import audit
from threerows_domain.messages import SERVER, Actor, tag_of
from threerows_domain.refusal import Refusal
from threerows_domain.table.commands import AddBot, Cancel, Decline, ExtendClock, Join, Leave, Rematch, Remove
from threerows_domain.table.rematch import next_table
from threerows_domain.table.view import view

ANN, BO, CY, DI = PLAYERS[:4]
RATED = {"rated": True, "turn_seconds": 30}
BOT = AddBot(level="easy")


def tags(events):
    return [tag_of(event) for event in events]


def verifies(sitting):
    return audit(sitting.log()).fault is None


def test_only_the_invited_and_the_host_may_sit():
    sitting = Sitting(invited=(ANN.id,))
    assert sitting.refusal(BO, Join()) == "table_full"
    assert sitting.table.members == {HOST.id, ANN.id}
    assert [sitting.refusal(who, Join()) for who in (HOST, ANN)] == [None, None]
    assert verifies(sitting.finish())


def test_declining_ends_a_table_only_when_it_can_no_longer_fill():
    sitting = Sitting(invited=(ANN.id, BO.id))
    assert sitting.refusal(CY, Decline()) == "not_seated"
    sitting.send(ANN, Join())
    assert tags(sitting.send(ANN, Decline())) == ["player_left", "invitation_declined"]
    assert (sitting.refusal(ANN, Decline()), sitting.refusal(ANN, Join())) == ("wrong_status", "table_full")
    assert (view(sitting.table, None).declined, sitting.table.members) == ((ANN.id,), {HOST.id, BO.id})
    assert sitting.send(BO, Decline())[-1].reason == "abandoned"
    assert verifies(sitting)


def test_the_host_removes_a_stranger_for_good_and_a_bot_without_a_trace_and_closes_the_table():
    sitting = Sitting("chinese-poker", seats=3)
    sitting.send(ANN, Join())
    sitting.send(ANN, BOT)
    assert [sitting.refusal(ANN, command) for command in (Remove(seat=1), Cancel())] == ["not_host"] * 2
    assert [sitting.refusal(HOST, Remove(seat=seat)) for seat in (2, 3)] == ["wrong_status", "bad_request"]
    sitting.send(HOST, Remove(seat=0))
    sitting.send(HOST, Remove(seat=1))
    assert (sitting.table.has_bots, sitting.refusal(ANN, Join())) == (False, "table_full")
    assert sitting.send(HOST, Cancel())[0].reason == "abandoned"
    assert verifies(sitting)


@pytest.mark.parametrize("command", [Cancel(), Remove(seat=0)])
def test_a_host_has_no_say_once_play_starts_nor_in_a_quick_match_or_a_tournament(command):
    assert Sitting().fill().refusal(HOST, command) == "wrong_status"
    assert Sitting(quick_match=True).refusal(HOST, command) == "not_host"
    assert Sitting(tournament="cup", invited=(ANN.id, BO.id)).refusal(HOST, command) == "not_host"


def test_a_tournament_seats_its_bots_as_entrants_and_not_its_organiser():
    sitting = Sitting(tournament="cup", invited=(ANN.id, "robot"), bots={1: "easy"})
    assert (sitting.table.seat_of("robot"), sitting.table.members) == (1, {ANN.id})
    assert sitting.refusal(HOST, Join()) == "table_full"
    assert verifies(Sitting(tournament="cup", invited=("a", "b"), bots={0: "easy", 1: "strong"}).finish())


@pytest.mark.parametrize(
    "settings",
    [{"turn_seconds": None}, {"options": {"ace_low_straight": True}}, {"bots": {0: "easy"}}, {"invited": (HOST.id,)}],
)
def test_a_rated_table_needs_a_clock_the_default_options_and_a_player_for_each_seat(settings):
    with pytest.raises(Refusal, match="A rated table"):
        Sitting(**RATED | settings)


def test_a_bot_is_refused_at_a_rated_table_but_only_unrates_a_quick_match():
    assert Sitting(**RATED).refusal(HOST, BOT) == "not_offered"
    quick = Sitting(quick_match=True, **RATED)
    quick.send(ANN, Join())
    quick.send(ANN, BOT)
    quick.time_out()
    assert (quick.table.rated, quick.table.status) == (False, "playing")
    assert verifies(quick)


def test_people_and_programs_keep_to_their_own_queue():
    program = Actor("x", "X", program=True)
    assert Sitting(quick_match=True, queue="people").refusal(program, Join()) == "table_full"
    sitting = Sitting(quick_match=True, queue="programs")
    assert (sitting.refusal(ANN, Join()), sitting.refusal(program, Join())) == ("table_full", None)
    assert view(sitting.table, None).seats[0].program
    assert verifies(sitting)


def test_at_a_rated_table_a_seat_that_times_out_before_its_first_move_loses_at_once():
    sitting = Sitting("chinese-poker", **RATED).fill()
    sitting.move(1)
    ended = sitting.time_out()[-1]
    assert (ended.reason, ended.winners) == ("timeout", (1,))
    assert verifies(sitting)


def test_after_its_first_move_a_rated_seat_has_its_three_timeouts():
    sitting = Sitting(**RATED).fill()
    sitting.move()
    sitting.move()
    assert [sitting.time_out()[0].auto and sitting.table.status for _ in range(5)] == ["playing"] * 4 + ["ended"]


def test_a_quick_match_from_an_older_log_still_forgives_a_first_timeout():
    sitting = Sitting(quick_match=True, turn_seconds=30).fill()
    sitting.time_out()
    assert (sitting.table.rated, sitting.table.status) == (True, "playing")


@pytest.mark.parametrize(("setting", "after_a_join"), [("wait_seconds", 70_000), ("show_seconds", 60_000)])
def test_a_table_waits_from_its_last_event_or_from_its_creation_and_can_be_told_to_wait_on(setting, after_a_join):
    sitting = Sitting(turn_seconds=1, **{setting: 60})
    sitting.now += 10_000
    sitting.send(ANN, Join())
    assert view(sitting.table, None).expires == START + after_a_join
    sitting.send(SERVER, ExtendClock(deadline=START + 900_000))
    assert sitting.table.expires == START + 900_000
    seen = view(sitting.fill().table, None)
    assert (seen.expires, seen.deadline) == (None, sitting.now + 1000)
    assert verifies(sitting)


def rematch_without_di():
    sitting = Sitting("chinese-poker", seats=4, invited=(ANN.id, BO.id, CY.id, DI.id), rematch_of="last")
    for player in (ANN, BO, CY):
        sitting.send(player, Join())
    sitting.send(DI, Decline())
    return sitting


def test_a_bot_can_take_the_seat_of_a_player_who_will_not_play_again():
    sitting = rematch_without_di()
    sitting.send(ANN, BOT)
    assert sitting.table.status == "playing"
    assert verifies(sitting)


def test_a_rematch_that_does_not_fill_can_give_way_to_a_smaller_one():
    sitting = rematch_without_di()
    sitting.send(ANN, Leave())
    ended, offered = sitting.send(BO, Rematch())
    settings, _ = next_table(sitting.table, BO.id)
    assert (ended.reason, settings.table) == ("abandoned", offered.table)
    assert (settings.seats, settings.invited) == (2, (BO.id, CY.id))
    assert verifies(sitting)
    alone = Sitting(invited=(ANN.id, BO.id), rematch_of="last")
    alone.send(ANN, Join())
    assert alone.refusal(ANN, Rematch()) == "wrong_status"


@pytest.mark.parametrize(
    ("origin", "rated"), [({}, True), ({"quick_match": True}, False), ({"tournament": "t"}, False)]
)
def test_a_rematch_is_rated_only_where_the_players_chose_to_be(origin, rated):
    settings, _ = next_table(Sitting(**RATED, **origin).fill().finish().table, ANN.id)
    assert (settings.rated, settings.tournament, settings.quick_match) == (rated, None, False)
