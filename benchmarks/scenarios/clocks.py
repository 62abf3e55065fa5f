"""How late turn clocks fire."""

import asyncio
import secrets

from msgspec import json

from benchmarks.figures import Figure, Goal
from benchmarks.rig import Rig
from threerows_cli.bench.table import LoadError
from threerows_cli.bench.target import for_each
from threerows_cli.bench.threerows import ThreeRows
from threerows_services.clock import now

_TABLES = 200
_TURN_SECONDS = 4


async def clocks(rig: Rig) -> list[Figure]:
    """200 turn clocks that run out after their node was killed"""
    latest = []
    for _ in range(rig.rounds):
        with rig.serve() as survivor, rig.beside(survivor) as doomed:
            async with ThreeRows(doomed.url) as target:
                tables = await _start_clocks(target)
            doomed.kill()
            killed = now()
            async with ThreeRows(survivor.url) as target:
                await asyncio.sleep(_TURN_SECONDS + 2)
                latest.append(max([await _lateness_ms(target, table, killed) for table in tables]))
    return [Figure("From the deadline to the timeout's `at`, slowest", "ms", latest, Goal("under", 1000))]


async def _start_clocks(target: ThreeRows) -> list[str]:
    players = {}
    for _ in range(_TABLES):
        tokens = await target.pair()
        players[await target.new_table(tokens[0], private=True, turn_seconds=_TURN_SECONDS)] = tokens

    async def sit(table: str) -> None:
        for token in players[table]:
            await target.command(table, token, "join", entropy=secrets.token_urlsafe(16))

    await for_each(list(players), sit)
    return list(players)


async def _lateness_ms(target: ThreeRows, table: str, killed: int) -> float:
    log = json.Decoder().decode_lines((await target.request("GET", f"/v1/tables/{table}/log")).content)
    deadline = next(event["at"] for event in log if event["type"] == "card_drawn") + 1000 * _TURN_SECONDS
    if deadline <= killed:
        raise LoadError(f"The run is void: the clock of table {table} ran out before its node was killed.")
    moved = next((event for event in log if event.get("auto")), None)
    if moved is None:
        raise LoadError(f"The clock of table {table} had not fired two seconds after its deadline.")
    return float(moved["at"] - deadline)
