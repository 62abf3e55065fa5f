"""The filters of lists, and the query for a page of what has ended."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Executable,
    String,
    Table,
    bindparam,
    exists,
    select,
    union_all,
)

from threerows_domain.table.state import Status
from threerows_services.archive.schema import results, seats
from threerows_services.redis.index import Position, Range

Order = Literal["created", "ended"]

_EITHER = (False, True)


class Filter(Struct, frozen=True, kw_only=True):
    """What `viewer` asks for. `since` and `until` bound the time that the list is ordered by."""

    games: tuple[str, ...]
    viewer: str | None = None
    everything: bool = False
    """For an operator: other people's private ones too."""
    tournaments: bool = False
    status: Status | None = None
    mine: bool = False
    player: str | None = None
    played: bool = False
    """Only where `player` was dealt a hand, as in their history."""
    rated: bool | None = None
    bots: bool | None = None
    since: int | None = None
    until: int | None = None
    order: Order = "created"
    oldest_first: bool = False


def page(sql: Connection, wanted: Filter, span: Range, limit: int) -> list[Position]:
    viewer, player = wanted.viewer and "viewer", wanted.player and "player"
    query = _query(replace(wanted, viewer=viewer, player=player, since=None, until=None, status=None))
    bounds = dict(zip(("low", "low_id", "high", "high_id"), (*span.low, *span.high), strict=True))
    found = sql.execute(query, {"viewer": wanted.viewer, "player": wanted.player, "most": limit, **bounds})
    return [(time, id) for time, id in found]


def has_seat(of: Table, player: Any, *conditions: Any) -> ColumnElement[bool]:
    """Whether a player has a row in `seats` beside a row of `of`. A condition is a function of that row's columns."""
    other = seats.alias()
    return exists().where(
        other.c.position == of.c.position, other.c.player == player, *(c(other.c) for c in conditions)
    )


@lru_cache(512)
def _query(wanted: Filter) -> Executable:
    """Each combination of the filters is a short range of an index, so a page costs the same however rare it is."""

    def first(query: Any, time: Any, id: Any) -> Any:
        order = (time, id) if wanted.oldest_first else (time.desc(), id.desc())
        return query.order_by(*order).limit(bindparam("most"))

    low, high, ranges = bindparam("low", type_=BigInteger), bindparam("high", type_=BigInteger), []
    filters = {"tournament": [wanted.tournaments], "game": wanted.games}
    filters |= {
        name: _EITHER if value is None else [value] for name, value in [("rated", wanted.rated), ("bots", wanted.bots)]
    }
    for table, choices, conditions in _sources(wanted):
        time, id, choices = table.c[wanted.order], table.c.id, choices | filters
        within = (time > low) | (id > bindparam("low_id")), (time < high) | (id < bindparam("high_id"))
        for values in product(*choices.values()):
            equal = (table.c[name] == value for name, value in zip(choices, values, strict=True))
            found = select(time.label("time"), id).where(*equal, time.between(low, high), *within, *conditions)
            ranges.append(select(first(found, time, id).subquery()))
    merged = union_all(*ranges).subquery()
    query: Executable = first(select(merged).distinct(), merged.c.time, merged.c.id)
    return query


def _sources(wanted: Filter) -> Iterator[tuple[Table, dict[str, Any], list[Any]]]:
    """Where to look: a table, the values that some of its columns may have, and any further conditions."""
    viewer, player, seated = (
        bindparam("viewer", type_=String),
        bindparam("player", type_=String),
        seats.c.seat.is_not(None),
    )
    if wanted.everything and wanted.player:
        yield seats, {"player": [player], "private": _EITHER, "played": _EITHER}, [seated]
    elif wanted.played:
        yield seats, {"player": [player], "private": _EITHER if wanted.mine else [False], "played": [True]}, []
    else:
        if wanted.player and not wanted.mine:
            yield seats, {"player": [player], "private": [False], "played": [True]}, []
        elif not wanted.mine:
            yield results, {"public": _EITHER if wanted.everything else [True]}, []
        if wanted.viewer:
            private = _EITHER if wanted.mine or wanted.tournaments else [True]
            beside = [has_seat(seats, player, lambda other: other.seat.is_not(None))] if wanted.player else []
            yield seats, {"player": [viewer], "private": private, "played": _EITHER}, beside
