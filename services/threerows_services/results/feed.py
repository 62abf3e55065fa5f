"""The feed: the journal in its own order, as far as a viewer may list it."""

from typing import Any, NamedTuple

from sqlalchemy import Connection, select, true

from threerows_services.archive.schema import results
from threerows_services.journal.order import Name, cursors_at, resume
from threerows_services.results import projection
from threerows_services.results.lists import Filter, has_seat

_MOST_EXAMINED = 20_000


class Page(NamedTuple):
    items: list[tuple[Name, str]]
    """Each with the cursor that follows it."""
    cursor: str
    position: int
    resync: bool
    more: bool


def page(sql: Connection, wanted: Filter, after: str | None, limit: int) -> Page:
    """`after` is a cursor, "now", or `None` for the start. A rare filter can give a short page before the end."""
    last = projection.position(sql)
    start, resync = (last, False) if after == "now" else resume(sql, after or "0")
    end = max(start, min(last, start + _MOST_EXAMINED))
    query = select(results.c.position, results.c.tournament, results.c.id).where(*_conditions(wanted))
    rows = sql.execute(query.where(results.c.position.between(start + 1, end)).order_by("position").limit(limit)).all()
    position = rows[-1].position if len(rows) == limit else end
    names = [("tournament" if row.tournament else "table", row.id) for row in rows]
    *cursors, cursor = cursors_at(sql, [*(row.position for row in rows), position])
    return Page(list(zip(names, cursors, strict=True)), cursor, position, resync, position < last)


def _conditions(wanted: Filter) -> list[Any]:
    own = has_seat(results, wanted.viewer)
    public = results.c.public.is_not(False)  # with `=`, SQLite would read all public games by an index, and sort them
    listable = public | ((results.c.private | results.c.tournament) & own)
    found = [own if wanted.mine else true() if wanted.everything else listable if wanted.viewer else public]
    found += [results.c[name] == value for name in ("rated", "bots") if (value := getattr(wanted, name)) is not None]
    if wanted.player:
        found.append(has_seat(results, wanted.player, lambda seat: seat.seat.is_not(None)))
    return [*found, results.c.game.in_(wanted.games)]
