"""Runs the fold for a process: on ended logs, on changes to accounts, and from the start."""

import asyncio
import logging
import signal
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache

from threerows_services.archive.archive import Archive
from threerows_services.archive.database import FAILURES, Database, describe
from threerows_services.clock import now
from threerows_services.eventstore.errors import DamagedLog
from threerows_services.eventstore.head import stream_keys
from threerows_services.journal.logs import Aggregates, RawLogs
from threerows_services.journal.order import Name, last_position
from threerows_services.journal.writer import size_of
from threerows_services.metrics import Metrics
from threerows_services.players.player import Player
from threerows_services.players.players import Players
from threerows_services.process_pool import ProcessPool
from threerows_services.redis.store import Store
from threerows_services.redis.turns import turn
from threerows_services.results import projection
from threerows_services.results.records import Records
from threerows_services.results.totals import Account

_IN_THREAD_BYTES = 256 * 1024
"""Folding logs in a thread delays moves a little, so a server that has seen this much starts a process for it."""
_PROCESS_SECONDS = 30
_PLAYERS_AT_ONCE = 500


@dataclass
class Recorder:
    """With a `pool`, the heavy part runs in another process."""

    archive: Archive
    aggregates: Aggregates
    players: Players
    records: Records
    store: Store
    metrics: Metrics | None
    pool: ProcessPool | None = None
    _bytes: int = 0

    async def record(self, logs: RawLogs, in_order: bool) -> Collection[Name]:
        """Append logs to the journal and fold them. Returns the damaged ones, which it leaves out."""
        self._bytes += size_of(logs)
        if self.pool and self._bytes > _IN_THREAD_BYTES:
            done = await self.pool.run(_record, self.archive.url, self.aggregates, logs, in_order)
        else:
            done = await self.archive.run(lambda to: projection.record(to, self.aggregates, logs, in_order))
        if isinstance(done, str):
            raise self.archive.failure(done)
        changed, damaged, times = done
        await self.records.copy(changed)
        if self.metrics:
            for time in times:
                self.metrics.outbox_lag.observe((now() - time) / 1000)
        for name, cause in damaged.items():
            DamagedLog(stream_keys(self.store.keys, *name), cause)  # which logs it
        return [name for name, pages in logs.items() if name in damaged or not pages]

    async def catch_up(self, progress: Callable[[int, int], None]) -> None:
        """Fold what was numbered without being folded."""
        end = await self.archive.read(last_position)
        while (done := await self.archive.read(projection.position)) < end:
            progress(done, end)
            await self.records.copy(await self.archive.write(projection.catch_up, self.aggregates, {}))
        progress(end, end)

    async def rebuild(self, progress: Callable[[int, int], None] = lambda *_: None) -> list[DamagedLog]:
        while True:
            end = await self.archive.read(last_position)
            rebuild = await self.archive.read(projection.Rebuild, self.aggregates)
            while await self.archive.run(rebuild.step):
                progress(rebuild.position, end)
            if await self.archive.write(rebuild.finish):
                await self.records.copy(rebuild.totals.records)
                progress(end, end)
                return rebuild.damaged

    async def recount(self, progress: Callable[[int, int], None] = lambda *_: None) -> None:
        """Rebuild, if someone's results have been voided since the last time, or count again."""
        if await self.archive.read(projection.owes_recount):
            async with turn(self.store, "recounting"):
                if await self.archive.read(projection.owes_recount):
                    await self.rebuild(progress)

    async def relist(self, id: str) -> None:
        """Put a player on the leaderboard that their account now belongs on, or on none."""
        written = None
        while (account := _account(await self.players.find(id))) != written:  # another node may have been slower
            await self.archive.write(projection.set_accounts, {id: (written := account)})

    async def relist_all(self, ids: list[str]) -> None:
        stored, changed = await self.archive.read(projection.accounts), {}
        for start in range(0, len(ids), _PLAYERS_AT_ONCE):
            for player in await asyncio.gather(*map(self.players.find, ids[start : start + _PLAYERS_AT_ONCE])):
                if _account(player) != stored.get(player.id, Account()):
                    changed[player.id] = _account(player)
        await self.archive.write(projection.set_accounts, changed)


def _account(player: Player) -> Account:
    return Account(None if player.gone else "programs" if player.program else "people", player.voided)


_database = cache(Database)


def _record(url: str, aggregates: Aggregates, logs: RawLogs, in_order: bool) -> projection.Recorded | str:
    """In the other process, whose node does the logging."""
    logging.disable()
    signal.alarm(_PROCESS_SECONDS)  # which ends this process, if the database hangs
    try:
        return projection.record(_database(url), aggregates, logs, in_order)
    except FAILURES as error:
        return describe(error)
    finally:
        signal.alarm(0)
