"""Clocks, as the reducer keeps them. Time is only ever passed in."""

from tests.domain.playing import START, Sitting
from threerows_domain.messages import SERVER, tag_of
from threerows_domain.table.commands import ExtendClock, Resign, TimeOut


def clocked(game="east-west", **settings):
    return Sitting(game, turn_seconds=30, **settings).fill()


def test_there_is_no_deadline_without_a_clock_or_before_or_after_play():
    for sitting in (Sitting().fill(), Sitting(turn_seconds=30), clocked().finish()):
        sitting.now += 10**9
        assert sitting.table.deadline is None
        assert sitting.refusal(SERVER, TimeOut()) == "wrong_status"


def test_each_turn_gets_the_whole_clock():
    sitting = clocked()
    assert sitting.table.deadline == START + 30_000
    sitting.now += 7000
    sitting.move()
    assert sitting.table.deadline == START + 37_000


def test_seats_that_set_at_the_same_time_share_one_deadline():
    sitting = clocked("chinese-poker", seats=3)
    sitting.now += 7000
    sitting.move()
    assert sitting.table.deadline == START + 30_000


def test_a_deadline_fires_once_and_not_a_moment_early():
    sitting = clocked()
    sitting.now = sitting.table.deadline - 1
    assert sitting.refusal(SERVER, TimeOut()) == "wrong_status"
    sitting.stand_in = lambda seen: seen.legal[-1]
    made, _ = sitting.time_out()
    assert (made.auto, made.row) == (True, 2)
    assert sitting.refusal(SERVER, TimeOut()) == "wrong_status"


def test_a_late_move_that_gets_in_first_stands():
    sitting = clocked()
    sitting.now = sitting.table.deadline + 1
    assert sitting.move()[0].auto is False
    assert sitting.refusal(SERVER, TimeOut()) == "wrong_status"


def test_the_third_timeout_in_a_row_resigns():
    sitting = clocked()
    (absent,) = sitting.table.to_act
    for _ in range(2):
        sitting.time_out()
        sitting.move()
    resigned, cut_short, ended = sitting.time_out()
    assert (resigned.seat, resigned.auto, cut_short.result) == (absent, True, None)
    assert (ended.reason, ended.winners) == ("timeout", (1 - absent,))


def test_a_move_of_ones_own_starts_the_count_again():
    sitting = clocked()
    for turn in range(12):
        sitting.move() if turn % 3 == 2 else sitting.time_out()
        sitting.move()
    assert sitting.table.reason == "completed"


def test_seats_that_run_out_together_resign_together_and_nobody_wins():
    sitting = clocked("chinese-poker", seats=4, hands=5)
    sitting.time_out()
    sitting.time_out()
    assert list(map(tag_of, sitting.time_out())) == [*["player_resigned"] * 4, "hand_ended", "table_ended"]
    assert (sitting.table.reason, sitting.table.winners) == ("timeout", ())


def test_a_table_plays_on_without_a_seat_that_timed_out_for_good():
    sitting = clocked("chinese-poker", seats=3, hands=4)
    for _ in range(3):
        sitting.move(0)
        sitting.move(1)
        sitting.time_out()
    assert (sitting.table.hand, sitting.table.to_act, sitting.table.seats[2].resigned) == (4, (0, 1), True)
    assert sitting.send(0, Resign())[-1].reason == "resigned"


def test_an_extension_only_ever_adds_time_and_lasts_one_turn():
    sitting = clocked()
    assert sitting.refusal(SERVER, ExtendClock(deadline=START + 30_000)) == "wrong_status"
    sitting.send(SERVER, ExtendClock(deadline=START + 90_000))
    sitting.now = START + 40_000
    assert sitting.refusal(SERVER, TimeOut()) == "wrong_status"
    sitting.move()
    assert sitting.table.deadline == START + 70_000


def test_a_logs_time_never_runs_back_when_a_nodes_clock_is_behind():
    sitting = clocked()
    sitting.now -= 5000
    assert sitting.move()[0].at == START
