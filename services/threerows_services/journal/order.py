"""The journal's order: positions 1, 2, 3, … and the cursors that mark a place in it.

Each row's `chain` is a checksum of all the names up to it. So a cursor can tell whether the journal still begins as it
did when the cursor was made, which it may not after a failover or a restore.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

from sqlalchemy import ColumnElement, Connection, Table, bindparam, false, or_, select

from threerows_domain.refusal import Refusal
from threerows_services.archive.database import lock, put
from threerows_services.archive.schema import journal

Name = tuple[str, str]
"""A stream's kind and id."""

_LOOK_BACK = (0, 16, 256, 4096, 65536)
"""A cursor holds the chains this far behind it too, so that a journal that lost little is not read from the start."""

_CURSOR = re.compile(r"([0-9]{1,15})((?:-[0-9a-f]{1,8}){0,5})")
_LAST = select(journal.c.position, journal.c.chain).order_by(journal.c.position.desc()).limit(1)
_CHAINS = select(journal.c.position, journal.c.chain).where(journal.c.position.in_(bindparam("at", expanding=True)))
_AFTER = (
    select(journal.c.position, journal.c.kind, journal.c.id, journal.c.head)
    .where(journal.c.position > bindparam("after"))
    .order_by(journal.c.position)
    .limit(bindparam("most"))
)


class Row(NamedTuple):
    """One ended stream. `head` is the id of its last entry."""

    position: int
    kind: str
    id: str
    head: str


def number(sql: Connection, heads: Iterable[tuple[Name, str]]) -> None:
    """Give streams the next positions. The lock lasts until the commit, so no reader sees n + 1 before n."""
    lock(sql)
    position, chain = sql.execute(_LAST).first() or (0, 0)
    rows = []
    for (kind, id), head in heads:
        position, chain = position + 1, crc32(f"{kind}:{id}".encode(), chain)
        rows.append({"position": position, "chain": chain, "kind": kind, "id": id, "head": head})
    put(sql, journal, rows)


def last_position(sql: Connection) -> int:
    return sql.scalar(_LAST) or 0


def rows_after(sql: Connection, position: int, most: int) -> list[Row]:
    return [Row(*row) for row in sql.execute(_AFTER, {"after": position, "most": most})]


def heads_of(sql: Connection, names: Sequence[Name]) -> dict[Name, str]:
    """For those of these streams that are in the journal."""
    query = select(journal.c.kind, journal.c.id, journal.c.head).where(among(journal, names))
    return {(kind, id): head for kind, id, head in sql.execute(query)}


def among(table: Table, names: Sequence[Name]) -> ColumnElement[bool]:
    ids = {kind: [id for of_kind, id in names if of_kind == kind] for kind in sorted({kind for kind, _ in names})}
    return or_(false(), *((table.c.kind == kind) & table.c.id.in_(of_kind) for kind, of_kind in ids.items()))


def cursors_at(sql: Connection, positions: Sequence[int]) -> list[str]:
    chains = _chains(sql, positions)
    return ["-".join([str(position), *(chains.get(at, "") for at in _behind(position))]) for position in positions]


def resume(sql: Connection, cursor: str) -> tuple[int, bool]:
    """The last position that a cursor's holder has surely seen, and whether the journal has gone back past it."""
    if not (match := _CURSOR.fullmatch(cursor)):
        raise Refusal("bad_request", "That cursor did not come from the feed.")
    position, seen = int(match[1]), match[2].split("-")[1:]
    chains = _chains(sql, [position])
    found = next((at for at, chain in zip(_behind(position), seen, strict=False) if chains.get(at) == chain), 0)
    return found, found != position


def _behind(position: int) -> list[int]:
    return [position - distance for distance in _LOOK_BACK if distance < position]


def _chains(sql: Connection, positions: Sequence[int]) -> dict[int, str]:
    wanted = list({at for position in positions for at in _behind(position)})
    return {at: f"{chain:x}" for at, chain in sql.execute(_CHAINS, {"at": wanted})}
