"""League tables of the public matches between players that ended in a span of time."""

from typing import Any, NamedTuple

from sqlalchemy import Connection, case, func, literal, select, union_all

from threerows_services.archive.schema import months, records, results, seats
from threerows_services.results.totals import OUTCOMES, month_of

LATEST = 10**13 - 1

_HALF_A_MONTH_MS = 15 * 24 * 3600 * 1000
_SUMS = (*OUTCOMES, "score")


class League(NamedTuple):
    """Which matches count, and whose lines are shown."""

    game: str
    board: str
    rated: bool | None
    since: int
    until: int


def page(sql: Connection, league: League, skip: int, limit: int) -> list[Any]:
    """Rows of `player`, `place`, `won`, `drawn`, `lost` and `score`.

    Whole months are summed already. Only the days between each bound and the nearest start of a month are read seat by
    seat, and added or taken away, so a year costs little more than a month.
    """
    since, until = min(league.since, LATEST), min(max(league.since, league.until), LATEST)
    first, last = (month_of(time + _HALF_A_MONTH_MS) for time in (since, until))
    kinds = (False, True) if league.rated is None else (league.rated,)
    whole = select(months.c.player, *(months.c[name] for name in _SUMS)).filter_by(game=league.game)
    parts = (
        [whole.where(months.c.rated.in_(kinds), months.c.month >= first, months.c.month < last)] if first < last else []
    )
    for start, end in [(since, first), (last, until)] if parts else [(since, until)]:
        parts += [_seats(league.game, rated, start, end) for rated in kinds]
    each = union_all(*parts).subquery()
    sums = select(each.c.player, *(func.sum(each.c[name]).label(name) for name in _SUMS)).group_by(each.c.player)
    line = sums.subquery().c
    order = ((2 * line.won + line.drawn).desc(), line.score.desc())
    query = (
        select(*line, func.rank().over(order_by=order).label("place"))
        .where(records.c.player == line.player, records.c.game == league.game, records.c.board == league.board)
        .where(line.won + line.drawn + line.lost > 0)
    )
    return list(sql.execute(query.order_by(*order, line.player).offset(skip).limit(limit)))


def _seats(game: str, rated: bool, start: int, end: int) -> Any:
    """A span that runs backwards counts against."""
    sign = literal(1 if start <= end else -1, literal_execute=True)
    counts = (case((seats.c.outcome == outcome, sign), else_=0).label(outcome) for outcome in OUTCOMES)
    matches = select(results.c.position).filter_by(public=True, tournament=False, game=game, rated=rated, bots=False)
    matches = matches.where(~results.c.voided, results.c.ended >= min(start, end), results.c.ended < max(start, end))
    found = select(seats.c.player, *counts, (sign * seats.c.score).label("score"))
    return found.where(seats.c.position.in_(matches), seats.c.outcome.is_not(None))
