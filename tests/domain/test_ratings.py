"""Ratings reward a better finish, keep their worth, and are hard to climb with an accomplice."""

from itertools import product

from tests.domain.playing import START, Sitting
from threerows_domain.messages import Actor, Skill
from threerows_domain.ratings import NEWCOMER, Finish, RatedMatch, Rating, rate, rated_match
from threerows_domain.table.commands import Join, Resign

GAME = "east-west"


def match(number, *players, game=GAME, at=None, skill=NEWCOMER, rated=True):
    """A table that all but the first player resign, each having sat down with `skill`."""
    sitting = Sitting(game, seats=len(players), seed=number, quick_match=True, rated=rated, turn_seconds=60)
    for player in players:
        sitting.send(Actor(player, player, skill), Join())
    sitting.now = at or START + number
    for seat in range(1, len(players)):
        sitting.send(seat, Resign())
    return sitting.table


def in_turn(tables):
    ratings = {}
    for result in map(rated_match, tables):
        after = rate(result, [ratings.get(player, Rating()) for player in result.players])
        ratings.update(zip(result.players, after, strict=True))
    return ratings


def test_a_win_between_newcomers_is_worth_what_it_always_was():
    found = in_turn([match(0, "a", "b")])
    assert (found["a"].skill, found["b"].skill) == (Skill(1611, 339), Skill(1389, 339))


def test_a_draw_is_worth_what_it_always_was():
    """openskill 6.1.3 gives +9 and +170, so a rebuild with it would change everyone's rating."""
    finishes = tuple(Finish(player, "drawn", 0, False) for player in "ab")
    drawn = RatedMatch(finishes, (Skill(1700, 100), Skill(1500, 350)))
    assert [rating.gained for rating in rate(drawn, [Rating(), Rating()])] == [-3, 31]


def test_no_single_opponent_takes_a_newcomer_past_1900_or_out_of_provisional():
    found = in_turn([match(n, "a", "b") for n in range(100)])
    assert (found["a"].skill.rating, found["b"].skill.rating, found["a"].provisional) == (1900, 1100, True)


def test_meeting_many_others_does_not_free_an_accomplice_to_give_again():
    farmed = [match(n, "a", "b") for n in range(20)] + [match(20 + n, "a", f"x{n}") for n in range(40)]
    before, after = in_turn(farmed)["a"], in_turn([*farmed, match(99, "a", "b")])["a"]
    assert (after.gained, len(after.gained_from), after.provisional) == (before.gained, 16, False)


def test_a_seat_that_resigned_never_gains_even_beside_a_stronger_one_that_did_too():
    result = rated_match(match(0, "a", "b", "c", "d", game="chinese-poker"))
    weak, strong = Rating(gained=-900), Rating(gained=900)
    assert rate(result, [strong, weak, strong, strong])[1].gained <= weak.gained


def test_tables_from_older_logs_keep_the_worth_that_they_had():
    assert in_turn([match(n, "a", "b", rated=False) for n in range(100)])["a"].skill.rating == 12_600


def gains(ranks, version=2):
    finishes = tuple(Finish(f"p{seat}", "drawn", rank, False) for seat, rank in enumerate(ranks))
    return [rating.gained for rating in rate(RatedMatch(finishes, None, version), [Rating()] * len(ranks))]


def test_among_equals_a_lower_finish_always_gains_less_and_a_tie_gains_the_same():
    for seats in (2, 3, 4):
        for scores in product(range(seats), repeat=seats):
            gained = gains([sorted(scores).index(score) for score in scores])
            for (score, gain), (other_score, other_gain) in product(zip(scores, gained, strict=True), repeat=2):
                assert (score < other_score) == (gain > other_gain), (scores, gained)
            assert abs(sum(gained)) <= seats / 2


def test_a_tie_at_a_table_from_before_that_rule_keeps_its_worth():
    assert (gains([0, 0, 2, 3], version=1), gains([0, 0, 2, 3])) == ([39, 39, 39, -117], [91, 91, -13, -170])
