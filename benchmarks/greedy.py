"""Heavy loads that one address may send to the rig's own server, within its default limits."""

import asyncio
import os
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import count
from multiprocessing.synchronize import Event
from typing import Any

import httpx
from msgspec import json
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from threerows_cli.bench.target import for_each

_HOST = "127.0.0.1"
_LONGEST_SECONDS = 300


class Visitor:
    """A client at a loopback address of its own. `long_table` is a finished match of 1,000 hands, if needed."""

    def __init__(self, port: int, address: str, long_table: str, ready: Event) -> None:
        self.port, self.address, self.long_table, self.ready = port, address, long_table, ready
        transport = httpx.AsyncHTTPTransport(local_address=address, limits=httpx.Limits(max_connections=None))
        self._http = httpx.AsyncClient(base_url=f"http://{_HOST}:{port}", transport=transport, timeout=None)

    async def send(self, method: str, path: str, token: str = "", **sent: Any) -> httpx.Response:
        """The only refusal that it expects is that of a limit, after which it hardly pauses."""
        headers = {"authorization": f"Bearer {token}"} if token else {}
        answer = await self._http.request(method, f"/v1/{path}", headers=headers, **sent)
        if answer.status_code == 429:
            await asyncio.sleep(0.1)
            return answer
        return answer.raise_for_status()

    async def player(self) -> str:
        return str((await self.send("POST", "players", json={"name": "Greedy"})).json()["token"])

    async def command(self, stream: str, token: str, type: str, **fields: object) -> httpx.Response:
        return await self.send("POST", f"{stream}/commands", token, json={"type": type, "id": _id(), **fields})

    async def table(self, token: str, game: str, bots: list[str], *, sit: bool = False) -> str:
        settings = {"game": game, "seats": len(bots) + sit, "hands": 1000, "private": True, "bot_pace": "instant"}
        table = "tables/" + (await self.send("POST", "tables", token, json=settings)).json()["table"]
        if sit:
            await self.command(table, token, "join")
        for level in bots:
            await self.command(table, token, "add_bot", level=level)
        return table

    async def play(self, table: str, token: str) -> None:
        """Move as soon as it is our turn."""
        async with self.socket(table) as socket:
            await socket.send(json.encode({"type": "hello", "token": token}), text=True)
            async for frame in socket:
                if legal := json.decode(frame).get("view", {}).get("legal"):
                    await socket.send(json.encode({"id": _id(), **legal[0]}), text=True)

    def socket(self, table: str) -> connect:
        url = f"ws://{_HOST}:{self.port}/v1/{table}/socket"
        return connect(url, local_addr=(self.address, 0), proxy=None, ping_interval=None, open_timeout=None)

    async def keep(self, clients: int, work: Callable[[int], Awaitable[object]], seconds: float = 0) -> None:
        """The load is on: each client does `work` again and again, or with `seconds` on that timetable."""

        async def repeat(client: int) -> None:
            await asyncio.sleep(seconds * client / clients)
            while True:
                await asyncio.gather(work(client), asyncio.sleep(seconds))

        self.ready.set()
        await asyncio.gather(*map(repeat, range(clients)))


async def slow_uploads(visitor: Visitor) -> None:
    """eight uploads to `/v1/verify` at a byte a second"""

    async def upload(_: int) -> None:
        _, writer = await asyncio.open_connection(_HOST, visitor.port, local_addr=(visitor.address, 0))
        writer.write(b"POST /v1/verify HTTP/1.1\r\nHost: x\r\nContent-Length: 1000\r\n\r\n")
        for _ in range(15):
            writer.write(b" ")
            await asyncio.sleep(1)
        writer.close()

    await visitor.keep(8, upload)


async def verifies(visitor: Visitor) -> None:
    """eight loops that verify a 1,000-hand log"""
    log = (await visitor.send("GET", f"tables/{visitor.long_table}/log")).content
    await visitor.keep(8, lambda _: visitor.send("POST", "verify", content=log))


async def analyses(visitor: Visitor) -> None:
    """as many new analyses as the limit allows"""
    hands = count(1)
    await visitor.keep(
        4, lambda _: visitor.send("GET", f"tables/{visitor.long_table}/analysis?hand={next(hands)}"), 0.5
    )


async def accounts(visitor: Visitor) -> None:
    """200 accounts, each at a Pineapple table with strong bots"""
    seats = []

    async def sit(_: int) -> None:
        token = await visitor.player()
        seats.append((await visitor.table(token, "pineapple", ["strong"] * 2, sit=True), token))

    await for_each(range(200), sit)
    await visitor.keep(len(seats), lambda number: visitor.play(*seats[number]))


async def seats(visitor: Visitor) -> None:
    """one player at 24 Pineapple tables with strong bots"""
    token = await visitor.player()
    tables = [await visitor.table(token, "pineapple", ["strong"] * 2, sit=True) for _ in range(24)]
    await visitor.keep(len(tables), lambda number: visitor.play(tables[number], token))


async def downloads(visitor: Visitor) -> None:
    """900 downloads a minute of a 1,000-hand log"""
    await visitor.keep(150, lambda _: visitor.send("GET", f"tables/{visitor.long_table}/log"), 10)


async def backlogs(visitor: Visitor) -> None:
    """200 sockets that ask for a 1,000-hand log from its start"""

    async def follow(_: int) -> None:
        with suppress(ConnectionClosed):
            async with visitor.socket(f"tables/{visitor.long_table}") as socket:
                await socket.send('{"type": "hello", "after": 0}')
                while b"table_ended" not in await socket.recv(decode=False):
                    pass

    await visitor.keep(200, follow)


async def reads(visitor: Visitor) -> None:
    """64 loops that read pages of 1,000 events and past views"""
    table, seqs = f"tables/{visitor.long_table}", count(1, 255)
    paths = (f"{table}/events?limit=1000&after=", f"{table}?at=")
    await visitor.keep(64, lambda number: visitor.send("GET", f"{paths[number % 2]}{1 + next(seqs) % 40_000}"))


async def bot_tables(visitor: Visitor) -> None:
    """70 private 1,000-hand tables of bots, with nobody connected"""
    token = await visitor.player()
    for _ in range(70):
        await visitor.table(token, "east-west", ["easy"] * 2)
    await visitor.keep(1, lambda _: asyncio.sleep(_LONGEST_SECONDS))


async def tournaments(visitor: Visitor) -> None:
    """tournaments of 100 strong bots, one after another"""

    async def hold(_: int) -> None:
        token, settings = await visitor.player(), {"name": "Bots", "game": "chinese-poker", "hands": 1000}
        tournament = (
            "tournaments/" + (await visitor.send("POST", "tournaments", token, json=settings)).json()["tournament"]
        )
        for _ in range(100):
            await visitor.command(tournament, token, "add_bot", level="strong")
        if (await visitor.send("GET", tournament)).json()["entrants"] > 1:
            await visitor.command(tournament, token, "start")

    await hold(0)
    await visitor.keep(1, hold)


async def chat(visitor: Visitor) -> None:
    """30 accounts that chat as fast as the limits allow"""
    tokens = [await visitor.player() for _ in range(30)]
    tables = [await visitor.table(token, "east-west", ["easy"], sit=True) for token in tokens]

    async def say(number: int) -> None:
        await visitor.send("POST", f"{tables[number]}/chat", tokens[number], json={"id": _id(), "text": "🂡" * 280})

    await visitor.keep(len(tokens), say)


Load = Callable[[Visitor], Awaitable[None]]
ON_A_LONG_LOG: list[Load] = [verifies, analyses, downloads, backlogs, reads]
LOADS: list[Load] = [slow_uploads, *ON_A_LONG_LOG, accounts, seats, bot_tables, tournaments, chat]


def run(load: Load, port: int, address: str, long_table: str, ready: Event) -> None:
    """For a process of its own, until that is ended. It gives way to the process that times the stranger."""
    os.nice(10)
    asyncio.run(asyncio.wait_for(load(Visitor(port, address, long_table, ready)), _LONGEST_SECONDS))


def _id() -> str:
    return secrets.token_hex(8)
