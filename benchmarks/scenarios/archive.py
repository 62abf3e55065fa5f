"""What an archived game weighs, and how soon its replay opens."""

import sqlite3
from contextlib import closing
from http.client import HTTPConnection
from itertools import pairwise
from statistics import median
from time import perf_counter

import psycopg
from redis import Redis

from benchmarks.figures import Figure, Goal
from benchmarks.rig import Rig, measure, redis_url
from benchmarks.scenarios.footprint import Regulars, used_memory
from tests.support.servers import Server
from tests.support.waiting import wait_until
from threerows_cli.bench.pace import ClosedLoop
from threerows_services.journal.queues import ARCHIVED
from threerows_services.redis.keys import PARTITIONS, Keys

_GAMES = 500
_REPLAYS = 50


async def archived(rig: Rig) -> list[Figure]:
    """An archived one-hand game of East-West

    Batches of 500 public games between the same two players, in each database in turn. Disk is the growth of the
    database, without its write-ahead log: the log, its row in the journal and the read models. A replay is the view and
    all its events, with nothing cached.
    """
    figures = []
    with rig.databases() as databases:
        for name, url in databases.items():
            memory, disk, replays = [], [], []
            with (
                rig.serve(archive_url=url, archive_after_seconds=0, cached_tables=1) as server,
                Redis.from_url(redis_url(server)) as redis,
            ):
                async with Regulars(server.url, private=False) as target:
                    # The first batch also creates each partition's keys, so it only sets the baseline.
                    for _ in range(rig.rounds + 1):
                        ids = await play_and_archive(target, redis, _GAMES)
                        replays.append(1000 * median(_open_replay(server, id) for id in ids[:_REPLAYS]))
                        memory.append(used_memory(redis))
                        disk.append(_bytes_on_disk(url) / 1000)
            figures += [
                Figure("Left in Redis", "B", _each_game(memory), Goal("at most", 150), name),
                Figure("On disk, with indexes", "KB", _each_game(disk), Goal("at most", 3.5), name),
                Figure("Opening its replay, uncached", "ms", replays[1:], Goal("under", 50), name),
            ]
    return figures


async def play_and_archive(target: Regulars, redis: Redis, games: int) -> list[str]:
    """Gives the ids of that many one-hand games, once they and all the target's earlier ones have left Redis."""
    tables = await target.open(games, hands=1)
    await measure(target, ClosedLoop(tables, 120))
    for table in tables:
        table.hang_up()
    keys = [Keys("threerows").shared(partition, ARCHIVED) for partition in range(PARTITIONS)]
    wait_until(lambda: sum(map(redis.hlen, keys)) == len(target.tables), "the games to leave Redis", 120)
    return [table.id for table in tables]


def _each_game(sizes: list[float]) -> list[float]:
    return [(after - before) / _GAMES for before, after in pairwise(sizes)]


def _bytes_on_disk(url: str) -> int:
    """Without the write-ahead log, which is reused."""
    if url.startswith("sqlite"):
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as connection:
            (size,) = connection.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
            return int(size[0])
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
