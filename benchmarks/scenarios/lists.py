"""How long a page of each list takes when the server has a long past."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from statistics import median
from time import perf_counter
from urllib.parse import quote

from msgspec import json
from redis import Redis

from benchmarks import past_year
from benchmarks.figures import Figure, Goal
from benchmarks.past_year import DAY_MS, GAME
from benchmarks.rig import Rig
from benchmarks.scenarios.archive import play_and_archive
from benchmarks.scenarios.footprint import Regulars
from tests.support.processes import free_port
from tests.support.redis_node import RedisNode, redis_programs
from tests.support.servers import Server
from threerows_cli.bench.table import LoadError
from threerows_services.clock import now
from threerows_services.ops.opening import open_core, prepare_store
from threerows_services.results.totals import month_of
from threerows_services.settings import Settings

_GAMES = 1_000_000
_PAGE, _PAGES = 20, 5
_RARE = 3
_RATINGS = 100
_FAST = Goal("under", 50)
_STANDINGS = f"/v1/standings?game={GAME}&since={{%s}}&until={{%s}}"
_LISTS = {
    "The lobby's finished tables": ("/v1/tables?status=ended", _PAGE, _FAST),
    "Rated tables by their end": ("/v1/tables?order=ended&rated=true", _PAGE, _FAST),
    "A history of 100,000 games": (f"/v1/players/{{regular}}/tables?game={GAME}", _PAGE, _FAST),
    "Unrated tables, of which there are three": ("/v1/tables?rated=false", _RARE, _FAST),
    "That player's unrated tables": ("/v1/tables?player={regular}&rated=false", _RARE, _FAST),
    "Tables with bots, of which there are none": ("/v1/tables?bots=true", 0, _FAST),
    "The feed": ("/v1/feed?after={cursor}", _PAGE, _FAST),
    "The feed from its start, for a player who is not in that part": ("/v1/feed?player={rival}", 0, _FAST),
    "The leaderboard": (f"/v1/leaderboard?game={GAME}", _PAGE, _FAST),
    "The statistics of a player with 100 games": (f"/v1/players/{{rival}}/stats?game={GAME}", _RATINGS, _FAST),
    "The statistics of a player with 100,000 games": (f"/v1/players/{{regular}}/stats?game={GAME}", _RATINGS, _FAST),
    "Their statistics for 30 days": (
        f"/v1/players/{{regular}}/stats?game={GAME}&since={{earlier}}&until={{later}}",
        _RATINGS,
        _FAST,
    ),
    "A month's standings": (_STANDINGS % ("last_month", "this_month"), _PAGE, _FAST),
    "A year's standings": (_STANDINGS % ("last_year", "this_month"), _PAGE, None),
    "The standings of 30 days, from the middle of a month": (_STANDINGS % ("earlier", "later"), _PAGE, None),
}
"""Each list's path, how many lines a page must have, and its goal."""


async def lists(rig: Rig) -> list[Figure]:
    """A page of each list, with 1,000,000 ended games

    A year of rated games between 100,000 players who are drawn at random, so that about 80,000 play in each month. SQL
    writes their rows, with no logs. The games on the pages are then really played, one hand each, and are read from
    the archive with nothing cached. A sample is the median of the first five pages of 20.
    """
    figures = []
    with rig.databases() as databases:
        for name, url in databases.items():
            with _redis(rig) as redis:
                settings = {"redis_url": f"redis://127.0.0.1:{redis.port}", "archive_url": url}
                players = await _fill(Settings(**settings))
                with rig.serve(**settings, archive_after_seconds=0, cached_tables=1) as server:
                    values = await _play(server, redis.redis, players) | _times()
                    for title, (path, size, goal) in _LISTS.items():
                        walks = (_walk(server, path.format(**values), size) for _ in range(rig.rounds))
                        figures.append(Figure(title, "ms", [1000 * median(walk) for walk in walks], goal, name))
    return sorted(figures, key=lambda figure: list(_LISTS).index(figure.measure))


@contextmanager
def _redis(rig: Rig) -> Iterator[RedisNode]:
    """Apart from the server, so that the store can be filled before that starts."""
    folder, port = rig.new_folder(), free_port()
    with closing(
        RedisNode(redis_programs()[0], folder, (port, port), ["appendonly yes", "appendfsync always"], None)
    ) as redis:
        with rig.on_server_core():
            redis.start()
        yield redis


async def _fill(settings: Settings) -> dict[str, str]:
    """Gives the tokens of the regular and a rival, by their ids."""
    await prepare_store(settings)
    async with open_core(settings) as core:
        players = {player.id: token for player, token in [await core.players.register(name) for name in ("Kay", "Hal")]}
        await past_year.fill(core, _GAMES, next(iter(players)))
    return players


async def _play(server: Server, redis: Redis, players: dict[str, str]) -> dict[str, object]:
    """The real games, and what the lists' paths need to know of them."""
    (regular, west), (rival, east) = players.items()
    async with Regulars(server.url, private=False) as target:
        target.players = west, east
        cursor = (await target.request("GET", "/v1/feed?after=now")).json()["cursor"]
        await play_and_archive(target, redis, _RARE)
        target.settings |= {"rated": True, "turn_seconds": 600}
        await play_and_archive(target, redis, _PAGE * _PAGES + 1)
    return {"regular": regular, "rival": rival, "cursor": cursor}


def _times() -> dict[str, int]:
    this_month = month_of(now())
    last_month = month_of(this_month - 1)
    months = {"this_month": this_month, "last_month": last_month, "last_year": month_of(this_month - 360 * DAY_MS)}
    return months | {"earlier": last_month - 15 * DAY_MS, "later": last_month + 15 * DAY_MS}


def _walk(server: Server, path: str, size: int) -> Iterator[float]:
    """The seconds that each of the first pages takes. A list of one page is asked for as many times."""
    next_page = path
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=30)) as http:
        for _ in range(_PAGES):
            started = perf_counter()
            http.request("GET", next_page)
            body = http.getresponse().read()
            yield perf_counter() - started
            page = json.decode(body)
            if [len(page[name]) for name in ("tables", "players", "items", "ratings") if name in page] != [size]:
                raise LoadError(f"{next_page} should have {size} lines: {body[:300]!r}")
            if size == _PAGE:
                start = "/v1/feed?after" if "items" in page else f"{path}&cursor"
                next_page = f"{start}={quote(page['cursor'])}"
