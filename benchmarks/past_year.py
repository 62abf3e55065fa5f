"""A year of rated games, written by a few SQL statements. Playing a million would take an hour.

They have their rows in the journal and in every read model, but no logs: put real games on the pages that are read.
Only the regular has rows in `careers`.
"""

import asyncio
from itertools import pairwise
from typing import Any

from sqlalchemy import BigInteger, Connection, String, Table, case, cast, func, insert, literal, select

from threerows_services.archive import schema
from threerows_services.archive.database import Database
from threerows_services.clock import now
from threerows_services.journal.order import cursors_at
from threerows_services.node import Core
from threerows_services.redis.keys import PARTITIONS
from threerows_services.results.totals import OUTCOMES, month_of

GAME = "east-west"
DAY_MS = 24 * 3600 * 1000

_FIRST_ID = 10**11  # so that a player's id is their number, in twelve digits
_PRIME = 2**31 - 1


async def fill(core: Core, games: int, regular: str) -> None:
    """With a player for every ten games, drawn at random, except that `regular` sits at a tenth of them."""
    players = games // 10
    for first in range(0, players, 2000):
        numbers = range(first, min(players, first + 2000))
        await asyncio.gather(*(core.players.create(str(_FIRST_ID + n), f"Player {n}", 0, {}) for n in numbers))
    await core.archive.write(_write, games, players, regular)
    await core.archive.run(_gather_statistics)
    (cursor,) = await core.archive.read(cursors_at, [games])
    for partition in range(PARTITIONS):  # or Redis would go looking for their logs
        await core.store.force(partition, ("SET", core.store.keys.shared(partition, "journal-cursor"), cursor))


def _write(sql: Connection, games: int, players: int, regular: str) -> None:
    indexes = [index for table in (schema.journal, schema.results, schema.seats) for index in table.indexes]
    for index in indexes:
        index.drop(sql)
    end, results, seats = now(), schema.results.c, schema.seats.c

    counter = select(cast(1, BigInteger).label("n")).cte(recursive=True)
    n = counter.union_all(select(counter.c.n + 1).where(counter.c.n < games)).c.n
    ended = end - (games - n) * (365 * DAY_MS // games)
    flags = {"tournament": False, "rated": True, "bots": False, "private": False}
    id = "t" + cast(10**18 + n, String)
    listed = {"position": n, "id": id, "game": GAME, "created": ended - 60_000, "ended": ended, **flags}
    _insert(sql, schema.results, listed | {"public": True, "voided": False})
    named = {"kind": "table", "id": results.id, "head": "30-1"}
    _insert(sql, schema.journal, named | {"position": results.position, "chain": _random(results.position, 1)})

    winner = _random(results.position, 2) % players
    loser = (winner + 1 + _random(results.position, 3) % (players - 1)) % players
    ids = [cast(_FIRST_ID + number, String) for number in (winner, loser)]
    ids[1] = case((results.position % 10 == 0, regular), else_=ids[1])
    for seat, outcome in enumerate(("won", "lost")):
        own = {"player": ids[seat], "played": True, "seat": seat, "outcome": outcome, "score": 1 - seat}
        _insert(sql, schema.seats, {name: results[name] for name in listed} | own)
    for index in indexes:
        index.create(sql)

    counts = {outcome: func.count().filter(seats.outcome == outcome) for outcome in OUTCOMES}
    gained = 20 * (counts["won"] - counts["lost"]) + func.min(seats.position) % 20
    gained = case((seats.player == regular, 0), else_=gained)
    record = {"player": seats.player, "game": GAME, **counts, **{f"rated_{name}": counts[name] for name in counts}}
    record |= {"rating": 1500 + gained, "merit": literal(3 * 10**9, BigInteger) + gained}
    record |= {"precision": 10**8, "board": "people"}
    total = _sums(literal(games // 10))
    record |= {"career": case((seats.player == regular, "[" + total + f",{end}]"), else_="[]")}
    _insert(sql, schema.records, record | {"gained_from": '{"a":0,"b":0,"c":0}'}, by=seats.player)

    number = seats.position // 10
    career = {"position": seats.position, "player": regular, "game": GAME, "sums": _sums(number), "private": False}
    career |= {"ended": seats.ended, "latest": seats.ended, "number": number, "rating": 1500}
    _insert(sql, schema.careers, career, where=[seats.player == regular])

    starts = sorted({month_of(end + days * DAY_MS) for days in range(-365, 32)})
    month = case(*((seats.ended < later, literal(start, BigInteger)) for start, later in pairwise(starts)))
    each = select(month.label("month"), seats.player, seats.outcome, seats.score).subquery().c
    sums = {outcome: func.count().filter(each.outcome == outcome) for outcome in OUTCOMES}
    key = {"game": GAME, "month": each.month, "player": each.player, "rated": True}
    _insert(sql, schema.months, key | sums | {"score": func.sum(each.score)}, by=(each.month, each.player))
    sql.execute(insert(schema.projections), {"name": "results", "position": games})


def _sums(games: Any) -> Any:
    """The regular's career, after so many rated games of one hand, all lost."""
    count = cast(games, String)
    return "[[" + count + ",-" + count + "," + count + ",0,0,0],[],[" + count + ",0]]"


def _insert(sql: Connection, into: Table, columns: dict[str, Any], by: Any = (), where: Any = ()) -> None:
    values = (literal(value) if isinstance(value, int | str) else value for value in columns.values())
    rows = select(*values).where(*where).group_by(*(by if isinstance(by, tuple) else [by]))
    sql.execute(insert(into).from_select(list(columns), rows))


def _random(n: Any, stream: int) -> Any:
    """Well spread, and the same in both databases."""
    mixed = (n * 48_271 + stream * 1_000_003) % _PRIME
    return mixed * mixed % _PRIME


def _gather_statistics(database: Database) -> None:
    """As PostgreSQL's autovacuum would have done during the year. SQLite never does."""
    if database.name.startswith("postgresql"):
        database.read(lambda sql: sql.exec_driver_sql("VACUUM ANALYZE"))
