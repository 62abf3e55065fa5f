"""Each node's heartbeat: it tells which nodes are alive, and when the service came back after all were down."""

from collections.abc import Callable

from threerows_services.clock import now
from threerows_services.redis.keys import HOME
from threerows_services.redis.script import Script
from threerows_services.redis.store import Store
from threerows_services.redis.time_source import TimeSource

_HEARTBEAT = Script(__name__, "heartbeat")
_DEAD_MS = 5000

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
        self._time_source = TimeSource(store)
        self._last_beat = 0
        self._resumed = 0

    @property
    def resumed(self) -> int:
        """When the service last came back. After a silence of our own, that is now, until a beat says otherwise."""
        time = now()
        return time if time - self._last_beat > OUTAGE_MS else self._resumed

    async def beat(self) -> None:
        await self._time_source.follow()
        time, keys = now(), [self._store.keys.shared(HOME, name) for name in ("nodes", "resumed")]
        arguments = [self.node, *map(str, (time, time - OUTAGE_MS, time - _DEAD_MS))]
        ((resumed, nodes),) = await self._store.run_all(_HEARTBEAT, [(HOME, keys, arguments)])
        self._last_beat, self._resumed = time, int(resumed)
        before, self.alive = self.alive, frozenset(node.decode() for node in nodes)
        if self.alive != before:
            for changed in self.on_change:
                changed()
