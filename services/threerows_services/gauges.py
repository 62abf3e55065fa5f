"""The metrics that have to be looked up rather than counted."""

import asyncio
import time

from threerows_services.journal.queues import backlog
from threerows_services.metrics import Metrics
from threerows_services.redis.store import Store
from threerows_services.tables.lobby import OPEN_STATUSES, Lobby
from threerows_services.tables.tables import Tables

_NAP_SECONDS = 0.1


async def measure_loop(metrics: Metrics) -> None:
    started = time.perf_counter()
    await asyncio.sleep(_NAP_SECONDS)
    metrics.loop_lag.observe(max(0.0, time.perf_counter() - started - _NAP_SECONDS))


async def measure_store(metrics: Metrics, store: Store, tables: Tables, lobby: Lobby) -> None:
    metrics.cached.set(len(tables))
    metrics.redis_up.set(await store.reachable())
    metrics.archive_backlog.set(await backlog(store))
    for status in OPEN_STATUSES:
        metrics.tables.labels(status).set(await lobby.count(status))
