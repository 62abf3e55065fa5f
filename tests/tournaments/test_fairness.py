"""Nobody gains by staying away, and whoever comes gets a game."""

from itertools import combinations
from random import Random

import pytest
from msgspec.structs import replace

from tests.tournaments.contest import HOST, Contest, entrant
from threerows_domain.audit import audit
from threerows_domain.messages import SERVER, Actor
from threerows_domain.table import commands as table
from threerows_domain.table.dealing import shoe_for
from threerows_domain.table.decide import create, decide
from threerows_domain.table.seating import can_start_short
from threerows_domain.table.view import view
from threerows_domain.tournament import commands
from threerows_domain.tournament.events import Meeting
from threerows_domain.tournament.results import result_of
from threerows_domain.tournament.state import RoundTable, fold
from threerows_domain.tournament.tables import table_settings


def settle(cup, order, absent=()):
    """End every table. Those who come finish as in `order`, best first."""
    results = []
    for pairing in cup.tournament.unfinished:
        players, away = pairing.players, tuple(each for each in pairing.players if each in absent)
        below = [sum(other in away or order.index(other) > order.index(each) for other in players) for each in players]
        points = tuple(0 if each in away else n / (len(players) - 1) for each, n in zip(players, below, strict=True))
        scores = tuple(0 if away else 2 * n - len(players) + 1 for n in below)
        results.append(commands.TableResult(pairing.table, points, scores, away))
    if results:
        cup.send(SERVER, commands.RecordResults(results=tuple(results)))


def lines(cup):
    return {line.player: line for line in cup.view.standings}


def ids(count):
    return [entrant(number).id for number in range(count)]


@pytest.mark.parametrize("game", ["chinese-poker", "open-face"])
def test_whoever_comes_gets_a_game_if_anyone_else_did_and_finishes_above_those_who_did_not(game):
    cup, players, chance = Contest(4, game=game, seats=4).start(), tuple(ids(4)), Random(0)
    settings = table_settings(cup.tournament, 1, Meeting("t", players), False)
    shoe = shoe_for(settings, "5" * 64)
    for came in (set(some) for size in range(4) for some in combinations(players, size)):
        made = create(settings, 0, shoe)
        state, log = made.table, made.events
        steps = [(Actor(each, each), table.Join(entropy=each, seat=players.index(each))) for each in came]
        steps += [(Actor(each), table.Decline()) for each in players if each not in came and chance.random() < 0.5]
        chance.shuffle(steps)
        while state.status != "ended":
            now = 1 if steps else 120_000
            if state.status == "playing":
                seat = state.to_act[0]
                step = Actor(state.occupant(seat).player), view(state, seat).legal[0]
            else:
                step = (
                    steps.pop()
                    if steps
                    else (SERVER, table.StartShort() if can_start_short(state) else table.Abandon())
                )
            decision = decide(state, *step, now, shoe)
            state, log = decision.table, log + decision.events
        result = result_of(RoundTable("t", players), state, 120)
        assert (state.reason == "completed", audit(log).fault) == (len(came) > 1, None)
        came &= set(state.people)  # the others were too late for a table that was called off
        assert {each for each, points in zip(players, result.points, strict=True) if points} >= came
        assert set(state.people).isdisjoint(result.absent + result.excused)
        assert {*state.people, *result.absent, *result.excused} == set(players)
        if len(came) > 1:
            assert (set(state.people), set(result.absent)) == (came, set(players) - came)


@pytest.mark.parametrize("settings", [{"rounds": 4}, {"rounds": 3, "seats": 4}, {"format": "round-robin"}])
def test_with_random_absences_nobody_gains_by_staying_away(settings):
    for seed in range(60):
        chance = Random(seed)
        players = ids(chance.randint(3, 9))
        cup, came = Contest(len(players), seed=seed, **settings).start(), set()
        absent = {players[0]}
        while cup.tournament.status == "playing":
            before = {each.player: each for each in cup.tournament.entrants}
            draw = cup.pair()
            if "format" not in settings and any(not each.absences for each in cup.tournament.active):
                assert not any(before[each].absences for each in draw.byes)
            for each in draw.byes if "format" not in settings else ():
                assert cup.tournament.entrant(each).points == before[each].points or not before[each].absences
            absent = {players[0], *(each for each in players if chance.random() < 0.15)}
            seated = {each for meeting in draw.tables for each in meeting}
            came |= seated - absent
            settle(cup, chance.sample(players, len(players)), absent)
            for each in seated & absent:
                after = cup.tournament.entrant(each)
                assert after.points <= before[each].points and len(after.counted) <= len(before[each].counted)
            cup.refusal(entrant(chance.randrange(30)), commands.WithdrawFromTournament())
            if chance.random() < 0.3 and not cup.refusal(entrant(len(players)), commands.JoinTournament()):
                players.append(entrant(len(players)).id)
        placed = [line.player for line in cup.view.standings if line.placed]
        assert set(placed) <= came and [line.player for line in cup.view.standings][: len(placed)] == placed
        assert {*cup.events[-1].winners, *(line.player for line in cup.view.podium)} <= set(placed)
        assert fold(None, cup.events) == cup.tournament


def test_a_no_show_whose_opponent_is_removed_has_no_place():
    cup = Contest(4, rounds=1).start()
    cup.pair(commands.Draw((("p0", "p1"), ("p2", "p3"))))
    called_off = commands.TableResult(cup.tournament.pairings[0].table, (1, 0), (0, 0), ("p1",), ("p0",))
    cup.send(SERVER, commands.RecordResults(results=(called_off,)))
    settle(cup, ids(4))
    assert (cup.events[-1].winners, lines(cup)["p0"].placed) == (("p2",), False)


def test_a_bye_counts_as_a_game_against_ones_own_points():
    cup = Contest(5, rounds=3).start()
    for pairs, bye in ("12 34", "0"), ("01 23", "4"), ("03 14", "2"):
        cup.pair(commands.Draw(tuple((f"p{a}", f"p{b}") for a, b in pairs.split()), (f"p{bye}",)))
        settle(cup, ["p0", "p1", "p3", "p2", "p4"])
    assert (lines(cup)["p0"].points, lines(cup)["p0"].tiebreak) == (3, 7)


def test_the_winners_of_a_larger_and_a_smaller_table_are_level():
    cup = Contest(7, seats=4, rounds=1).start()
    cup.pair()
    settle(cup, ids(7))
    assert len(cup.events[-1].winners) == 2


def test_one_who_wins_once_and_leaves_a_round_robin_decides_nothing():
    cup = Contest(4, format="round-robin").start()
    while cup.tournament.status == "playing":
        draw = cup.pair()
        ring = {frozenset(("p1", "p2")): "p1", frozenset(("p2", "p3")): "p2", frozenset(("p1", "p3")): "p3"}
        winners = [ring.get(frozenset(pair), "p0") for pair in draw.tables]
        settle(cup, [*winners, *ids(4)])
        cup.refusal(entrant(0), commands.WithdrawFromTournament())
    assert [(line.place, line.placed) for line in cup.view.standings] == [(1, True)] * 3 + [(4, False)]


@pytest.mark.parametrize("way_out", ["removed", "withdraws early", "voided afterwards"])
def test_a_leader_who_is_out_does_not_win_unless_the_tournament_was_stored_under_the_first_rules(way_out):
    cup = Contest(3, rounds=5).start()
    cup.pair(commands.Draw((("p0", "p1"),), ("p2",)))
    settle(cup, ids(3))
    if way_out == "voided afterwards":
        cup.send(entrant(1), commands.WithdrawFromTournament())
        cup.send(entrant(2), commands.WithdrawFromTournament())
        assert cup.view.podium[0].player == "p0"
        ended, cup.now = cup.view.ended, cup.now + 1
        cup.send(SERVER, commands.Disqualify(player="p0"))
        assert cup.view.ended == ended
    else:
        cup.send(
            *(
                (HOST, commands.RemoveEntrant(player="p0"))
                if way_out == "removed"
                else (entrant(0), commands.WithdrawFromTournament())
            )
        )
        cup.send(entrant(2), commands.WithdrawFromTournament())
    assert cup.view.status == "ended" and "p0" not in [line.player for line in cup.view.podium]
    assert (lines(cup)["p0"].placed, lines(cup)["p0"].disqualified) == (False, way_out != "withdraws early")
    first_rules = fold(None, [replace(cup.events[0], standings_version=1), *cup.events[1:]])
    assert first_rules.standings()[0].player == "p0"
