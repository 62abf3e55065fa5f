"""What an archived hand weighs, how fast hands move, and what moving them does to play."""

import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from http.client import HTTPConnection
from itertools import pairwise
from pathlib import Path
from statistics import median
from time import perf_counter

import psycopg
from redis import Redis

from benchmarks.figures import Figure, Goal, ratios
from benchmarks.rig import Rig, measure, redis_url
from benchmarks.scenarios.footprint import Regulars, used_memory
from tests.support.postgresql import PostgreSQL, postgresql_programs
from tests.support.servers import Server
from tests.support.waiting import eventually
from threerows_cli.bench.pace import ClosedLoop, OpenLoop
from threerows_cli.bench.table import MOVES_A_HAND, LoadError
from threerows_cli.bench.tally import play, read_logs, tally
from threerows_services.redis.keys import HOME, PARTITIONS, Keys

_GAMES = 500
_BACKLOG = 2500
_REPLAYS = 50
_KEYS = Keys("threerows")


class _Archiving:
    """A server whose housekeeper runs only when the benchmark lets go of its lease."""

    def __init__(self, server: Server, redis: Redis, target: Regulars) -> None:
        self.server, self.redis, self.target = server, redis, target
        self.pause()

    def pause(self) -> None:
        self.redis.set(_KEYS.shared(HOME, "housekeeper"), "benchmark")

    def backlog(self) -> int:
        queues = self.redis.pipeline(transaction=False)
        for partition in range(PARTITIONS):
            queues.zcard(_KEYS.shared(partition, "archiving"))
        return sum(queues.execute())

    async def play(self, games: int) -> list[str]:
        ids = []
        for first in range(0, games, _GAMES):
            tables = await self.target.open(min(_GAMES, games - first), hands=1)
            await measure(self.target, ClosedLoop(tables, 120))
            for table in tables:
                table.hang_up()
                ids.append(table.id)
        return ids

    async def resume(self) -> None:
        """Returns once the first batch has moved, so that the housekeeper's start is not counted."""
        waiting = self.backlog()
        self.redis.delete(_KEYS.shared(HOME, "housekeeper"))
        await self.until_below(waiting)

    async def until_below(self, waiting: int) -> None:
        async def below() -> bool:
            return self.backlog() < waiting

        await eventually(below, "hands to move to the archive", 300)


@asynccontextmanager
async def _archiving(rig: Rig, **settings: object) -> AsyncIterator[_Archiving]:
    with rig.serve(archive_after_seconds=0, **settings) as server, Redis.from_url(redis_url(server)) as redis:
        async with Regulars(server.url, private=False) as target:
            yield _Archiving(server, redis, target)


@contextmanager
def _databases(rig: Rig) -> Iterator[dict[str, str]]:
    urls = {"SQLite": f"sqlite:///{rig.new_folder() / 'archive.sqlite3'}"}
    if postgresql_programs() is None:
        yield urls
        return
    with rig.on_server_core():
        postgresql = PostgreSQL(durable=True)
        postgresql.start()
    try:
        yield urls | {"PostgreSQL": postgresql.url}
    finally:
        postgresql.remove()


async def archived(rig: Rig) -> list[Figure]:
    """An archived one-hand game of East-West

    Batches of 500 public games between the same two players, moved to each database in turn. Disk is the growth of the
    database, without its write-ahead log. A replay is the view and all its events, with nothing cached.
    """
    figures, in_redis = [], []
    with _databases(rig) as databases:
        for name, url in databases.items():
            memory, disk, replays = [], [], []
            async with _archiving(rig, archive_url=url, cached_tables=1) as store:
                # The first batch also creates each partition's keys, so it only sets the baseline.
                for _ in range(rig.rounds + 1):
                    store.pause()
                    ids = await store.play(_GAMES)
                    await store.resume()
                    await store.until_below(1)
                    replays.append(1000 * median(_open_replay(store.server, id) for id in ids[:_REPLAYS]))
                    memory.append(used_memory(store.redis))
                    disk.append(_bytes_on_disk(url))
            in_redis = in_redis or _each_game(memory)
            figures += [
                Figure(
                    "On disk, with indexes",
                    "KB",
                    [size / 1000 for size in _each_game(disk)],
                    Goal("at most", 3.5),
                    name,
                ),
                Figure("Opening its replay, uncached", "ms", replays[1:], Goal("under", 50), name),
            ]
    return [Figure("Left in Redis", "B", in_redis, Goal("at most", 150)), *figures]


async def archiving(rig: Rig) -> list[Figure]:
    """Moving one-hand games to SQLite, on the core that the server and Redis use

    A backlog of 2,500 games. Top speed is that of 200 long matches, at 24 moves a hand. The delay is timed at 200 other
    tables, with the housekeeper held back and then let go. Archiving runs at a lower priority than play, so on a core
    that play keeps full it falls behind, and catches up in a lull. Its calls still take Redis's time, which is what
    raises the p99 beside it.
    """
    played, moved, beside, calm, disturbed = [], [], [], [], []
    async with _archiving(rig) as store:
        busy, paced = await store.target.open(200), await store.target.open(200)
        for _ in range(rig.rounds):
            store.pause()
            await store.play(_BACKLOG)
            played.append((await measure(store.target, ClosedLoop(busy, 1))).tally.moves_per_second / MOVES_A_HAND)
            calm.append((await measure(store.target, OpenLoop(paced, 1.5, 5))).tally.p99_ms)
            await store.resume()
            with _rate(store, moved):
                await store.until_below(store.backlog() - _BACKLOG // 5)
            with _rate(store, beside):
                await play(ClosedLoop(busy, rig.seconds))
            stretch = await play(OpenLoop(paced, 1.5, 5))
            if not store.backlog():
                raise LoadError("The backlog ran out before the moves had been timed.")
            disturbed.append(tally(stretch, await read_logs(store.target, paced)).p99_ms)
    return [
        Figure("Hands archived a second, with no play", "", moved),
        Figure("That, against the hands played a second at top speed", "×", ratios(moved, played), Goal("at least", 1)),
        Figure("Hands archived a second beside play at top speed", "", beside),
        Figure("To the opponent, p99, at 1,000 moves a second", "ms", calm),
        Figure("The same while a backlog is archived", "ms", disturbed, Goal("under", 10)),
    ]


@contextmanager
def _rate(store: _Archiving, samples: list[float]) -> Iterator[None]:
    waiting, started = store.backlog(), perf_counter()
    yield
    samples.append((waiting - store.backlog()) / (perf_counter() - started))


def _each_game(sizes: list[int]) -> list[float]:
    return [(after - before) / _GAMES for before, after in pairwise(sizes)]


def _bytes_on_disk(url: str) -> int:
    """Without the write-ahead log, which is reused."""
    if url.startswith("sqlite"):
        path = Path(url.removeprefix("sqlite:///"))
        with closing(sqlite3.connect(path)) as connection:
            return int(
                connection.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[
                    0
                ]
            )
    with psycopg.connect(url) as postgresql:
        return int(postgresql.execute("SELECT pg_database_size(current_database())").fetchall()[0][0])


def _open_replay(server: Server, table: str) -> float:
    """The seconds that the view and all the events take."""
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=30)) as http:
        started = perf_counter()
        for path in (f"/v1/tables/{table}", f"/v1/tables/{table}/events"):
            http.request("GET", path)
            answer = http.getresponse()
            assert answer.status == 200 and answer.read()
        return perf_counter() - started
