"""Deadlines and idle tables."""

import asyncio

from threerows_domain.table.commands import SERVER, Abandon, ExtendClock, TimeOut
from threerows_services.clock import now
from threerows_services.settings import Settings
from threerows_services.tables.live import Shell
from threerows_services.tables.tables import attempt
from threerows_services.workers.heartbeat import OUTAGE_MS, Heartbeat
from threerows_services.workers.schedule import Schedule

POLL_SECONDS = 0.2
LEASE_MS = 500
"""Short enough that a deadline is less than a second late even if the node that claimed it dies."""

_AT_ONCE = 200


class Clocks:
    def __init__(self, settings: Settings, schedule: Schedule, shell: Shell, heartbeat: Heartbeat) -> None:
        self._grace_ms = 1000 * settings.grace_seconds
        self._schedule = schedule
        self._shell = shell
        self._heartbeat = heartbeat
        self._looking: set[str] = set()

    async def poll(self) -> None:
        while room := max(0, _AT_ONCE - len(self._looking)):
            claimed = set(await self._schedule.claim(room))
            looks = [self._shell.background.spawn(self._look(id)) for id in claimed - self._looking]
            self._looking |= claimed
            if len(claimed) < room or not looks:
                return
            await asyncio.wait(looks, timeout=POLL_SECONDS)

    async def _look(self, id: str) -> None:
        try:
            await self._act(id)
        finally:
            self._looking.discard(id)

    async def _act(self, id: str) -> None:
        live = await self._schedule.open(id)
        if live is None:
            return None
        table, time = live.table, now()
        due = self._shell.effects.clock_due(table)
        if due is None or due > time:
            return await self._schedule.put_off(live, due)

        # A deadline that nobody fired in time shows an outage too, even if it was only this table's Redis.
        resumed = time if table.deadline and time - due > OUTAGE_MS else self._heartbeat.resumed
        grace_ends = resumed + self._grace_ms
        if table.deadline is None:
            if table.at < resumed and time < grace_ends:
                return await self._schedule.put_off(live, grace_ends)
            await attempt(live, SERVER, Abandon(), only_at=table.seq)
        elif table.asked_at < resumed and time < grace_ends:
            await attempt(live, SERVER, ExtendClock(deadline=grace_ends), only_at=table.seq)
        elif await attempt(live, SERVER, TimeOut()) and self._shell.metrics:
            self._shell.metrics.clock_lag.observe((now() - due) / 1000)
        return None
