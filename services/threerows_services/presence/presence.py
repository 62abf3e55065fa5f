"""Who has a socket on a table, on any node. Never in the log."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import json, msgpack

from threerows_services.eventstore.live import LiveStream
from threerows_services.presence.node_counts import NodeCounts, Shares
from threerows_services.redis.keys import partition_of
from threerows_services.redis.store import Store, pairs

Crowd = Counter[str]
"""Sockets by player id. Those with no token count under the empty id."""

_KIND = "presence"


class Presence:
    """The sockets on each table, by player."""

    def __init__(self, store: Store, node_counts: NodeCounts) -> None:
        self._store = store
        self._node_counts = node_counts

    async def announce(self, table: str, here: Mapping[str, int]) -> Shares:
        share = json.encode(dict(here)).decode() if here else ""
        return await self._node_counts.report(_KIND, table, share, channel=self._store.keys.of("table", table))

    async def look(self, table: str) -> Shares:
        (shares,) = await self._store.read(partition_of(table), ("HGETALL", self._store.keys.of(_KIND, table)))
        return pairs(shares)

    async def connected(self, live: LiveStream[Any], players: Iterable[str]) -> list[str]:
        """Those of `players` who have a socket on the table, here or on another node."""
        crowd = self.elsewhere(await self.look(live.state.id))
        return [player for player in players if player in crowd or (live.listener and live.listener.has(player))]

    def heard(self, news: bytes) -> Shares:
        """The shares in another node's announcement."""
        return pairs([text.encode() for text in msgpack.decode(news, type=list[str])])

    def elsewhere(self, shares: Shares) -> Crowd:
        crowd: Crowd = Counter()
        for share in self._node_counts.others(shares):
            crowd.update(json.decode(share, type=dict[str, int]))
        return crowd
