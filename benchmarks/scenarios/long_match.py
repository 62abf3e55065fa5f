"""Whether a match of 1,000 hands costs more to play, or to open, than a short one."""

import asyncio
import random
import shutil
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path
from time import perf_counter

from msgspec import Struct

from benchmarks import usage
from benchmarks.figures import Figure, Goal, ratios
from benchmarks.rig import Rig, Sample, measure
from threerows_cli.bench.pace import ClosedLoop, OpenLoop
from threerows_cli.bench.table import MOVES_A_HAND, Table
from threerows_cli.bench.tally import play
from threerows_cli.bench.threerows import ThreeRows
from threerows_domain.table.events import MAX_HANDS

_TABLES = 6
_STRETCH = 25 * MOVES_A_HAND
_LONGEST_SECONDS = 600


class LongMatches(Struct, frozen=True):
    """A data folder with finished matches of 1,000 hands, and what their first and last hands cost."""

    data_dir: Path
    tables: list[str]
    early: list[float]
    late: list[float]


@cache
def long_matches(rig: Rig) -> "asyncio.Task[LongMatches]":
    """Played once a run, since several scenarios need them."""
    return asyncio.create_task(_play_matches(rig))


async def _play_matches(rig: Rig) -> LongMatches:
    data_dir = rig.new_folder()
    early: list[float] = []
    late: list[float] = []
    with rig.serve(data_dir=data_dir) as server:
        async with ThreeRows(server.url) as target:
            old = await target.open(_TABLES)
            await play(ClosedLoop(old, _LONGEST_SECONDS, moves=MAX_HANDS * MOVES_A_HAND - rig.rounds * _STRETCH))
            for _ in range(rig.rounds):
                for tables, costs in ((await target.open(_TABLES), early), (old, late)):
                    sample = await measure(target, ClosedLoop(tables, _LONGEST_SECONDS, moves=_STRETCH), server)
                    costs.append(sample.cpu_us_a_move)
            assert all(table.played == table.length for table in old), "the matches did not finish in time"
            for table in old:  # or each later server would begin by writing them to the journal
                while not (await target.request("GET", "/v1/feed", token=target.tokens[table.id][0])).json()["items"]:
                    await asyncio.sleep(0.1)
    return LongMatches(data_dir, [table.id for table in old], early, late)


async def long_match(rig: Rig) -> list[Figure]:
    """The last hands of 1,000 against the first, at six tables

    Stretches of 25 hands, in turn at new tables and at tables that are about to finish their 1,000.
    """
    matches = await long_matches(rig)
    return [
        Figure("CPU per move, first hands", "µs", matches.early),
        Figure("CPU per move, last hands", "µs", matches.late),
        Figure("Last against first", "×", ratios(matches.late, matches.early), Goal("at most", 1.3)),
    ]


async def cold_table(rig: Rig) -> list[Figure]:
    """A table of 1,000 hands on a node that has never seen it

    The server and its Redis are started again for each round. Half the tables are first opened by socket, half by
    `?at=`, while 20 other tables move 25 times a second.
    """
    matches, chance = await long_matches(rig), random.Random(0)
    by_socket, by_seq = matches.tables[::2], matches.tables[1::2]
    opening, seeking, others = [], [], []
    for _ in range(rig.rounds):
        with rig.serve(data_dir=matches.data_dir) as server:
            async with ThreeRows(server.url) as target:
                tables = await target.open(20)
                await rig.warm_up(target, tables)
                await target.request("GET", f"/v1/tables/{tables[0].id}?at=1")  # the table is cold, not the code
                async with meanwhile(target, OpenLoop(tables, _LONGEST_SECONDS, 25)) as bystanders:
                    cold = [Table(table_id, MAX_HANDS) for table_id in by_socket]
                    target.tables += cold
                    opening.append(max([await _ms(target.watch(table)) for table in cold]))
                    head = (await target.request("GET", f"/v1/tables/{by_socket[0]}")).json()["seq"]
                    seqs = [head - 1, 1, *chance.sample(range(1, head), 18)]
                    paths = [f"/v1/tables/{table_id}?at={seq}" for seq in seqs for table_id in by_seq]
                    seeking.append(max([await _ms(target.request("GET", path)) for path in paths]))
                others.append(bystanders.result().tally.max_ms)
    return [
        Figure("Connecting until `welcome`, slowest of 3", "ms", opening, Goal("under", 50)),
        Figure("`?at=`, slowest of 60", "ms", seeking, Goal("under", 50)),
        Figure("Slowest move at 20 other tables meanwhile", "ms", others, Goal("under", 50)),
    ]


async def replay(rig: Rig) -> list[Figure]:
    """Downloading the log of 1,000 hands

    Each of the six logs in turn, uncompressed, from the server's own Redis or its SQLite file. The CPU time is that of
    the process that serves moves. Then again, while 20 other tables move 25 times a second.
    """
    matches, figures = await long_matches(rig), []
    for place, after_seconds in ("Redis", 10**6), ("the archive", 0):
        costs, others = [], []
        copy = shutil.copytree(matches.data_dir, rig.new_folder(), ignore=shutil.ignore_patterns("socket"))
        with rig.serve(data_dir=copy, archive_after_seconds=after_seconds) as server:
            async with ThreeRows(server.url) as target:

                async def download_all() -> None:
                    for table in matches.tables:
                        await target.request("GET", f"/v1/tables/{table}/log")

                await asyncio.sleep(4)  # for the logs to leave Redis
                await download_all()
                for _ in range(rig.rounds):
                    before = usage.own_cpu_seconds(server.pid)
                    await download_all()
                    costs.append(1000 * (usage.own_cpu_seconds(server.pid) - before) / _TABLES)
                    async with meanwhile(target, OpenLoop(await target.open(20), _LONGEST_SECONDS, 25)) as bystanders:
                        await download_all()
                    others.append(bystanders.result().tally.p99_ms)
        figures += [
            Figure(f"CPU for one log, from {place}", "ms", costs, Goal("at most", 150)),
            Figure(f"A move at another table meanwhile, p99, from {place}", "ms", others),
        ]
    return figures


@asynccontextmanager
async def meanwhile(target: ThreeRows, loop: OpenLoop) -> AsyncIterator["asyncio.Task[Sample]"]:
    """Keep other tables playing. The task has its result once the block has ended."""
    playing = asyncio.create_task(measure(target, loop))
    await asyncio.sleep(0.1)
    try:
        yield playing
    finally:
        loop.stop()
        await playing


async def _ms(work: Awaitable[object]) -> float:
    started = perf_counter()
    await work
    return (perf_counter() - started) * 1000
