"""What an ended table or tournament adds to `results` and `seats`. Pure."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from threerows_domain import ratings
from threerows_domain.stats import Sums
from threerows_domain.table.state import Table
from threerows_domain.tournament.state import Tournament

Row = dict[str, Any]


class Result(NamedTuple):
    """`seats` has a row for each person who may list it as their own: a host or a guest who never sat down too."""

    row: Row
    seats: list[Row]
    match: ratings.RatedMatch | None
    sums: dict[str, Sums]
    """By player, for those with an `outcome`: their hands, added up."""


def result_of(state: Table | Tournament, sums: Sequence[Sums] = ()) -> Result:
    """`sums` are a table's, by seat."""
    return _of_table(state, sums) if isinstance(state, Table) else _of_tournament(state)


def _of_table(table: Table, sums: Sequence[Sums]) -> Result:
    """One at which no hand was dealt is of no interest to the public."""
    listed = _listed(table, table.ended_at, table.rated, table.has_bots)
    seats = {player: _member(listed, player) for player in table.members}
    for seat, occupant in enumerate(table.seats):
        if occupant and not occupant.bot:
            seats[occupant.player] |= {"seat": seat, "played": bool(table.hand)}
            if table.hand and ratings.was_played(table):
                seats[occupant.player] |= {"outcome": ratings.outcome(table, seat), "score": table.scores[seat]}
    public = bool(table.hand) and not table.settings.private
    by_player = {player: sums[row["seat"]] if sums else () for player, row in seats.items() if row["outcome"]}
    return Result(listed | {"public": public}, list(seats.values()), ratings.rated_match(table), by_player)


def _of_tournament(tournament: Tournament) -> Result:
    settings, entrants = tournament.settings, tournament.entrants
    listed = _listed(tournament, tournament.ended_at, settings.rated, any(entrant.bot for entrant in entrants))
    seats = {settings.host: _member(listed, settings.host)}
    for number, entrant in enumerate(entrants):
        if not entrant.bot:
            seats[entrant.player] = _member(listed, entrant.player) | {"seat": number, "played": bool(tournament.round)}
    return Result(listed | {"public": bool(tournament.round) and not settings.private}, list(seats.values()), None, {})


def _listed(state: Table | Tournament, ended: int | None, rated: bool, bots: bool) -> Row:
    settings = state.settings
    flags = {"tournament": isinstance(state, Tournament), "rated": rated, "bots": bots, "private": settings.private}
    return {"id": state.id, "game": settings.game, "created": settings.at, "ended": ended, **flags}


def _member(listed: Row, player: str) -> Row:
    return listed | {"player": player, "seat": None, "played": False, "outcome": None, "score": None}
