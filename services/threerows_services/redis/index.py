"""Paged lists that never scan: the lobby, histories and leaderboards.

An index is a sorted set whose members are `{list}|{13 digits}|{id}`. A page costs the same however long the list is.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from threerows_domain.refusal import Refusal
from threerows_services.redis.script import Script
from threerows_services.redis.store import Store

_PAGE = Script(__name__, "page")
_CURSOR = re.compile(r"([0-9]{13})-([A-Za-z0-9_-]{1,40})")
_GREATEST = 10**13 - 1

Position = tuple[int, str]
"""A place in a list: a number, which is usually a time, and an id."""


class Range(NamedTuple):
    """The part of a list that lies strictly between two positions, and the end from which it is read."""

    low: Position
    high: Position
    oldest_first: bool

    @classmethod
    def of(cls, since: int | None = None, until: int | None = None, *, oldest_first: bool = False) -> "Range":
        """The numbers from `since` up to but not including `until`."""
        high = _GREATEST if until is None else min(until, _GREATEST)
        return cls((min(since or 0, _GREATEST), ""), (high, ""), oldest_first)

    def after(self, position: Position) -> "Range":
        if self.oldest_first:
            return self._replace(low=max(self.low, position))
        return self._replace(high=min(self.high, position))

    def past(self, number: int) -> Position:
        """A position beyond all those with this number, which gives away no id."""
        return number, "z" * 40 if self.oldest_first else "-"

    def after_cursor(self, cursor: str | None) -> "Range":
        if cursor is None:
            return self
        if not (match := _CURSOR.fullmatch(cursor)):
            raise Refusal("bad_request", "That cursor did not come from this list.")
        return self.after((int(match[1]), match[2]))

    def first(self, found: Iterable[Position], limit: int) -> list[Position]:
        """Merge what several lists gave."""
        return sorted(set(found), reverse=not self.oldest_first)[:limit]


def member(name: str, number: int, id: str) -> str:
    return f"{name}|{number:013d}|{id}"


def cursor_at(position: Position) -> str:
    return f"{position[0]:013d}-{position[1]}"


def cut(found: Sequence[Position], limit: int) -> tuple[list[str], str | None]:
    """From up to `limit` + 1 positions, a page of ids and the next cursor."""
    return [id for _, id in found[:limit]], cursor_at(found[limit - 1]) if len(found) > limit else None


async def positions(
    store: Store, indexes: Iterable[tuple[int, str, Sequence[str]]], span: Range, limit: int
) -> list[Position]:
    """The first positions in the named lists of these (partition, key, names) indexes together."""
    bounds = [f"{number:013d}|{id}" for number, id in (span.low, span.high)]
    jobs = [
        (partition, [key], (names, *bounds, limit, span.oldest_first)) for partition, key, names in indexes if names
    ]
    replies = await store.run_all(_PAGE, jobs)
    return span.first(((int(place[:13]), place[14:].decode()) for reply in replies for place in reply), limit)


async def page(
    store: Store, indexes: Iterable[tuple[int, str]], names: Sequence[str], cursor: str | None, limit: int
) -> tuple[list[str], str | None]:
    """The ids with the greatest numbers in these lists of these (partition, key) indexes, and the next cursor."""
    named = [(partition, key, names) for partition, key in indexes]
    return cut(await positions(store, named, Range.of().after_cursor(cursor), limit + 1), limit)
