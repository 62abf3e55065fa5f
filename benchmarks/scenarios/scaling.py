"""What more tables, short matches, a second node and a shared socket do to the cost of a move."""

from contextlib import AsyncExitStack

from benchmarks.figures import OURS, Figure, Goal, ratios
from benchmarks.one_socket import OneSocket
from benchmarks.rig import Rig, Sample, measure
from tests.support.servers import Server
from threerows_cli.bench.pace import ClosedLoop, OpenLoop
from threerows_cli.bench.threerows import ThreeRows


async def many_tables(rig: Rig) -> list[Figure]:
    """2,000 tables against 200"""
    sizes = {"200 tables": 200, "2,000 tables": 2000}
    costs: dict[str, list[float]] = {name: [] for name in sizes}
    async with AsyncExitStack() as stack:
        # A server each, so that the small load does not carry the large one's heap.
        servers = {name: await stack.enter_async_context(rig.contender(OURS)) for name in sizes}
        for name, (_, target) in servers.items():
            await rig.warm_up(target, await target.open(sizes[name]))
        for name in rig.interleaved(list(sizes)):
            server, target = servers[name]
            costs[name].append((await measure(target, ClosedLoop(target.tables, rig.seconds), server)).cpu_us_a_move)
    few, many = costs.values()
    return [
        *(Figure(f"CPU per move, {name}", "µs", samples) for name, samples in costs.items()),
        Figure("2,000 against 200", "×", ratios(many, few), Goal("at most", 1.3)),
    ]


async def quick_matches(rig: Rig) -> list[Figure]:
    """200 tables of one hand with a clock, as quick matches are, from the first move to the showdown

    Opening the tables is not timed; their clocks, ends and records are.
    """
    samples: list[Sample] = []
    with rig.serve() as server:
        async with ThreeRows(server.url, turn_seconds=60) as target:
            for _ in range(1 + rig.rounds):
                tables = await target.open(200, hands=1)
                samples.append(await measure(target, ClosedLoop(tables, 60), server))
                for table in tables:
                    table.hang_up()
    return [
        Figure("Moves a second", "", [sample.tally.moves_per_second for sample in samples[1:]]),
        Figure("CPU per move", "µs", [sample.cpu_us_a_move for sample in samples[1:]]),
    ]


async def two_nodes(rig: Rig) -> list[Figure]:
    """The two players on different nodes, which share the one core with Redis

    A second node on the same core adds work and no processor. Redis must look for listeners and publish each entry, the
    other node must decode it and fold it again, and each node's batches are half the size. On cores of their own, each
    node bears only half of the nodes' cost.
    """
    with rig.serve() as alone, rig.serve() as west, rig.beside(west) as east:
        async with ThreeRows(alone.url) as near, ThreeRows(west.url, east.url) as apart:
            one, two = await _in_turn(rig, (near, [alone]), (apart, [west, east]))
            for table in (*near.tables, *apart.tables):
                table.hang_up()
            tables = await apart.open(1000)
            await rig.warm_up(apart, tables)
            paced = [await measure(apart, OpenLoop(tables, rig.seconds, 1), west, east) for _ in range(rig.rounds)]
    speeds, on_one_node = ([sample.tally.moves_per_second for sample in samples] for samples in (two, one))
    return [
        Figure("Moves a second, 200 tables", "", speeds),
        Figure("Against one node", "×", ratios(speeds, on_one_node), Goal("at least", 0.7)),
        *(figure for name, samples in [("one node", one), ("two nodes", two)] for figure in _costs(name, samples)),
        Figure("To the opponent, p99, 1,000 tables moving once a second", "ms", [s.tally.p99_ms for s in paced]),
    ]


def _costs(name: str, samples: list[Sample]) -> list[Figure]:
    in_nodes = [1e6 * sample.node_seconds / sample.tally.moves for sample in samples]
    in_redis = [sample.cpu_us_a_move - own for sample, own in zip(samples, in_nodes, strict=True)]
    return [Figure(f"CPU per move in {name}", "µs", in_nodes), Figure(f"… and in Redis, with {name}", "µs", in_redis)]


async def one_socket(rig: Rig) -> list[Figure]:
    """Two programs that play 200 tables over `/v1/socket`, against a socket for each seat

    The ratio is of CPU time per move.
    """
    with rig.serve() as first, rig.serve() as second:
        async with ThreeRows(first.url) as separate, OneSocket(second.url) as shared:
            samples = await _in_turn(rig, (separate, [first]), (shared, [second]))
    each, one = ([sample.cpu_us_a_move for sample in rounds] for rounds in samples)
    return [
        Figure("CPU per move", "µs", one),
        Figure("Against a socket for each seat", "×", ratios(one, each), Goal("at most", 1)),
    ]


async def _in_turn(rig: Rig, *loads: tuple[ThreeRows, list[Server]]) -> list[list[Sample]]:
    """Each load's samples at 200 tables, flat out."""
    samples: list[list[Sample]] = [[] for _ in loads]
    for target, _ in loads:
        await rig.warm_up(target, await target.open(200))
    for _ in range(rig.rounds):
        for taken, (target, servers) in zip(samples, loads, strict=True):
            taken.append(await measure(target, ClosedLoop(target.tables, rig.seconds), *servers))
    return samples
