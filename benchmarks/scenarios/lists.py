"""Whether the lobby, a history and the leaderboard slow down as finished tables pile up."""

import asyncio
import random
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from statistics import median
from time import perf_counter
from urllib.parse import quote

from msgspec import json

from benchmarks.figures import Figure, Goal, ratios
from benchmarks.rig import Rig, archive_url, redis_url
from tests.support.servers import Server
from tests.support.waiting import eventually
from threerows_domain.games import GAMES, read_options
from threerows_domain.ratings import NEWCOMER
from threerows_domain.table.commands import Actor, Join, Resign
from threerows_domain.table.events import TableCreated
from threerows_domain.table.state import Table
from threerows_services.eventstore.streams import perform
from threerows_services.ids import new_id
from threerows_services.node import Core
from threerows_services.ops.opening import open_core
from threerows_services.settings import Settings

_GAME = "east-west"
_FEW, _MANY = 10_000, 100_000
_AT_ONCE = 250
_PAGES, _WALKS = 10, 5
_LISTS = {
    "The lobby's finished tables": "/v1/tables?status=ended",
    "A history": "/v1/players/{regular}/tables?game=east-west",
    "The leaderboard": "/v1/leaderboard?game=east-west",
}


async def lists(rig: Rig) -> list[Figure]:
    """A page of a list, with 100,000 finished tables against 10,000

    Two servers, filled through the services layer with rated games that were resigned at once. There is one player for
    every ten games, and the history is that of a player who sat at a tenth of them. A sample is the median of five
    walks through the first ten pages of 20. The goal of 1.2× is the project's own measure of "as fast".
    """
    with ExitStack() as stack:
        servers = {size: stack.enter_context(rig.serve(archive_after_seconds=10**6)) for size in (_FEW, _MANY)}
        regulars = {size: await _fill(server, size) for size, server in servers.items()}
        return compare_pages(rig, servers, regulars, _LISTS)


def compare_pages(
    rig: Rig, servers: dict[int, Server], regulars: dict[int, str], paths: dict[str, str]
) -> list[Figure]:
    """Each list on the larger of two servers, and against the smaller."""
    figures, (few, many) = [], sorted(servers)
    for title, path in paths.items():
        times: dict[int, list[float]] = {size: [] for size in servers}
        for _ in range(rig.rounds):
            pages: dict[int, list[float]] = {size: [] for size in servers}
            for size in list(servers) * _WALKS:
                pages[size] += _walk(servers[size], path.format(regular=regulars[size]))
            for size in servers:
                times[size].append(1000 * median(pages[size]))
        figures += [
            Figure(f"{title}, at {many:,}", "ms", times[many]),
            Figure(f"{title}, against {few:,}", "×", ratios(times[many], times[few]), Goal("at most", 1.2)),
        ]
    return figures


async def _fill(server: Server, size: int) -> str:
    """Rated games, each resigned at once, through the services layer. Gives the player who sat at a tenth of them."""
    settings, chance = Settings(redis_url=redis_url(server), archive_url=archive_url(server)), random.Random(0)
    async with open_core(settings) as core:
        players = await asyncio.gather(*(core.players.register(f"Player {number}") for number in range(size // 10)))
        regular, *others = (Actor(player.id, player.name, NEWCOMER) for player, _ in players)
        for first in range(0, size, _AT_ONCE):
            pairs = [chance.sample(others, 2) for _ in range(first, min(size, first + _AT_ONCE))]
            await asyncio.gather(
                *(finish(core, west if number % 10 else regular, east) for number, (west, east) in enumerate(pairs))
            )

        async def counted() -> bool:
            return (await core.ladder.standing(regular.id, _GAME)).matches == size // 10

        await eventually(counted, "the server to count the games", 600)
    await asyncio.sleep(1)  # the regular's last game may be counted a moment before everyone else's
    return regular.id


async def finish(core: Core, west: Actor, east: Actor) -> Table:
    settings = TableCreated(
        table=new_id(20),
        game=_GAME,
        seats=2,
        hands=1,
        options=read_options(GAMES[_GAME], None),
        host=west.id,
        commitment="",
        quick_match=True,
    )
    live = await core.tables.create(settings)
    for actor, command in ((west, Join()), (east, Join()), (east, Resign())):
        await perform(live, actor, command)
    return live.state


def _walk(server: Server, path: str) -> list[float]:
    """The seconds that each of the first pages takes, by a client light enough not to hide a difference."""
    seconds, cursor = [], ""
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=30)) as http:
        for _ in range(_PAGES):
            started = perf_counter()
            http.request("GET", path + cursor)
            body = http.getresponse().read()
            seconds.append(perf_counter() - started)
            page = json.decode(body)
            assert len(page.get("tables") or page.get("players", ())) == 20, page
            cursor = f"&cursor={quote(page['cursor'])}"
    return seconds
