"""What a stranger notices while one address takes all that the default limits let it."""

import asyncio
import multiprocessing
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from time import perf_counter

from benchmarks import greedy
from benchmarks.figures import Figure, Goal
from benchmarks.rig import Rig
from benchmarks.scenarios.bots import bot_answers
from benchmarks.scenarios.long_match import long_matches, meanwhile
from tests.support.waiting import eventually
from threerows_cli.bench.pace import ClosedLoop, OpenLoop
from threerows_cli.bench.table import MOVES_A_HAND, LoadError
from threerows_cli.bench.tally import play
from threerows_cli.bench.threerows import ThreeRows
from threerows_client import Client

_METHOD = """

In each of these scenarios the limits are the default ones, and the load comes from a loopback address of its own. The
stranger moves ten times a second at each of ten tables. Meanwhile they play a strong bot at East-West, then have one of
their hands analysed, and their log verified."""


def _scenario(load: greedy.Load) -> Callable[[Rig], Awaitable[list[Figure]]]:
    async def scenario(rig: Rig) -> list[Figure]:
        return await _beside(rig, load)

    scenario.__doc__ = f"A stranger, beside one address's load: {load.__doc__}" + _METHOD * (load is greedy.LOADS[0])
    return scenario


SCENARIOS = {f"one-address/{load.__name__.replace('_', '-')}": _scenario(load) for load in greedy.LOADS}


async def _beside(rig: Rig, load: greedy.Load) -> list[Figure]:
    matches = await long_matches(rig) if load in greedy.ON_A_LONG_LOG else None
    moves, bots, studies = [], [], []
    with rig.serve(data_dir=matches.data_dir if matches else rig.new_folder(), rate_limits=True) as server:
        async with ThreeRows(server.url) as target, Client(server.url) as stranger:
            studied, *tables = await target.open(11)
            await play(ClosedLoop([studied], 60, moves=MOVES_A_HAND * (rig.rounds + 1)))
            await stranger.register("Stranger")
            # As on a server that has been up for a while, the thinking processes have started.
            await asyncio.gather(bot_answers(stranger, "east-west", 0), _study(target, stranger, studied.id, 1))
            async with _running(load, server.port, matches.tables[0] if matches else ""):
                for round in range(rig.rounds):
                    async with meanwhile(target, OpenLoop(tables, 600, 10)) as playing:
                        bots.append(max(await bot_answers(stranger, "east-west", rig.seconds / 4)))
                        studies.append(await _study(target, stranger, studied.id, round + 2))
                    moves.append(playing.result().tally.p99_ms)
    return [
        Figure("The stranger's move, to the opponent, p99", "ms", moves, Goal("under", 25)),
        Figure("Their strong bot's answer, slowest", "ms", bots, Goal("under", 1000)),
        Figure("Their analysis or verify, the slower", "ms", studies, Goal("under", 3000)),
    ]


async def _study(target: ThreeRows, stranger: Client, table: str, hand: int) -> float:
    """Milliseconds to analyse a hand, or to verify the table's log. A refusal raises."""
    log = (await target.request("GET", f"/v1/tables/{table}/log")).content
    started = perf_counter()
    while (await target.request("GET", f"/v1/tables/{table}/analysis?hand={hand}")).status == 202:
        await asyncio.sleep(0.05)
    analysed = perf_counter()
    await stranger.verify(log)
    return 1000 * max(analysed - started, perf_counter() - analysed)


@asynccontextmanager
async def _running(load: greedy.Load, port: int, long_table: str) -> AsyncIterator[None]:
    """Loads share a store, and with it the limits' counts, so each has its own address."""
    context, address = multiprocessing.get_context("spawn"), f"127.0.1.{1 + greedy.LOADS.index(load)}"
    ready = context.Event()
    process = context.Process(target=greedy.run, args=(load, port, address, long_table, ready))

    async def begun() -> bool:
        return ready.is_set() or not process.is_alive()

    process.start()
    try:
        await eventually(begun, "the load to begin", 120)
        await asyncio.sleep(0.5)
        yield
        if not process.is_alive():
            raise LoadError("The load failed, so the stranger was not timed beside it.")
    finally:
        process.kill()
        process.join()
