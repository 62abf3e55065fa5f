"""The same loads on Three Rows and on its peers. Every sample has a fresh server to itself."""

import asyncio
from collections.abc import Callable

from benchmarks import usage
from benchmarks.figures import (
    BOARDGAME,
    COLYSEUS,
    LEGAL_ON_IMAGE,
    ON_IMAGE,
    OURS,
    OURS_LEGAL,
    STORING_COLYSEUS,
    Figure,
    Goal,
    ratios,
)
from benchmarks.rig import Rig, Sample, measure
from threerows_cli.bench.command import BUSY_GENERATOR
from threerows_cli.bench.pace import ClosedLoop, OpenLoop
from threerows_cli.bench.target import for_each

MOVES_A_SECOND = "Moves a second"
P50 = "To the opponent, p50"
P99 = "To the opponent, p99"
CPU_A_DELIVERY = "CPU per delivery"
MEMORY_A_SOCKET = "Memory per socket"

_ALL = (OURS, COLYSEUS, BOARDGAME)
_OURS = (OURS, OURS_LEGAL, ON_IMAGE, LEGAL_ON_IMAGE)
_RATIOS = {
    (OURS, STORING_COLYSEUS): 0.75,
    (OURS_LEGAL, STORING_COLYSEUS): 0.9,
    (OURS_LEGAL, COLYSEUS): 0.67,
    (OURS_LEGAL, BOARDGAME): 3.5,
    (ON_IMAGE, STORING_COLYSEUS): None,
    (LEGAL_ON_IMAGE, STORING_COLYSEUS): 1,
}
"""Whose moves a second are set against whose, and the least that we aim for."""


async def throughput(rig: Rig) -> list[Figure]:
    """200 tables, moving as fast as the server allows

    Always at least five rounds. "legal" is `detail: "legal"`; otherwise every update has the whole view. The newer
    Python is the version that the Docker image runs, in conda-forge's build.
    """
    samples: dict[str, list[Sample]] = {name: [] for name in (*_OURS, STORING_COLYSEUS, COLYSEUS, BOARDGAME)}
    for name in rig.interleaved(list(samples), fewest_rounds=5):
        async with rig.contender(name) as (server, target):
            tables = await target.open(200)
            await rig.warm_up(target, tables)
            samples[name].append(await measure(target, ClosedLoop(tables, rig.seconds), server))
    speeds = _by_server(MOVES_A_SECOND, "", samples, lambda sample: sample.tally.moves_per_second)
    speed = {figure.server: figure.samples for figure in speeds}
    busiest = max(sample.tally.generator_cpu for rounds in samples.values() for sample in rounds)
    return [
        *speeds,
        *(
            Figure(
                f"{ours}, against {peer}", "×", ratios(speed[ours], speed[peer]), Goal("at least", aim) if aim else None
            )
            for (ours, peer), aim in _RATIOS.items()
        ),
        *_by_server("CPU per move", "µs", samples, lambda sample: sample.cpu_us_a_move),
        Figure("The generator's core, in its busiest round", "%", [100 * busiest], Goal("under", 100 * BUSY_GENERATOR)),
    ]


async def latency(rig: Rig) -> list[Figure]:
    """1,000 tables, each moving once a second"""
    samples: dict[str, list[Sample]] = {name: [] for name in _ALL}
    for name in rig.interleaved(_ALL):
        async with rig.contender(name) as (server, target):
            tables = await target.open(1000)
            await rig.warm_up(target, tables)
            samples[name].append(await measure(target, OpenLoop(tables, rig.seconds, 1), server))
    return [
        *_by_server(P50, "ms", samples, lambda sample: sample.tally.p50_ms),
        *_by_server(P99, "ms", samples, lambda sample: sample.tally.p99_ms, Goal("under", 10)),
    ]


async def spectators(rig: Rig) -> list[Figure]:
    """One table with 1,000 spectators

    A delivery is one move to one socket, the two players' included.
    """
    samples: dict[str, list[Sample]] = {OURS: [], COLYSEUS: []}
    for name in rig.interleaved(list(samples)):
        async with rig.contender(name) as (server, target):
            [table] = await target.open(1)
            await for_each([table] * 1000, target.watch)
            await rig.warm_up(target, [table])
            samples[name].append(await measure(target, ClosedLoop([table], rig.seconds), server))
    ours, colyseus = _by_server(CPU_A_DELIVERY, "µs", samples, lambda sample: sample.cpu_us_a_move / len(table.links))
    return [
        ours,
        colyseus,
        Figure(f"Against {COLYSEUS}", "×", ratios(ours.samples, colyseus.samples), Goal("at most", 1)),
    ]


async def idle_sockets(rig: Rig) -> list[Figure]:
    """10,000 idle sockets, watching 200 tables

    The growth of resident memory, without the kernel's socket buffers. One move at each table then shows that every
    socket is still served.
    """
    figures = []
    for name in _ALL:
        async with rig.contender(name) as (server, target):
            # No warm-up: the sockets would fit into the memory that it freed.
            tables = await target.open(200)
            before = usage.resident_kib(server.pid)
            await for_each(tables * 50, target.watch)
            await asyncio.sleep(1)
            each = (usage.resident_kib(server.pid) - before) / 10_000
            await measure(target, ClosedLoop(tables, 30, moves=1))  # proves that every socket is still served
        figures.append(Figure(MEMORY_A_SOCKET, "KiB", [each], Goal("at most", 30) if name == OURS else None, name))
    return figures


def _by_server(
    title: str, unit: str, samples: dict[str, list[Sample]], read: Callable[[Sample], float], goal: Goal | None = None
) -> list[Figure]:
    return [
        Figure(title, unit, list(map(read, rounds)), goal if name == OURS else None, name)
        for name, rounds in samples.items()
    ]
