"""A store with some of everything in it, and all that a server says about it."""

import asyncio
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack

import httpx
from click.testing import CliRunner

from tests.support.servers import THREEROWS, environment
from tests.support.waiting import eventually
from threerows_cli.main import main
from threerows_client import Client
from threerows_client.messages import AddBot, Join, Rematch, Resign

GAMES = ("east-west", "chinese-poker")


def spawned(*arguments, **settings):
    """Run `threerows …` to its end, as a process."""
    command = [*THREEROWS, *map(str, arguments)]
    return subprocess.run(command, env=environment(settings), capture_output=True, text=True, timeout=100)


def tool(*arguments, **settings):
    """The same in this process, which saves a second of imports. A thread lets it have an event loop of its own."""
    words, env = list(map(str, arguments)), dict.fromkeys(os.environ) | environment(settings)
    changes = {name: value for name, value in env.items() if value != os.environ.get(name)}
    with ThreadPoolExecutor(1) as thread:
        done = thread.submit(CliRunner().invoke, main, words, env=changes, catch_exceptions=False).result()
    return subprocess.CompletedProcess(words, done.exit_code, done.stdout, done.stderr)


def store_of(server):
    return {"redis_url": server.settings["redis_url"], "prefix": server.prefix}


async def finish(client, table):
    async with client.connect(table) as seat:
        async for view in seat.turns():
            await seat.send(view.legal[0])


async def furnish(url):
    """Returns the players' tokens by id, and the tables' ids by what is special about them."""
    async with AsyncExitStack() as stack:
        ann, bob, cho = players = [await stack.enter_async_context(Client(url)) for _ in range(3)]
        credentials = [await player.register(name) for player, name in zip(players, ("Ann", "Bob", "초"), strict=True)]

        async def seated(game, who, **settings):
            table = (await ann.create_table(game, **settings)).table
            for player in who:
                await player.send(table, Join())
            return table

        tables = {
            "long": await seated("east-west", [ann, bob], hands=6),
            "private": await seated("chinese-poker", players, seats=3, private=True, options={"scoring": "2-4"}),
            "resigned": await seated("east-west", [ann], bot_pace="instant"),
            "playing": await seated("chinese-poker", [bob, cho], seats=2, hands=2),
            "waiting": await seated("east-west", [cho]),
        }
        await bob.send(tables["playing"], (await bob.view(tables["playing"])).legal[0])
        await ann.send(tables["resigned"], AddBot(level="easy"))
        await ann.send(tables["resigned"], Resign())
        tables["rematch"] = (await ann.send(tables["resigned"], Rematch())).view.rematch
        await asyncio.gather(*(finish(player, tables["long"]) for player in (ann, bob)))
        await asyncio.gather(*(finish(player, tables["private"]) for player in players))
        for name, (winner, loser) in {"rated": (ann, bob), "rated again": (cho, ann)}.items():
            tables[name] = (await winner.quick_match("east-west")).table
            await loser.quick_match("east-west")
            await loser.send(tables[name], Resign())

        async def counted():
            return len((await ann.history(credentials[0].id)).tables) == 5

        await eventually(counted, "the projections")
        return {player.id: player.token for player in credentials}, tables


def answers(url, tokens, tables):
    """Every list, profile, view and log, as each player and a spectator get it."""
    paths = ["/v1/tables", *(f"/v1/leaderboard?game={game}" for game in GAMES)]
    paths += [f"/v1/players/{player}{rest}" for player in tokens for rest in ("", "/tables")]
    paths += [f"/v1/tables/{table}{rest}" for table in tables.values() for rest in ("", "/events")]
    paths.append(f"/v1/tables/{tables['long']}?at=300")
    found = {}
    with httpx.Client(base_url=url, timeout=30) as http:
        for viewer, token in [("spectator", None), *tokens.items()]:
            headers = {"authorization": f"Bearer {token}"} if token else {}
            for path in [*paths, "/v1/me"] if token else paths:
                found[f"{viewer} {path}"] = http.get(path, headers=headers).raise_for_status().json()
    return found
