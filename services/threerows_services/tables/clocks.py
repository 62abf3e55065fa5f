"""Deadlines and idle tables."""

import asyncio
from dataclasses import dataclass

from threerows_domain.messages import SERVER
from threerows_domain.table.commands import Abandon, ExtendClock, StartShort, TimeOut
from threerows_domain.table.seating import can_start_short
from threerows_services.clock import now
from threerows_services.eventstore.schedule import Schedule
from threerows_services.eventstore.streams import attempt
from threerows_services.metrics import Metrics
from threerows_services.presence.heartbeat import OUTAGE_MS, Heartbeat
from threerows_services.presence.presence import Presence
from threerows_services.redis.store import Store
from threerows_services.redis.watchdog import Watchdog
from threerows_services.settings import Settings
from threerows_services.tables.indexes import binding_deadline, clock_due
from threerows_services.tables.tables import LiveTable, Tables

_POLL_SECONDS = 0.2
_LEASE_MS = 500
"""Short enough that a deadline is less than a second late even if the node that claimed it dies."""

_AT_ONCE = 200
_LONGEST_WAIT_MS = 30 * 24 * 3600 * 1000


@dataclass
class Clocks:
    """Claims the tables whose time has come, and times them out, extends their clocks or abandons them."""

    settings: Settings
    store: Store
    tables: Tables
    heartbeat: Heartbeat
    watchdog: Watchdog
    presence: Presence
    metrics: Metrics | None

    def __post_init__(self) -> None:
        self._schedule = Schedule("clocks", _LEASE_MS, self.store, self.tables)
        self._looking: set[str] = set()
        self.store.background.every(_POLL_SECONDS, self._poll)

    async def _poll(self) -> None:
        while room := max(0, _AT_ONCE - len(self._looking)):
            claimed = set(await self._schedule.claim(room))
            looks = [self.store.background.spawn(self._look(id)) for id in claimed - self._looking]
            self._looking |= claimed
            if len(claimed) < room or not looks:
                return
            await asyncio.wait(looks, timeout=_POLL_SECONDS)

    async def _look(self, id: str) -> None:
        try:
            await self._act(id)
        finally:
            self._looking.discard(id)

    async def _act(self, id: str) -> None:
        live = await self._schedule.open(id)
        if live is None:
            return None
        table, time = live.state, now()
        due = clock_due(table, self.settings)
        if due is None or due > time:
            return await self._schedule.put_off(live, due)

        resumed = max(self.heartbeat.resumed, self.watchdog.stalled[live.keys.partition])
        if (
            binding_deadline(table) and time - due > OUTAGE_MS
        ):  # a deadline that nobody fired in time shows an outage too
            resumed = time
        grace_ends = resumed + 1000 * self.settings.grace_seconds
        if binding_deadline(table) is None:
            # The time to sit down runs from the table's creation. Any other wait starts again with each event.
            since = table.settings.at if table.status == "waiting" and table.settings.show_seconds else table.at
            if since < resumed and time < grace_ends:
                return await self._schedule.put_off(live, grace_ends)
            await attempt(live, SERVER, await self._when_idle(live, time), expected_seq=table.seq)
        elif table.asked_at < resumed and time < grace_ends:
            await attempt(live, SERVER, ExtendClock(deadline=grace_ends), expected_seq=table.seq)
        elif await attempt(live, SERVER, TimeOut()) and self.metrics:
            self.metrics.clock_lag.observe((now() - due) / 1000)
        return None

    async def _when_idle(self, live: LiveTable, time: int) -> Abandon | ExtendClock | StartShort:
        """A table goes on waiting while its host, or anyone seated, is there."""
        table, settings = live.state, live.state.settings
        patient = table.status == "waiting" and not settings.show_seconds and time < settings.at + _LONGEST_WAIT_MS
        waiting = [*table.people, *([table.owner] if table.owner else [])]
        if patient and settings.wait_seconds and await self.presence.connected(live, waiting):
            return ExtendClock(deadline=time + 1000 * settings.wait_seconds)
        return StartShort() if can_start_short(table) else Abandon()
