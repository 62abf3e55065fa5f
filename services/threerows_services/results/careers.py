"""Each player's running sums at each game, so that any span of time is one row less another, however many games it has.

The journal is nearly in order of ending. A row is filed under the `latest` end so far, and one that ended before that
also holds its own sums, as `late`, so that a span which cuts between the two times is still exact.
"""

from typing import Any, NamedTuple

from msgspec import Struct, json
from msgspec.structs import astuple
from sqlalchemy import Connection, select

from threerows_domain.stats import Sums, total
from threerows_services.archive.schema import careers
from threerows_services.results.rows import Row

MOST_RATINGS = 100


class Career(Struct, frozen=True, array_like=True):
    """Some of one player's matches of one game."""

    public: Sums = ()
    private: Sums = ()
    rated: Sums = (0, 0)
    """How many were rated: of the public ones, and of the private."""

    def plus(self, other: "Career", sign: int = 1) -> "Career":
        pairs = zip(astuple(self), astuple(other), strict=True)
        return Career(*(total([ours, [sign * each for each in theirs]]) for ours, theirs in pairs))


class Running(Struct, frozen=True, array_like=True):
    """All of them so far, and when the latest ended."""

    career: Career = Career()
    latest: int = 0


def add_match(running: Running, sums: Sums, ended: int, private: bool, rating: int | None) -> tuple[Running, Row]:
    """The new sums, and the match's row without the columns that say whose it is. A rated one gives a `rating`."""
    rated = int(rating is not None)
    match = Career((), sums, (0, rated)) if private else Career(sums, (), (rated, 0))
    running = Running(running.career.plus(match), max(running.latest, ended))
    return running, {
        "sums": json.encode(running.career).decode(),
        "ended": ended,
        "latest": running.latest,
        "private": private,
        "late": json.encode(match).decode() if ended < running.latest else None,
        "number": running.career.rated[private] if rated else None,
        "rating": rating,
    }


class Span(NamedTuple):
    """The matches that ended from `since` to just before `until`. Private ones count if they are one's `own`."""

    player: str
    game: str
    since: int
    until: int
    own: bool


def read(sql: Connection, span: Span) -> tuple[Sums, list[tuple[int, int]]]:
    """The sums; and for some evenly spaced matches, when each ended and the rating after it."""
    theirs, until = (careers.c.player == span.player, careers.c.game == span.game), max(span.since, span.until)

    def before(time: int) -> tuple[Career, Career]:
        """What ended before that time, and what is filed before it."""
        if not time:
            return Career(), Career()
        last = select(careers.c.sums).where(*theirs, careers.c.latest < time)
        text = sql.scalar(last.order_by(careers.c.latest.desc(), careers.c.position.desc()).limit(1))
        filed = career = json.decode(text or "[]", type=Career)
        late = select(careers.c.late).where(*theirs, careers.c.late.is_not(None), careers.c.latest >= time)
        for text in sql.scalars(late.where(careers.c.ended < time)):
            career = career.plus(json.decode(text, type=Career))
        return career, filed

    (start, first), (end, last) = before(span.since), before(until)
    within, rows = end.plus(start, -1), list[Any]()
    kinds = [private for private in {False, span.own} if last.rated[private] > first.rated[private]]
    for private in kinds:
        low, high, steps = first.rated[private] + 1, last.rated[private], MOST_RATINGS // len(kinds) - 1
        numbers = {low + (high - low) * step // steps for step in range(steps + 1)}
        query = select(careers.c.position, careers.c.ended, careers.c.rating).where(
            *theirs, careers.c.private == private
        )
        rows += sql.execute(query.where(careers.c.number.is_not(None), careers.c.number.in_(numbers)))
    ratings = [(ended, rating) for _, ended, rating in sorted(rows) if ended >= span.since]
    return total([within.public, within.private if span.own else ()]), ratings
