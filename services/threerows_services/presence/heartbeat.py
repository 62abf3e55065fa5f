"""Each node's heartbeat: it tells which nodes are alive, and when the service came back after all were down."""

import logging
from collections.abc import Callable
from time import time as own_time

from threerows_services.clock import now
from threerows_services.redis.keys import HOME
from threerows_services.redis.opening import synchronize
from threerows_services.redis.script import Script
from threerows_services.redis.store import Store

logger = logging.getLogger("threerows")

_HEARTBEAT = Script(__name__, "heartbeat")
_DEAD_MS = 5000
_TOLERANCE_SECONDS = 2

BEAT_SECONDS = 1.0
OUTAGE_MS = 3000
"""A silence longer than this is an outage."""


class Heartbeat:
    """This node's beat, and what the last one learnt of the others."""

    def __init__(self, store: Store, node: str) -> None:
        self.node = node
        self.alive: frozenset[str] = frozenset()
        self.on_change: list[Callable[[], None]] = []
        """Called when a node comes or goes."""
        self._store = store
        self._clock_is_wrong = False
        self._last_beat = 0
        self._resumed = 0

    @property
    def resumed(self) -> int:
        """When the service last came back. After a silence of our own, that is now, until a beat says otherwise."""
        time = now()
        return time if time - self._last_beat > OUTAGE_MS else self._resumed

    async def beat(self) -> None:
        await self._set_clock()
        time, keys = now(), [self._store.keys.shared(HOME, name) for name in ("nodes", "resumed")]
        arguments = [self.node, *map(str, (time, time - OUTAGE_MS, time - _DEAD_MS))]
        ((resumed, nodes),) = await self._store.run_all(_HEARTBEAT, [(HOME, keys, arguments)])
        self._last_beat, self._resumed = time, int(resumed)
        before, self.alive = self.alive, frozenset(node.decode() for node in nodes)
        if self.alive != before:
            for changed in self.on_change:
                changed()

    async def _set_clock(self) -> None:
        await synchronize(self._store)
        ahead, warned = own_time() - now() / 1000, self._clock_is_wrong
        self._clock_is_wrong = abs(ahead) > _TOLERANCE_SECONDS
        if self._clock_is_wrong and not warned:
            wrong = f"{abs(ahead):.0f} s {'ahead of' if ahead > 0 else 'behind'}"
            logger.warning(
                "This machine's clock is %s Redis's. The server keeps Redis's time: check NTP on both.", wrong
            )
