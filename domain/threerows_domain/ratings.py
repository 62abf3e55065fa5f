"""What a rated match does to its players' ratings.

Matches count one after another, each from the ratings that the one before left. So playing many at once is worth
exactly what playing them in turn is.
"""

from collections.abc import Sequence
from itertools import permutations
from math import sqrt
from typing import Literal

from msgspec import Struct
from openskill.models import PlackettLuce

from threerows_domain.messages import Seat, Skill
from threerows_domain.table.events import RATING_VERSION
from threerows_domain.table.state import Table

NEWCOMER = Skill(rating=1500, deviation=350)
MOST_FROM_ONE_OPPONENT = 400
"""The most rating that a player can win from, or lose to, any one other, all their matches taken together."""
ESTABLISHED_MATCHES = 10
ESTABLISHED_OPPONENTS = 3

_OPPONENTS_KEPT = 16
_LEAST_DEVIATION = 60
"""Keeps an old hand's rating moving."""

_PRECISION_UNIT = 1e-12
_MODEL = PlackettLuce(mu=NEWCOMER.rating, sigma=NEWCOMER.deviation, beta=NEWCOMER.deviation / 2, tau=0)

Outcome = Literal["won", "drawn", "lost"]


class Rating(Struct, frozen=True, array_like=True):
    """One player's rated matches of one game, added up."""

    won: int = 0
    drawn: int = 0
    lost: int = 0
    gained: int = 0
    precision: int = 0
    gained_from: dict[str, int] = {}
    """By opponent, for those with whom the most rating has changed hands."""

    @property
    def matches(self) -> int:
        return self.won + self.drawn + self.lost

    @property
    def skill(self) -> Skill:
        deviation = 1 / sqrt(NEWCOMER.deviation**-2 + self.precision * _PRECISION_UNIT)
        return Skill(NEWCOMER.rating + self.gained, max(_LEAST_DEVIATION, round(deviation)))

    @property
    def provisional(self) -> bool:
        return self.matches < ESTABLISHED_MATCHES or len(self.gained_from) < ESTABLISHED_OPPONENTS


class Finish(Struct, frozen=True, array_like=True, gc=False):
    """How one seat ended a match. A lower `rank` is better."""

    player: str
    outcome: Outcome
    rank: int
    resigned: bool


class RatedMatch(Struct, frozen=True, array_like=True, gc=False):
    """All that rating needs of a table."""

    finishes: tuple[Finish, ...]
    seated_skills: tuple[Skill, ...] | None
    """Only where `table_created` lacks `rated`. Such a match was counted from these, uncapped, and keeps its worth."""
    version: int = RATING_VERSION

    @property
    def players(self) -> list[str]:
        return [finish.player for finish in self.finishes]


def was_played(table: Table) -> bool:
    """Whether a table has ended with a result for each seat."""
    return table.status == "ended" and table.reason != "abandoned"


def outcome(table: Table, seat: Seat) -> Outcome:
    if table.winners:
        return "won" if seat in table.winners else "lost"
    return "lost" if table.occupant(seat).resigned else "drawn"


def rated_match(table: Table) -> RatedMatch | None:
    if not (table.rated and was_played(table)):
        return None
    occupants, older = list(map(table.occupant, range(len(table.seats)))), not table.settings.rated
    # A resigned seat's score is partly the server's doing, so such seats share the last place.
    order = [
        (occupant.resigned, -score if older or not occupant.resigned else 0)
        for occupant, score in zip(occupants, table.scores, strict=True)
    ]
    finishes = tuple(
        Finish(occupant.player, outcome(table, seat), sorted(order).index(order[seat]), occupant.resigned)
        for seat, occupant in enumerate(occupants)
    )
    skills = tuple(occupant.skill or NEWCOMER for occupant in occupants) if older else None
    return RatedMatch(finishes, skills, table.settings.rating_version)


def rate(match: RatedMatch, ratings: Sequence[Rating]) -> list[Rating]:
    """By seat, the ratings after a match, from those before it."""
    skills = match.seated_skills or [rating.skill for rating in ratings]
    teams = [[_MODEL.rating(mu=skill.rating, sigma=skill.deviation)] for skill in skills]
    outcomes = [[new for (new,) in _MODEL.rate(teams, ranks=ranks)] for ranks in _orders(match)]
    after = []
    for finish, rating, old, *new in zip(match.finishes, ratings, skills, *outcomes, strict=True):
        mu, precision = sum(each.mu for each in new) / len(new), sum(each.sigma**-2 for each in new) / len(new)
        after.append(_after(match, finish, rating, round(mu - old.rating), precision - old.deviation**-2))
    return after


def _orders(match: RatedMatch) -> list[list[float]]:
    """A tie is worth the mean of every way to break it. In version 1, third place could gain what two winners did."""
    ranks = [finish.rank for finish in match.finishes]
    if match.version == 1 or len(ranks) == 2 or len(set(ranks)) == len(ranks):
        return [list(ranks)]
    return [
        list(places)
        for places in permutations(range(len(ranks)))
        if all(rank <= place < rank + ranks.count(rank) for rank, place in zip(ranks, places, strict=True))
    ]


def _after(match: RatedMatch, finish: Finish, before: Rating, gain: int, precision: float) -> Rating:
    capped = match.seated_skills is None
    if capped and finish.resigned:
        gain = min(gain, 0)
    opponents = [player for player in match.players if player != finish.player]
    gained, gained_from = before.gained, dict(before.gained_from)
    for index, opponent in enumerate(opponents):
        so_far = gained_from.get(opponent, 0)
        total = so_far + (gain + index) // len(opponents)  # whole shares that add up to the gain
        if capped:
            total = min(max(total, min(so_far, -MOST_FROM_ONE_OPPONENT)), max(so_far, MOST_FROM_ONE_OPPONENT))
        gained += total - so_far
        gained_from[opponent] = total
    while len(gained_from) > _OPPONENTS_KEPT:
        del gained_from[min((abs(net), player) for player, net in gained_from.items() if player not in opponents)[1]]
    return Rating(
        before.won + (finish.outcome == "won"),
        before.drawn + (finish.outcome == "drawn"),
        before.lost + (finish.outcome == "lost"),
        gained,
        before.precision + round(precision / _PRECISION_UNIT),
        gained_from,
    )
