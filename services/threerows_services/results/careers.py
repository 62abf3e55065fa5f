"""Each player's running sums at each game, so that any span of time is one row less another, however many games it has.

The journal is nearly in order of ending. A row is filed under the `latest` end so far, and one that ended before that
also holds its own sums, as `late`, so that a span which cuts between the two times is still exact.
"""

from typing import Any, NamedTuple

from msgspec import Struct, json
from sqlalchemy import Connection, select

from threerows_domain.stats import Sums, total
from threerows_services.archive.schema import careers

MOST_RATINGS = 100


class Career(Struct, frozen=True, array_like=True):
    """Some of one player's matches of one game."""

    public: Sums = ()
    private: Sums = ()
    rated: int = 0

    def plus(self, other: "Career", sign: int = 1) -> "Career":
        public, private = ([sign * each for each in sums] for sums in (other.public, other.private))
        return Career(total([self.public, public]), total([self.private, private]), self.rated + sign * other.rated)


class Running(Struct, frozen=True, array_like=True):
    """All of them so far, and when the latest ended."""

    career: Career = Career()
    latest: int = 0

    def after(self, match: Career, ended: int) -> "Running":
        return Running(self.career.plus(match), max(self.latest, ended))


def row_of(running: Running, match: Career, ended: int, rating: int) -> dict[str, Any]:
    """For a match that `running` has just taken in, without the columns that say whose and which it is."""
    return {
        "sums": json.encode(running.career).decode(),
        "ended": ended,
        "latest": running.latest,
        "late": json.encode(match).decode() if ended < running.latest else None,
        "number": running.career.rated if match.rated else None,
        "rating": rating if match.rated else None,
    }


class Span(NamedTuple):
    """The matches that ended from `since` to just before `until`. Private ones count if they are one's `own`."""

    player: str
    game: str
    since: int
    until: int
    own: bool


def read(sql: Connection, span: Span) -> tuple[Sums, list[Any]]:
    """The sums, and some evenly spaced rows of `ended` and `rating`."""
    theirs, until = (careers.c.player == span.player, careers.c.game == span.game), max(span.since, span.until)

    def before(time: int) -> tuple[Career, int]:
        """Also how many rated matches are filed before that time."""
        last = select(careers.c.sums).where(*theirs, careers.c.latest < time)
        text = sql.scalar(last.order_by(careers.c.latest.desc(), careers.c.position.desc()).limit(1))
        filed = career = json.decode(text or "[]", type=Career)
        late = select(careers.c.late).where(*theirs, careers.c.late.is_not(None), careers.c.latest >= time)
        for text in sql.scalars(late.where(careers.c.ended < time)):
            career = career.plus(json.decode(text, type=Career))
        return career, filed.rated

    (start, first), (end, last) = before(span.since), before(until)
    within, steps = end.plus(start, -1), MOST_RATINGS - 1
    numbers = {first + 1 + (last - first - 1) * step // steps for step in range(MOST_RATINGS)} if last > first else ()
    query = select(careers.c.latest.label("ended"), careers.c.rating).where(*theirs, careers.c.number.in_(numbers))
    query = query.where(careers.c.number.is_not(None), *([] if span.own else [~careers.c.private]))
    return total([within.public, within.private if span.own else ()]), list(sql.execute(query.order_by("number")))
