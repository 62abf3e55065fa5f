"""Whether thinking bots hold up people's moves, or each other."""

import asyncio
from itertools import pairwise
from statistics import median
from time import perf_counter

from benchmarks.figures import Figure, Goal
from benchmarks.rig import Rig, measure
from tests.support.waiting import eventually
from threerows_cli.bench.pace import OpenLoop
from threerows_cli.bench.table import Table
from threerows_cli.bench.threerows import ThreeRows
from threerows_client import Client
from threerows_client.messages import AddBot, Resign
from threerows_domain.messages import Moved
from threerows_domain.table.events import MAX_HANDS


async def bots(rig: Rig) -> list[Figure]:
    """People at 200 tables moving once a second, beside 50 tables of strong bots on the same core

    Two `strong` bots sit at each of those, with `bot_pace: "instant"`, so the pool is never idle.
    """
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


async def _bot_table(target: ThreeRows, game: str, host: str = "") -> Table:
    """Two bots that never pause, which is the most that a table can ask of the pool."""
    host = host or (await target.new_player("Bot keeper")).token
    table_id = await target.new_table(host, game=game, seats=2, hands=MAX_HANDS, bot_pace="instant")
    for _ in range(2):
        await target.command(table_id, host, "add_bot", level="strong")
    return Table(table_id, MAX_HANDS)


async def bot_crowd(rig: Rig) -> list[Figure]:
    """A person's strong bot, beside one host's 120 tables of strong bots that never pause

    A bot's answer is timed by the log.
    """
    return [figure for game in ("east-west", "pineapple") for figure in await _beside_a_crowd(rig, game)]


async def _beside_a_crowd(rig: Rig, game: str) -> list[Figure]:
    alone, crowded, shares = [], [], []
    with rig.serve() as server:
        async with ThreeRows(server.url) as target, Client(server.url) as person:
            await person.register("Person")
            await bot_answers(person, game, 0)  # the bots' process starts
            for _ in range(rig.rounds):
                alone.append(await bot_answers(person, game, rig.seconds))
            greedy = (await target.new_player("Greedy")).token
            crowd = [await _bot_table(target, game, greedy) for _ in range(120)]
            modest = await _bot_table(target, game)

            async def moves(tables: list[Table]) -> int:
                return sum([await _moves_made(target, table) for table in tables])

            for _ in range(rig.rounds):
                crowded.append(await bot_answers(person, game, rig.seconds))
                before = await moves(crowd), await moves([modest])
                await asyncio.sleep(rig.seconds)
                own = await moves([modest]) - before[1]
                shares.append(100 * own / max(1, own + await moves(crowd) - before[0]))
    slowest = [max(times) for times in crowded]
    return [
        Figure(f"{game}: the bot's answer, median, alone", "ms", [median(times) for times in alone]),
        Figure(f"{game}: the bot's answer, median, beside the 120", "ms", [median(times) for times in crowded]),
        Figure(f"{game}: the bot's answer, slowest, beside the 120", "ms", slowest, Goal("under", 1000)),
        Figure(f"{game}: another host's one table, share of the bots' moves", "%", shares),
    ]


async def bot_answers(person: Client, game: str, seconds: float) -> list[float]:
    """How long each of a strong bot's moves took, in milliseconds by the log."""
    created = await person.create_table(game, seats=2, hands=MAX_HANDS, bot_pace="instant")
    async with person.connect(created.table, after=0) as table:
        await table.join()
        await table.send(AddBot(level="strong"))
        until, times = perf_counter() + seconds, []
        async for view in table.turns():
            steps = pairwise(table.events)
            times = [move.at - asked.at for asked, move in steps if isinstance(move, Moved) and move.seat != view.seat]
            if times and perf_counter() > until:
                break
            await table.send(view.legal[0])
        await table.send(Resign())
    return times
