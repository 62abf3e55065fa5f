"""Per-node counts of things such as sockets. Dead nodes are ignored."""

from threerows_services.clock import now
from threerows_services.presence.heartbeat import Heartbeat
from threerows_services.redis.batcher import Batcher
from threerows_services.redis.keys import partition_of
from threerows_services.redis.notifications import COUNTS_NEWS
from threerows_services.redis.script import Script
from threerows_services.redis.store import Store, pairs

_NODE_COUNTS = Script(__name__, "node_counts")
_KEEP_MS = 2 * 3600 * 1000

RENEW_SECONDS = 1800
"""A share that has not changed must be reported again this often."""

Shares = dict[str, str]


class NodeCounts:
    """Each node reports its own share of a count, and reads the others'."""

    def __init__(self, store: Store, heartbeat: Heartbeat) -> None:
        self._keys = store.keys
        self._heartbeat = heartbeat
        self._batcher = Batcher(store, _NODE_COUNTS, durable=False)

    async def report(self, kind: str, subject: str, share: str, channel: str | None = None) -> Shares:
        """Record this node's share, empty for none, and return everyone's. `channel` is a key whose followers hear."""
        node, time = self._heartbeat.node, now()
        keys = [self._keys.of(kind, subject), *([self._keys.channel_of(channel)] if channel else [])]
        value = f"{time:013d}{share}" if share else False
        arguments = (node, value, time - _KEEP_MS, _KEEP_MS, COUNTS_NEWS + node if channel else False)
        return pairs(await self._batcher.run((partition_of(subject), keys, arguments)))

    def others(self, shares: Shares) -> list[str]:
        """The shares of the other nodes that are alive."""
        return [
            value[13:]
            for node, value in shares.items()
            if node != self._heartbeat.node and node in self._heartbeat.alive
        ]
