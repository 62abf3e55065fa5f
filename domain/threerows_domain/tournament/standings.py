"""Entrants, and the order in which they stand."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from threerows_domain.table.commands import Level
from threerows_domain.tournament.events import TournamentCreated

STANDINGS_VERSION = 2

POINT = 120
"""Points are summed in 120ths, which every share of a table is a whole number of, so that equal totals are equal."""


class Counted(Struct, frozen=True, gc=False, array_like=True):
    """A round that an entrant came to, or a bye. `faced` are those whose points make its tiebreak."""

    faced: tuple[int, ...]
    points: int
    score: int = 0
    opponents: int = 1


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
    counted: tuple[Counted, ...] = ()
    came: int = 0
    missed: int = 0
    disqualified: bool = False


class Standing(Struct, frozen=True, gc=False):
    """A line of the standings. One who is not `placed` comes after all who are, and can win nothing."""

    player: str
    name: str
    place: int
    points: float
    tiebreak: float
    score: int
    withdrawn: bool
    bot: Level | None = None
    program: bool = False
    disqualified: bool = False
    placed: bool = True


class _Merit(NamedTuple):
    placed: bool
    points: int
    tiebreak: int
    """In twelfths of the points' unit, since it averages over up to four players."""
    score_each: int
    """The score against each opponent, in sixths."""
    score: int


def standings(
    entrants: Sequence[Entrant], settings: TournamentCreated, rounds: int, ended: bool
) -> tuple[Standing, ...]:
    """Best first: by points, then tiebreak, then score. Entrants who are level on all three share a place."""
    merits = _merits(entrants, settings, rounds, ended) if settings.standings_version > 1 else _first_merits(entrants)
    ranks = [merit[:4] for merit in merits]
    places: dict[tuple[int, ...], int] = {}
    lines = []
    for position, number in enumerate(sorted(range(len(entrants)), key=ranks.__getitem__, reverse=True), start=1):
        entrant, merit = entrants[number], merits[number]
        lines.append(
            Standing(
                entrant.player,
                entrant.name,
                places.setdefault(ranks[number], position),
                merit.points / POINT,
                merit.tiebreak / POINT / 12,
                merit.score,
                entrant.withdrawn,
                entrant.bot,
                entrant.program,
                entrant.disqualified,
                merit.placed,
            )
        )
    return tuple(lines)


def _merits(entrants: Sequence[Entrant], settings: TournamentCreated, rounds: int, ended: bool) -> list[_Merit]:
    if settings.format == "round-robin":
        games = len(entrants) - 1
        short = [2 * each.missed > games or (each.withdrawn and 2 * each.came < games) for each in entrants]
        counted = _annulling(entrants, {number for number, is_short in enumerate(short) if is_short})
    else:
        short = [each.withdrawn and 2 * len(each.counted) < rounds for each in entrants]
        counted = [each.counted for each in entrants]
    points = [sum(each.points for each in own) for own in counted]
    merits = []
    for entrant, own, is_short, own_points in zip(entrants, counted, short, points, strict=True):
        never_came = not entrant.came and bool(ended or entrant.missed or entrant.withdrawn)
        merits.append(
            _Merit(
                not (entrant.disqualified or never_came or is_short),
                own_points,
                sum(12 * sum(map(points.__getitem__, each.faced)) // len(each.faced) for each in own),
                sum(6 * each.score // each.opponents for each in own),
                sum(each.score for each in own),
            )
        )
    return merits


def _annulling(entrants: Sequence[Entrant], annulled: set[int]) -> list[tuple[Counted, ...]]:
    """A game against one of these becomes a bye, which is what those who never met them get."""
    return [
        ()
        if number in annulled
        else tuple(Counted((number,), POINT) if each.faced[0] in annulled else each for each in entrant.counted)
        for number, entrant in enumerate(entrants)
    ]


def _first_merits(entrants: Sequence[Entrant]) -> list[_Merit]:
    """For tournaments stored with version 1: everyone is placed, and the tiebreak sums all opponents' points."""
    points = [entrant.points for entrant in entrants]
    return [
        _Merit(True, each.points, 12 * sum(map(points.__getitem__, each.opponents)), each.score, each.score)
        for each in entrants
    ]
