"""A node's watch on its primaries: which of them have stood still, lost writes, or become unsafe."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from threerows_services.clock import now
from threerows_services.redis.connections import FAILURES
from threerows_services.redis.durability import find_risks
from threerows_services.redis.keys import PARTITIONS
from threerows_services.redis.store import Store
from threerows_services.redis.url import show

logger = logging.getLogger("threerows")

_PROBE_SECONDS = 1
_RISK_SECONDS = 10


class Watchdog:
    """Each second it raises a counter on each primary, as durably as a move. A counter that goes back is a loss."""

    def __init__(self, store: Store, on_loss: Callable[[int, int], Awaitable[None]]) -> None:
        """`on_loss` is told, until it succeeds, of a partition whose primary has lost a write, and of its time."""
        self._on_loss = on_loss
        self.stalled = [0] * PARTITIONS
        """When each partition last failed to take a write for the second time running."""
        self._store = store
        self._losses: dict[int, int] = {}
        self._counts: dict[int, tuple[int, int]] = {}
        self._failed: set[int] = set()
        self._said: list[str] = []
        store.background.every(_PROBE_SECONDS, self._probe)
        store.background.every(_RISK_SECONDS, self._warn_of_risks)

    async def _probe(self) -> None:
        primaries, asked, failed_before = self._store.topology.primaries, now(), self._failed
        self._failed = set()
        for probed, count in (await self._store.raise_counters()).items():
            if isinstance(count, Exception):
                self._failed.add(probed)
                for partition, address in enumerate(primaries):
                    if probed in failed_before and address == primaries[probed]:
                        self.stalled[partition] = now()
                continue
            last, written = self._counts.get(probed, (0, 0))
            if count <= last:
                logger.error(
                    "Redis at %s has gone back in time: moves and accounts that were acknowledged may be lost.",
                    show(primaries[probed]),
                )
                self._losses[probed] = written
            self._counts[probed] = count, asked
        for probed, written in list(self._losses.items()):
            await self._on_loss(probed, written)
            del self._losses[probed]

    async def _warn_of_risks(self) -> None:
        """A failover or an operator can change what was checked at the start."""
        with suppress(*FAILURES):
            risks = await find_risks(self._store)
            said, self._said = self._said, risks.faults + risks.doubts
            for risk in self._said:
                if risk not in said:
                    logger.warning("%s", risk)
