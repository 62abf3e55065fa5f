"""Whether the journal keeps up with play, what it costs a move, and how fast its serial part is."""

import asyncio
import random
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from statistics import quantiles
from time import perf_counter
from typing import Any

from benchmarks.figures import Figure, Goal
from benchmarks.rig import Rig
from threerows_cli.bench.pace import ClosedLoop, Loop, OpenLoop
from threerows_cli.bench.table import MOVES_A_HAND, LoadError, Table
from threerows_cli.bench.tally import play
from threerows_cli.bench.threerows import ThreeRows
from threerows_domain.ratings import Finish, RatedMatch
from threerows_services.archive.database import Database
from threerows_services.clock import now
from threerows_services.ids import new_id
from threerows_services.journal.order import last_position, number
from threerows_services.results import projection
from threerows_services.results.rows import Result

_TABLES = 200
_HANDS = 1000
_MOVES_A_SECOND = 1000
_PLAYERS = 10_000
_BATCH, _BATCHES = 500, 20

_TOP_SPEED = "Hands a second at top speed"
_LAG = "From a hand's end until the feed gives it, at worst"
_CALM = "To the opponent, p99, at 1,000 moves a second"
_BESIDE_OWN = "… while hands end as fast as those moves would end them"
_BESIDE_TOP = "… while hands end as fast as at top speed"
_FIGURES = {
    _TOP_SPEED: ("", None),
    _LAG: ("ms", Goal("under", 1000)),
    _CALM: ("ms", None),
    _BESIDE_OWN: ("ms", Goal("under", 10)),
    _BESIDE_TOP: ("ms", Goal("under", 10)),
}


class _Rated(ThreeRows):
    """Public and rated, so that every read model has work to do."""

    async def new_table(self, token: str, **settings: Any) -> str:
        return await super().new_table(token, **settings | {"private": False, "rated": True, "turn_seconds": 600})


class _Relay(ClosedLoop):
    """Keeps 200 tables in play: each that ends makes way for the next."""

    async def _drive(self, start: float) -> None:
        self._waiting = list(self.tables[_TABLES:])
        for table in self.tables[:_TABLES]:
            self._wake(table, start)
        await self._wait(self._seconds)

    def settled(self, table: Table) -> None:
        if table.played == table.length and self._waiting:
            self._wake(self._waiting.pop(), perf_counter())
        super().settled(table)


async def journal(rig: Rig) -> list[Figure]:
    """The journal beside play, with the database on the core that the server and Redis use

    A sample is 1,000 rated one-hand games between new players, 200 at a time, while one client follows the feed. A
    result enters the lists, the ratings and the feed in one transaction. The delay of a move is timed at 200 long
    matches, while other tables make their last moves at an even pace.
    """
    figures = []
    with rig.databases() as databases:
        for name, url in databases.items():
            found: defaultdict[str, list[float]] = defaultdict(list)
            with rig.serve(archive_url=url) as server:
                async with _Rated(server.url) as target, ThreeRows(server.url) as other:
                    long = await other.open(_TABLES)
                    await _at_top_speed(target, _TABLES)  # which starts the process that folds logs
                    for _ in range(rig.rounds):
                        speed, lag = await _at_top_speed(target, _HANDS)
                        found[_TOP_SPEED].append(speed)
                        found[_LAG].append(lag)
                        for title, rate in (
                            (_CALM, 0),
                            (_BESIDE_OWN, _MOVES_A_SECOND / MOVES_A_HAND),
                            (_BESIDE_TOP, speed),
                        ):
                            found[title].append(await _p99(rig.seconds / 2, long, target, rate))
            figures += [Figure(title, unit, found[title], goal, name) for title, (unit, goal) in _FIGURES.items()]
    return figures


async def _at_top_speed(target: ThreeRows, hands: int) -> tuple[float, float]:
    """Hands a second, and the longest that one took to reach the feed."""
    tables = await target.open(hands, hands=1)
    cursor = await _feed_end(target)
    played, lag = await asyncio.gather(_play(_Relay(tables, 120)), _follow(target, cursor, tables))
    for table in tables:
        table.hang_up()
    return hands / played, lag


async def _p99(seconds: float, long: list[Table], target: ThreeRows, rate: float) -> float:
    """At the long matches, while `rate` hands end each second."""
    ending = await target.open(round(rate * seconds), hands=1)
    await _play(ClosedLoop(ending, 120, MOVES_A_HAND - 1))
    cursor = await _feed_end(target)
    moves = OpenLoop(long, seconds, _MOVES_A_SECOND / len(long))
    await asyncio.gather(_play(moves), *([_play(OpenLoop(ending, seconds, 1 / seconds))] if ending else []))
    await _follow(target, cursor, ending)
    for table in ending:
        table.hang_up()
    return 1000 * quantiles(moves.delays, n=100)[-1]


async def _play(loop: Loop) -> float:
    """The seconds that it takes. No log is read back afterwards, since that would compete with the journal."""
    stretch = await play(loop)
    if failures := {table.failure for table in loop.tables if table.failure}:
        raise LoadError(f"The run is void: {failures}")
    return stretch.seconds


async def _feed_end(target: ThreeRows) -> str:
    return str((await target.request("GET", "/v1/feed?after=now")).json()["cursor"])


async def _follow(target: ThreeRows, cursor: str, tables: Sequence[Table]) -> float:
    """Read the feed until it has given these tables. Gives the most milliseconds that one came after its end."""
    owed, worst = {table.id for table in tables}, 0
    while owed:
        page = (await target.request("GET", f"/v1/feed?after={cursor}&limit=100&wait=25")).json()
        if not page["items"]:
            raise LoadError(f"{len(owed)} games never reached the feed.")
        cursor, views = page["cursor"], [item["view"] for item in page["items"]]
        worst = max(worst, *(now() - view["ended"] for view in views))
        owed -= {view["table"] for view in views}
    return worst


async def serial_part(rig: Rig) -> list[Figure]:
    """Numbering and rating, which only one node can do at a time

    Transactions of 500 rated matches between 10,000 players, timed from before the lock until the commit is on disk.
    The database starts empty, and shares one core with this work. A sample is 10,000 matches.
    """
    figures, chance = [], random.Random(0)
    players = [new_id(12) for _ in range(_PLAYERS)]
    with rig.databases() as databases, rig.on_server_core():
        for name, url in databases.items():
            with closing(Database(url)) as database:
                database.migrate()
                rates = []
                for _ in range(rig.rounds):
                    batches = ([_won(*chance.sample(players, 2)) for _ in range(_BATCH)] for _ in range(_BATCHES))
                    rates.append(_BATCH * _BATCHES / sum(_number_and_fold(database, batch) for batch in batches))
                if not database.read(projection.position) == database.read(last_position) > 0:
                    raise LoadError("The read models are behind the journal.")
            figures.append(Figure("Results a second", "", rates, Goal("at least", 3000), name))
    return figures


def _number_and_fold(database: Database, results: list[Result]) -> float:
    """The seconds that it takes."""
    at_hand = {("table", result.row["id"]): result for result in results}
    started = perf_counter()
    with database.transaction() as sql:
        number(sql, [(name, "30-1") for name in at_hand])
        projection.catch_up(sql, {}, at_hand)
    return perf_counter() - started


def _won(winner: str, loser: str) -> Result:
    listed = {"id": new_id(20), "game": "east-west", "created": now(), "ended": now(), "rated": True}
    listed |= {"tournament": False, "bots": False, "private": False}
    finishes = Finish(winner, "won", 0, False), Finish(loser, "lost", 1, False)
    seats = [
        listed
        | {"player": each.player, "seat": each.rank, "played": True, "outcome": each.outcome, "score": 1 - each.rank}
        for each in finishes
    ]
    return Result(
        listed | {"public": True},
        seats,
        RatedMatch(finishes, None),
        {seat["player"]: (1, 1, 1, 1, 0, 0) for seat in seats},
    )
