"""Properties of whole tournaments. What could have been avoided is found by trying every seating."""

from collections import Counter
from itertools import combinations

import pytest

from tests.tournaments.contest import Contest, entrant
from threerows_domain.tournament.commands import JoinTournament, WithdrawFromTournament
from threerows_domain.tournament.pairing.groups import table_sizes
from threerows_domain.tournament.pairing.round_robin import round_robin
from threerows_domain.tournament.pairing.swiss import SECTION
from threerows_domain.tournament.standings import Entrant

SIZES = [*range(2, 14), 17, 32, 63, 200]
EVERY_SIZE = [size if size in SIZES else pytest.param(size, marks=pytest.mark.slow) for size in range(2, 201)]


def meetings(tables):
    return [frozenset(pair) for players in tables for pair in combinations(players, 2)]


def can_seat(players, sizes, met):
    """Whether these players fit tables of these sizes with no meeting repeated."""
    if not players:
        return True
    first, *others = players
    return any(
        can_seat([each for each in others if each not in group], sizes[:place] + sizes[place + 1 :], met)
        for place in map(sizes.index, set(sizes))
        for group in combinations(others, sizes[place] - 1)
        if met.isdisjoint(meetings([(first, *group)]))
    )


def play_and_check(contest, churn=False):
    seats, met, byes, newcomer = contest.view.seats, set(), Counter(), len(contest.view.standings)
    while contest.view.status == "playing":
        active = [each.player for each in contest.tournament.active]
        may_rest = [each for each in active if byes[each] == min(byes[other] for other in active)]
        draw = contest.pair()
        assert sorted(sum(draw.tables, draw.byes)) == sorted(active)
        assert len(draw.byes) == (len(active) % 2 if seats == 2 else 0) and set(draw.byes) <= set(may_rest)
        sizes = [len(players) for players in draw.tables]
        assert 2 <= min(sizes) <= max(sizes) <= min(seats, min(sizes) + 1) and len(sizes) <= -(-len(active) // seats)
        if not met.isdisjoint(meetings(draw.tables)):
            fields = [[each for each in active if each != rests] for rests in may_rest] if draw.byes else [active]
            assert not any(can_seat(field, sizes, met) for field in fields), f"round {contest.view.round}"
        met.update(meetings(draw.tables))
        byes.update(draw.byes)
        if churn and contest.random.random() < 0.4:
            contest.refusal(entrant(contest.random.randrange(newcomer)), WithdrawFromTournament())
        if churn and contest.random.random() < 0.4:
            contest.refusal(entrant(newcomer), JoinTournament())
            newcomer += 1
        contest.finish_round()
    tables = [event for event in contest.events if hasattr(event, "scores")]
    total = sum(sum(event.points) for event in tables) + byes.total()
    assert sum(line.points for line in contest.view.standings) == pytest.approx(total)


@pytest.mark.parametrize("entrants", EVERY_SIZE)
def test_a_swiss_seats_everyone_once_and_repeats_nothing_that_it_could_avoid(entrants):
    play_and_check(Contest(entrants, seed=entrants, rounds=min(entrants + 1, 9)).start())
    play_and_check(Contest(entrants, seed=-entrants, rounds=6).start(), churn=True)


@pytest.mark.parametrize(("entrants", "rounds"), [(5, 4), (5, 5), (6, 4), (6, 5), (7, 7), (8, 6), (8, 7), (10, 9)])
def test_a_small_swiss_is_never_drawn_into_a_round_that_must_repeat_a_meeting(entrants, rounds):
    for seed in range(10):
        contest, met = Contest(entrants, seed=seed, rounds=rounds).start(), []
        while contest.view.status == "playing":
            met += meetings(contest.pair().tables)
            contest.finish_round()
        assert len(set(met)) == len(met) == rounds * (entrants // 2), f"seed {seed}"


@pytest.mark.parametrize("seats", [3, 4])
@pytest.mark.parametrize("entrants", EVERY_SIZE)
def test_larger_tables_shrink_before_anyone_sits_out(entrants, seats):
    # Past a dozen entrants the search is not exhaustive, so it is held only to the rounds that such a field needs.
    rounds = 5 if entrants <= 12 else 3 if entrants < 40 else None
    play_and_check(Contest(entrants, seed=entrants, seats=seats, rounds=rounds).start())


def test_swaps_remove_the_repeats_that_a_bounded_search_leaves():
    play_and_check(Contest(145, seed=145, seats=4).start())


def test_a_field_that_is_matched_in_sections_repeats_nothing():
    play_and_check(Contest(2 * SECTION + 45, rounds=5).start())


@pytest.mark.parametrize("seed", range(5))
def test_a_swiss_pairs_as_closely_by_points_as_can_be(seed):
    def least_gaps(players):
        if not players:
            return 0
        first, *others = players
        fresh = [other for other in others if frozenset((first, other)) not in met]
        costs = (gap(first, other) + least_gaps([each for each in others if each != other]) for other in fresh)
        return min(costs, default=float("inf"))

    def gap(one, other):
        return (points[one] - points[other]) ** 2

    contest, met = Contest(10, seed=seed, rounds=4).start(), set()
    while contest.view.status == "playing":
        points = {line.player: line.points for line in contest.view.standings}
        draw = contest.pair()
        assert sum(gap(*pair) for pair in draw.tables) == least_gaps(list(points))
        met.update(meetings(draw.tables))
        contest.finish_round()


@pytest.mark.parametrize("entrants", EVERY_SIZE)
def test_a_round_robin_has_every_meeting_once(entrants):
    field = [Entrant(f"p{number}", "", 0) for number in range(entrants)]
    draws = [round_robin(field, played) for played in range(entrants - 1 + entrants % 2)]
    players = sorted(each.player for each in field)
    assert all(sorted(sum(draw.tables, draw.byes)) == players for draw in draws)
    assert Counter(meetings(pair for draw in draws for pair in draw.tables)) == Counter(meetings([players]))
    assert sorted(player for draw in draws for player in draw.byes) == (players if entrants % 2 else [])


def test_in_a_round_robin_a_withdrawn_opponent_is_a_free_point():
    contest = Contest(4, format="round-robin").start()
    contest.send(entrant(3), WithdrawFromTournament())
    for _ in range(3):
        contest.pair()
        contest.finish_round()
    assert contest.view.reason == "completed"
    assert [each.byes for each in contest.tournament.entrants] == [1, 1, 1, 0]


def test_table_sizes():
    assert [table_sizes(*case) for case in ((5, 4), (4, 3), (9, 4), (2, 4))] == [[3, 2], [2, 2], [3, 3, 3], [2]]
