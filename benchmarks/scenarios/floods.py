"""A server with its rate limits on and its memory capped, under clients that misbehave."""

import asyncio
import multiprocessing
import os
import resource
from concurrent.futures import ProcessPoolExecutor

from benchmarks import unruly, usage
from benchmarks.figures import Figure, Goal
from benchmarks.rig import Rig
from benchmarks.scenarios.long_match import long_matches, meanwhile
from threerows_cli.bench.pace import OpenLoop
from threerows_cli.bench.threerows import ThreeRows

_HEADROOM_MIB = 128
_QUICK = Goal("under", 1000)


async def floods(rig: Rig) -> list[Figure]:
    """Floods, oversized input and long downloads, with memory capped at 128 MiB over the size at rest

    The cap is `RLIMIT_DATA` on the server's process. The unruly clients come from a second loopback address. An answer
    may be a refusal, but only the one that the protocol names; an oversized frame may also meet a reset.
    """
    matches = await long_matches(rig)
    waits: dict[str, list[float]] = {title: [] for title in unruly.CLIENTS}
    others, growth = [], []
    # The unruly clients get a process of their own, so that they do not delay the timing of the other tables.
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), os.nice, (10,))
    with pool:
        for _ in range(rig.rounds):
            with rig.serve(data_dir=matches.data_dir, rate_limits=True) as server:
                async with ThreeRows(server.url) as target:
                    tables = await target.open(10)
                    player = await target.new_player("Unruly")
                    venue = unruly.Venue(server.port, matches.tables[0], player.token)
                    at_rest = _cap(server.pid)
                    async with meanwhile(target, OpenLoop(tables, 600, 5)) as bystanders:
                        for title, client in unruly.CLIENTS.items():
                            waits[title].append(1000 * await asyncio.wrap_future(pool.submit(client, venue)))
                    others.append(bystanders.result().tally.p99_ms)
                    growth.append((usage.status_kib(server.pid, "VmHWM") - at_rest) / 1024)
    return [
        *(Figure(title, "ms", samples, _QUICK) for title, samples in waits.items()),
        Figure("To the opponent, p99, at 10 other tables meanwhile", "ms", others),
        Figure("The server's peak memory over its size at rest", "MiB", growth, Goal("at most", 32)),
    ]


def _cap(pid: int) -> int:
    """Make the kernel refuse the process more than its headroom, and give its resident KiB."""
    limit = (usage.status_kib(pid, "VmData") + _HEADROOM_MIB * 1024) * 1024
    resource.prlimit(pid, resource.RLIMIT_DATA, (limit, limit))
    usage.forget_peak(pid)
    return usage.status_kib(pid, "VmRSS")
