"""What a finished game takes in Redis, and how long the server takes to start."""

from itertools import pairwise
from statistics import mean
from time import perf_counter
from typing import Any

from redis import Redis

from benchmarks.figures import Figure, Goal
from benchmarks.rig import Rig, measure, redis_url
from tests.support.waiting import eventually
from threerows_cli.bench.pace import ClosedLoop
from threerows_cli.bench.threerows import ThreeRows

_GAMES = 500


class Regulars(ThreeRows):
    """The same two players at every table, so that only games are weighed."""

    def __init__(self, url: str, *, private: bool = True) -> None:
        super().__init__(url)
        self.players: tuple[str, str] | None = None
        self.settings = {"private": private}

    async def new_table(self, token: str, **settings: Any) -> str:
        return await super().new_table(token, **settings | self.settings)

    async def pair(self) -> tuple[str, str]:
        self.players = self.players or await super().pair()
        return self.players


def used_memory(redis: Redis) -> int:
    """Without the buffers of clients and of the append-only file."""
    memory = redis.info("memory")
    return int(memory["used_memory"] - memory["mem_clients_normal"] - memory["mem_aof_buffer"])


async def storage(rig: Rig) -> list[Figure]:
    """A finished one-hand game of East-West in Redis

    Batches of 500 games between the same two players, without Redis's client and file buffers. 1 KB is 1,000 bytes.
    `MEMORY USAGE` is Redis's own estimate, and can exceed the real growth.
    """
    with rig.serve() as server, Redis.from_url(redis_url(server)) as redis:
        async with Regulars(server.url) as target:
            token, _ = await target.pair()

            async def recorded() -> bool:
                records = (await target.request("GET", "/v1/me", token=token)).json()["records"]
                return sum(record["played"] for record in records) == len(target.tables)

            async def used_after_more_games() -> int:
                tables = await target.open(_GAMES, hands=1)
                await measure(target, ClosedLoop(tables, 120))
                for table in tables:
                    table.hang_up()
                await eventually(recorded, "the games to reach the players' records", 60)
                return used_memory(redis)

            # The first batch also creates each partition's keys, so it only sets the baseline.
            used = [await used_after_more_games() for _ in range(rig.rounds + 1)]
        ids = {table.id.encode() for table in target.tables}
        logs = [key for key in redis.scan_iter(count=1000, _type="stream") if ids & set(key.split(b":"))]
        stream = mean(redis.memory_usage(key, samples=0) for key in logs)
    growth = [(after - before) / _GAMES / 1000 for before, after in pairwise(used)]
    return [
        Figure("Growth of `used_memory` per game", "KB", growth, Goal("at most", 8)),
        Figure("`MEMORY USAGE` of its stream", "KB", [stream / 1000]),
    ]


async def startup(rig: Rig) -> list[Figure]:
    """From `threerows serve` until `/readyz` answers"""
    seconds = []
    for _ in range(rig.rounds):
        started = perf_counter()
        with rig.serve() as server:
            async with ThreeRows(server.url) as target:
                await target.request("GET", "/readyz")
            seconds.append(perf_counter() - started)
    return [Figure("With its own Redis and an empty data folder", "s", seconds, Goal("at most", 2))]
