"""The metrics that have to be looked up rather than counted."""

import asyncio
import time

from threerows_services.journal.queues import backlog
from threerows_services.metrics import Metrics
from threerows_services.redis.store import Store
from threerows_services.tables.lobby import OPEN_STATUSES, count
from threerows_services.tables.tables import Tables

_NAP_SECONDS = 0.1


def start_gauges(metrics: Metrics, store: Store, tables: Tables) -> None:
    store.background.every(_NAP_SECONDS, lambda: _measure_loop(metrics))
    store.background.every(2, lambda: _measure_store(metrics, store, tables))


async def _measure_loop(metrics: Metrics) -> None:
    started = time.perf_counter()
    await asyncio.sleep(_NAP_SECONDS)
    metrics.loop_lag.observe(max(0.0, time.perf_counter() - started - _NAP_SECONDS))


async def _measure_store(metrics: Metrics, store: Store, tables: Tables) -> None:
    metrics.cached.set(len(tables))
    metrics.redis_up.set(await store.trouble() is None)
    metrics.archive_backlog.set(await backlog(store))
    for status in OPEN_STATUSES:
        metrics.tables.labels(status).set(await count(store, status))
