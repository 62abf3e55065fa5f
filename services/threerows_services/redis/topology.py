"""Which Redis process is the primary for each partition.

All three set-ups come down to that one list, so the rest of the server has one way to talk to Redis.
"""

import asyncio

from redis.crc import key_slot
from redis.exceptions import RedisError

from threerows_services.redis.connections import FAILURES, Connections
from threerows_services.redis.keys import PARTITIONS
from threerows_services.redis.url import Address, RedisUrl

_SLOTS = [key_slot(b"%d" % partition) for partition in range(PARTITIONS)]
_PING_MS = 3000  # a sentinel pings every second


class Topology:
    """The primaries, as they were last looked up."""

    def __init__(self, url: RedisUrl, connections: Connections) -> None:
        self.primaries: list[Address] = [url.addresses[0]] * PARTITIONS
        self._url = url
        self._listed: dict[Address, int] = {}
        """How many replicas of each primary the cluster does not hold to have failed."""
        self._guides = list(url.addresses)
        self._connections = Connections(url.sentinel_login, url.tls) if url.kind == "sentinel" else connections

    async def refresh(self) -> None:
        """Ask the sentinels or the cluster, each in turn until one knows. Raises the last failure if none does."""
        if self._url.kind == "single":
            return
        ask = self._ask_sentinel if self._url.kind == "sentinel" else self._ask_cluster
        *others, last = self._guides
        for guide in others:
            try:
                await ask(guide)
                return
            except FAILURES:
                self._guides.sort(key=guide.__eq__)  # ask it last next time
        await ask(last)

    async def confirms(self, primary: Address, process: str, replicas: int) -> bool:
        """Whether this primary, which runs as `process` and has so few replicas, is in no danger of being replaced."""
        if self._url.kind != "sentinel":
            return self._listed.get(primary, 0) <= replicas
        views = [view for view in await self.sentinel_views() if isinstance(view, dict)]
        epoch = max((int(view["config-epoch"]) for view in views), default=0)
        views = [view for view in views if int(view["config-epoch"]) == epoch]
        sure = [view for view in views if view["runid"] == process and int(view["last-ok-ping-reply"]) < _PING_MS]
        # A failover needs more than half of the sentinels.
        return 2 * len(sure) >= len(self._url.addresses) and not any("failover" in view["flags"] for view in views)

    async def sentinel_views(self) -> list[dict[str, str] | BaseException]:
        """What each sentinel knows of the primary, or why it did not say."""

        async def view(sentinel: Address) -> dict[str, str]:
            flat = await self._connections.ask(sentinel, "SENTINEL", "MASTER", self._url.service)
            return {name.decode(): value.decode() for name, value in zip(flat[::2], flat[1::2], strict=True)}

        return await asyncio.gather(*map(view, self._url.addresses), return_exceptions=True)

    async def close(self) -> None:
        await self._connections.close()

    async def _ask_sentinel(self, sentinel: Address) -> None:
        primary = await self._connections.ask(sentinel, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", self._url.service)
        if not primary:
            raise RedisError(f"the sentinels know no primary called {self._url.service!r}")
        self.primaries = [(primary[0].decode(), int(primary[1]))] * PARTITIONS

    async def _ask_cluster(self, member: Address) -> None:
        owners: dict[int, Address] = {}
        listed: dict[Address, int] = {}
        members = [member, *self._url.addresses]
        for first, last, *nodes in await self._connections.ask(member, "CLUSTER", "SLOTS"):
            # A member that has not learnt its own address leaves the host empty.
            addresses = [((host or b"").decode() or member[0], port) for host, port, *_ in nodes]
            members += addresses
            listed[addresses[0]] = len(addresses) - 1
            owners |= {slot: addresses[0] for slot in _SLOTS if first <= slot <= last}
        if len(owners) < len(set(_SLOTS)):
            raise RedisError("the cluster does not cover all its slots")
        self.primaries, self._listed = [owners[slot] for slot in _SLOTS], listed
        self._guides = list(dict.fromkeys(members))
