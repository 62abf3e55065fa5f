"""What a finished table is worth to each of its players. Pure.

A table records each player's skill as they sit down, so its effect on them follows from its own log. A rating is the
sum of those effects. It therefore comes out the same in whatever order tables are counted, live or in a rebuild.
"""

from math import sqrt

from openskill.models import PlackettLuce

from threerows_domain.messages import Seat
from threerows_domain.table.commands import Skill
from threerows_domain.table.state import Table

NEWCOMER = Skill(rating=1500, deviation=350)
_LEAST_DEVIATION = 60
"""Keeps an old hand's rating moving."""

_PRECISION_UNIT = 1e-12
_MODEL = PlackettLuce(mu=NEWCOMER.rating, sigma=NEWCOMER.deviation, beta=NEWCOMER.deviation / 2, tau=0)


def skill_after(gained: int, precision: int) -> Skill:
    """A player's skill from the sums of their `gained` and `precision` counts."""
    deviation = 1 / sqrt(NEWCOMER.deviation**-2 + precision * _PRECISION_UNIT)
    return Skill(NEWCOMER.rating + gained, max(_LEAST_DEVIATION, round(deviation)))


def counts(table: Table) -> list[dict[str, int]]:
    """By seat, what an ended table adds to the player's record. An abandoned one adds nothing."""
    seats = range(len(table.seats))
    if table.reason == "abandoned":
        return [{} for _ in seats]
    added = [{_outcome(table, seat): 1} for seat in seats]
    if table.rated:
        skills = [table.occupant(seat).skill or NEWCOMER for seat in seats]
        standings = [(table.occupant(seat).resigned, -table.scores[seat]) for seat in seats]
        teams = [[_MODEL.rating(mu=skill.rating, sigma=skill.deviation)] for skill in skills]
        rated = _MODEL.rate(teams, ranks=[sorted(standings).index(standing) for standing in standings])
        for record, before, (after,) in zip(added, skills, rated, strict=True):
            precision = (after.sigma**-2 - before.deviation**-2) / _PRECISION_UNIT
            record |= {"rated": 1, "gained": round(after.mu - before.rating), "precision": round(precision)}
    return added


def _outcome(table: Table, seat: Seat) -> str:
    if table.winners:
        return "won" if seat in table.winners else "lost"
    return "lost" if table.occupant(seat).resigned else "drawn"
