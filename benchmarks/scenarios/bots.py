"""Whether thinking bots hold up people's moves."""

from time import perf_counter

from benchmarks.figures import Figure
from benchmarks.rig import Rig, measure
from tests.support.waiting import eventually
from threerows_cli.bench.pace import OpenLoop
from threerows_cli.bench.table import Table
from threerows_cli.bench.threerows import ThreeRows
from threerows_domain.table.events import MAX_HANDS


async def bots(rig: Rig) -> list[Figure]:
    """People at 200 tables moving once a second, beside 50 tables of strong bots on the same core"""
    return await _beside_bots(rig, "east-west")


async def pineapple_bots(rig: Rig) -> list[Figure]:
    """The same people, beside 50 Pineapple tables of strong bots on the same core"""
    return await _beside_bots(rig, "pineapple")


async def _beside_bots(rig: Rig, game: str) -> list[Figure]:
    quiet, busy, bot_speeds = [], [], []
    with rig.serve() as server:
        async with ThreeRows(server.url) as target:
            people = await target.open(200)
            await rig.warm_up(target, people)
            for _ in range(rig.rounds):
                quiet.append((await measure(target, OpenLoop(people, rig.seconds, 1))).tally)
            robots = [await _bot_table(target, game) for _ in range(50)]

            async def bot_moves() -> int:
                return sum([await _moves_made(target, table) for table in robots])

            # The first move of all may have to wait for the engine to be compiled.
            await eventually(lambda: _moves_made(target, robots[-1]), "the bots to start", 120)
            started, before = perf_counter(), await bot_moves()
            for _ in range(rig.rounds):
                busy.append((await measure(target, OpenLoop(people, rig.seconds, 1))).tally)
            bot_speeds.append((await bot_moves() - before) / (perf_counter() - started))
    return [
        Figure("To the opponent, p99, with no bots", "ms", [tally.p99_ms for tally in quiet]),
        Figure("To the opponent, p50, with the bots", "ms", [tally.p50_ms for tally in busy]),
        Figure("To the opponent, p99, with the bots", "ms", [tally.p99_ms for tally in busy]),
        Figure("The bots' moves a second meanwhile", "", bot_speeds),
    ]


async def _moves_made(target: ThreeRows, table: Table) -> int:
    """In any game: each event that reports a move has `auto`, and these bots never resign."""
    return (await target.request("GET", f"/v1/tables/{table.id}/log")).content.count(b'"auto":')


async def _bot_table(target: ThreeRows, game: str) -> Table:
    """Two bots that never pause, which is the most that a table can ask of the pool."""
    host = (await target.new_player("Bot keeper")).token
    table_id = await target.new_table(host, game=game, hands=MAX_HANDS, bot_pace="instant")
    for _ in range(2):
        await target.command(table_id, host, "add_bot", level="strong")
    return Table(table_id, MAX_HANDS)
