"""Who may enter, start and end a tournament, and what a table is worth."""

import pytest
from msgspec.json import decode, encode

from tests.domain.playing import PLAYERS, Sitting
from tests.tournaments.contest import HOST, START, Contest, entrant
from threerows_api.socket.topic import TOURNAMENTS
from threerows_domain.messages import SERVER, Actor
from threerows_domain.refusal import Refusal
from threerows_domain.table.commands import Abandon, Join, Resign
from threerows_domain.tournament.commands import (
    AddBotEntrant,
    CancelTournament,
    Draw,
    JoinTournament,
    PairRound,
    ReachDeadline,
    RecordResults,
    RemoveEntrant,
    StartTournament,
    TableResult,
    WithdrawFromTournament,
)
from threerows_domain.tournament.decide import MAX_DEPARTURES_EACH, MAX_ENTRANTS, MAX_ROUNDS
from threerows_domain.tournament.pairing import next_draw
from threerows_domain.tournament.results import result_of
from threerows_domain.tournament.state import IDLE_MS, RoundTable, Tournament, fold
from threerows_domain.tournament.view import ABRIDGED_ENTRANTS, abridged


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"game": "snap"}, "no game 'snap'"),
        ({"game": "east-west", "seats": 3}, "is for 2 players"),
        ({"format": "round-robin", "seats": 3}, "two seats"),
        ({"format": "round-robin", "rounds": 3}, "leave out `rounds`"),
        ({"rounds": MAX_ROUNDS + 1}, "1 to 30 rounds"),
        ({"options": {"wild": True}}, "wild"),
        ({"rated": True, "options": {"scoring": "1-6"}}, "default options"),
        ({"starts": START // 1000 + 60}, "milliseconds"),
        ({"starts": START * 1000}, "next 366 days"),
    ],
)
def test_settings_that_cannot_work_are_refused_with_the_cause(settings, cause):
    with pytest.raises(Refusal, match=cause):
        Contest(**settings)


@pytest.mark.parametrize(
    "command", [StartTournament(), CancelTournament(), AddBotEntrant(level="easy"), RemoveEntrant(player="p1")]
)
def test_only_the_host_runs_it(command):
    contest = Contest(2)
    assert contest.refusal(entrant(0), command) == "not_host"
    assert contest.refusal(HOST, command) is None


def test_entering_and_leaving_before_the_start():
    contest = Contest(2)
    assert contest.refusal(entrant(0), JoinTournament()) == "already_seated"
    assert contest.refusal(HOST, WithdrawFromTournament()) == "not_seated"
    contest.send(HOST, RemoveEntrant(player="p1"))
    assert contest.refusal(entrant(1), JoinTournament()) == "wrong_status"
    assert contest.refusal(HOST, StartTournament()) == "wrong_status"
    for _ in range(MAX_DEPARTURES_EACH):
        contest.refusal(entrant(0), JoinTournament())
        contest.send(entrant(0), WithdrawFromTournament())
    assert contest.refusal(entrant(0), JoinTournament()) == "wrong_status"
    assert contest.view.standings == ()


def test_bots_have_names_of_their_own_and_stay_out_of_rated_play():
    contest = Contest()
    for level in ("easy", "easy", "strong"):
        contest.send(HOST, AddBotEntrant(level=level))
    assert [line.name for line in contest.view.standings] == ["Easy bot", "Easy bot 2", "Strong bot"]
    assert Contest(rated=True).refusal(HOST, AddBotEntrant(level="easy")) == "not_offered"


def test_a_full_tournament_says_so():
    contest = Contest(MAX_ENTRANTS["round-robin"], format="round-robin")
    assert contest.refusal(HOST, JoinTournament()) == "table_full"


@pytest.mark.parametrize(("entrants", "swiss", "round_robin"), [(2, 1, 1), (3, 2, 3), (8, 3, 7), (12, 4, 11)])
def test_the_entrants_decide_the_rounds(entrants, swiss, round_robin):
    assert Contest(entrants).start().view.rounds == swiss
    assert Contest(entrants, format="round-robin").start().view.rounds == round_robin


@pytest.mark.parametrize(
    ("entrants", "starts", "due", "status"),
    [(2, START + 5, START + 5, "playing"), (1, START + 5, START + 5, "ended"), (2, None, START + IDLE_MS, "ended")],
)
def test_a_waiting_tournament_starts_on_time_or_is_given_up(entrants, starts, due, status):
    contest = Contest(entrants, starts=starts)
    contest.now = due - 1
    assert contest.refusal(SERVER, ReachDeadline()) == "wrong_status"
    contest.now = due
    contest.send(SERVER, ReachDeadline())
    assert contest.view.status == status


def test_a_late_arrival_plays_from_the_next_round_of_a_swiss():
    contest = Contest(4, rounds=2).start()
    contest.pair()
    contest.send(entrant(4), JoinTournament())
    contest.finish_round()
    assert "p4" in sum(contest.pair().tables, ())
    assert contest.refusal(entrant(5), JoinTournament()) == "wrong_status"
    assert Contest(4, format="round-robin").start().refusal(entrant(5), JoinTournament()) == "wrong_status"


def test_a_draw_outlives_an_entry_but_not_a_withdrawal():
    for actor, change, outcome in (
        (entrant(4), JoinTournament(), None),
        (entrant(0), WithdrawFromTournament(), "wrong_status"),
    ):
        contest = Contest(4).start()
        pair = PairRound(round=1, as_of=contest.tournament.seq, draw=next_draw(contest.tournament))
        contest.send(actor, change)
        assert contest.refusal(SERVER, pair) == outcome
        assert contest.refusal(SERVER, pair) == "wrong_status"


def test_a_result_is_counted_once():
    contest = Contest(4).start()
    contest.pair()
    result = TableResult(contest.view.tables[0][0], (1, 0), (3, -3))
    contest.send(SERVER, RecordResults(results=(result, result)))
    assert contest.refusal(SERVER, RecordResults(results=(result,))) == "wrong_status"
    assert [(line.points, line.score) for line in contest.view.standings] == [(1, 3), (0, -3), (0, 0), (0, 0)]


def test_two_absences_in_a_row_withdraw_a_player_who_may_come_back():
    contest = Contest(4, rounds=6).start()
    for absent, withdrawn in ((["p0"], False), ([], False), (["p0"], False), (["p0"], True)):
        contest.pair()
        contest.finish_round(absent)
        assert contest.tournament.entrant("p0").withdrawn == withdrawn
    contest.send(entrant(0), JoinTournament())
    assert len(contest.pair().tables) == 2


def test_it_ends_early_once_fewer_than_two_are_left():
    contest = Contest(2, rounds=5).start()
    contest.pair()
    contest.send(entrant(1), WithdrawFromTournament())
    contest.finish_round(absent=["p1"])
    assert (contest.view.reason, contest.events[-1].winners) == ("completed", ("p0",))


def test_standings_go_by_points_then_tiebreak_then_score_and_ties_share_a_place():
    contest = Contest(6, rounds=2).start()
    for tables, outcomes in (
        ((("p0", "p1"), ("p2", "p3"), ("p4", "p5")), [(1, 5), (1, 2), (0.5, 0)]),
        ((("p0", "p2"), ("p1", "p3"), ("p4", "p5")), [(1, 1), (1, 9), (0.5, 0)]),
    ):
        contest.pair(Draw(tables))
        ended = zip(contest.view.tables[-1], outcomes, strict=True)
        results = [TableResult(table, (points, 1 - points), (score, -score)) for table, (points, score) in ended]
        contest.send(SERVER, RecordResults(results=tuple(results)))
    assert [(line.place, line.player, line.points, line.tiebreak, line.score) for line in contest.view.standings] == [
        (1, "p0", 2, 2, 6),
        (2, "p1", 1, 2, 4),
        (3, "p2", 1, 2, 1),
        (4, "p4", 1, 2, 0),
        (4, "p5", 1, 2, 0),
        (6, "p3", 0, 2, -11),
    ]
    assert contest.view.podium == contest.view.standings[:3]
    assert fold(None, contest.events) == contest.tournament == decode(encode(contest.tournament), type=Tournament)


def test_the_largest_view_that_a_socket_sends_fits_a_frame():
    contest = Contest(rounds=MAX_ROUNDS)
    for number in range(ABRIDGED_ENTRANTS):
        contest.send(Actor(f"{number:012}", "🂡" * 40), JoinTournament())
    players = [each.player for each in contest.tournament.entrants]
    contest.start()
    for _ in range(MAX_ROUNDS):
        contest.pair(Draw(tuple(zip(players[::2], players[1::2], strict=True))))
        contest.finish_round()
    assert not abridged(contest.view).abridged
    assert len(encode(contest.view)) < TOURNAMENTS.view_bytes


def worth(sitting):
    players = tuple(player.id for player in PLAYERS[: len(sitting.table.seats)])
    result = result_of(RoundTable("t", players), sitting.table, 120)
    return result.points, result.absent


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("seed", range(3))
def test_a_table_gives_the_share_of_opponents_finished_above(seats, seed):
    sitting = Sitting("chinese-poker", seats=seats, seed=seed).fill().finish()
    scores = sitting.table.scores
    for seat, points in enumerate(worth(sitting)[0]):
        others = scores[:seat] + scores[seat + 1 :]
        assert points == (sum(scores[seat] > other for other in others) + others.count(scores[seat]) / 2) / len(others)


def test_whoever_resigns_finishes_last_even_at_a_table_that_an_operator_ends():
    sitting = Sitting("chinese-poker", seats=3, hands=2).fill()
    sitting.send(1, Resign())
    sitting.send(SERVER, Abandon())
    assert worth(sitting) == ((0.75, 0, 0.75), ())


@pytest.mark.parametrize(
    ("seats", "came", "seconds", "expected"),
    [
        (2, [1], 120, ((0, 1), ("p0",))),
        (2, [], 120, ((0, 0), ("p0", "p1"))),
        (3, [0, 2], 120, ((0.75, 0, 0.75), ("p1",))),
        (2, [1], 119, ((0.5, 0.5), ())),
    ],
)
def test_whoever_does_not_come_in_time_forfeits(seats, came, seconds, expected):
    sitting = Sitting("chinese-poker", seats=seats)
    for player in came:
        sitting.send(PLAYERS[player], Join())
    sitting.now += 1000 * seconds
    sitting.send(SERVER, Abandon())
    assert worth(sitting) == expected
