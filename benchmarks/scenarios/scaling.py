"""What more tables, and a second node, do to the cost of a move."""

from contextlib import AsyncExitStack

from benchmarks.figures import OURS, Figure, Goal, ratios
from benchmarks.rig import Rig, measure, redis_url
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


async def two_nodes(rig: Rig) -> list[Figure]:
    """The two players on different nodes, which share the one core with Redis"""
    rounds = range(rig.rounds)
    with rig.serve() as west, rig.serve(redis_url=redis_url(west)) as east:
        async with ThreeRows(west.url, east.url) as target:
            tables = await target.open(200)
            await rig.warm_up(target, tables)
            flat_out = [await measure(target, ClosedLoop(tables, rig.seconds), west, east) for _ in rounds]
            for table in tables:
                table.hang_up()
            tables = await target.open(1000)
            await rig.warm_up(target, tables)
            paced = [await measure(target, OpenLoop(tables, rig.seconds, 1), west, east) for _ in rounds]
    return [
        Figure("Moves a second, 200 tables", "", [sample.tally.moves_per_second for sample in flat_out]),
        Figure("CPU per move, 200 tables", "µs", [sample.cpu_us_a_move for sample in flat_out]),
        Figure("To the opponent, p99, 1,000 tables moving once a second", "ms", [s.tally.p99_ms for s in paced]),
    ]
