"""What a hand costs on the wire, at each `detail`."""

import asyncio
from random import Random
from typing import get_args

from msgspec import json

from benchmarks.figures import Figure, Goal
from benchmarks.rig import Rig
from tests.api.wire import Door, Player, command
from threerows_domain.games import GAMES
from threerows_protocol.frames import Detail

DETAILS: tuple[Detail, ...] = get_args(Detail)

_HANDS = 20
_GOALS = {("east-west", "legal"): Goal("at most", 8), ("pineapple", "events"): Goal("at most", 8)}


async def frames(rig: Rig) -> list[Figure]:
    """The bytes of one hand, to one of two seats

    The text of every update in a match of 20 hands, divided by the hands dealt. Each move is a random one of `legal`,
    with an `id` of 12 characters as the SDKs make. 1 KB is 1,000 bytes.
    """
    with rig.serve() as server:
        door = Door(server.url, {})
        try:
            return [
                Figure(title(game, detail), "KB", await _match(door, game, detail), _GOALS.get((game, detail)))
                for game in GAMES
                for detail in DETAILS
            ]
        finally:
            await door.close()


def title(game: str, detail: Detail) -> str:
    return f"{GAMES[game].name}, `{detail}`"


async def _match(door: Door, game: str, detail: Detail) -> list[float]:
    table, players = await door.started(game, hands=_HANDS)
    chance = Random(0)

    async def play(player: Player) -> float:
        """Chooses by a socket with the view, and moves by the one that is measured, which so gets the acks."""
        seeing, measured = await door.socket(table, player), await door.socket(table, player, detail=detail)
        await seated.wait()
        while legal := (await seeing.sees(lambda view: view["legal"] or view["status"] == "ended"))["legal"]:
            await seeing.reaches((await measured.do(command(**chance.choice(legal))))["seq"])
        await measured.reaches(seeing.view["seq"])
        size = sum(len(json.encode(frame)) for frame in measured.frames if frame["type"] == "update")
        return float(size / seeing.view["hand"] / 1000)

    seated = asyncio.Barrier(len(players))
    return await asyncio.gather(*map(play, players))
