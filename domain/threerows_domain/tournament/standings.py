"""Entrants, and the order in which they stand."""

from collections.abc import Sequence

from msgspec import Struct

from threerows_domain.table.commands import Level

POINT = 120
"""Points are summed in 120ths, which every share of a table is a whole number of, so that equal totals are equal."""


class Entrant(Struct, frozen=True, gc=False, omit_defaults=True):
    """One entrant's tournament so far."""

    player: str
    name: str
    since: int
    """The `seq` at which they last entered."""
    bot: Level | None = None
    program: bool = False
    withdrawn: bool = False
    points: int = 0
    """In units of `POINT`."""
    score: int = 0
    opponents: tuple[int, ...] = ()
    """Their places in the list of entrants, once for each meeting."""
    byes: int = 0
    absences: int = 0
    """How many rounds in a row they have not turned up for."""


class Standing(Struct, frozen=True, gc=False):
    """A line of the standings. `tiebreak` is the sum of the opponents' points; `score`, that of the table scores."""

    player: str
    name: str
    place: int
    points: float
    tiebreak: float
    score: int
    withdrawn: bool
    bot: Level | None = None
    program: bool = False


def standings(entrants: Sequence[Entrant]) -> tuple[Standing, ...]:
    """Best first: by points, then tiebreak, then score. Entrants who are level on all three share a place."""
    points = [entrant.points for entrant in entrants]
    merits = [(each.points, sum(map(points.__getitem__, each.opponents)), each.score) for each in entrants]
    places: dict[tuple[int, int, int], int] = {}
    lines = []
    for position, number in enumerate(sorted(range(len(entrants)), key=merits.__getitem__, reverse=True), start=1):
        entrant, merit = entrants[number], merits[number]
        lines.append(
            Standing(
                entrant.player,
                entrant.name,
                places.setdefault(merit, position),
                merit[0] / POINT,
                merit[1] / POINT,
                entrant.score,
                entrant.withdrawn,
                entrant.bot,
                entrant.program,
            )
        )
    return tuple(lines)
