"""Which Redis process is the primary for each partition.

All three set-ups come down to that one list, so the rest of the server has one way to talk to Redis.
"""

from redis.crc import key_slot
from redis.exceptions import RedisError

from threerows_services.redis.connections import FAILURES, Connections
from threerows_services.redis.keys import PARTITIONS
from threerows_services.redis.url import Address, RedisUrl

_SLOTS = [key_slot(b"%d" % partition) for partition in range(PARTITIONS)]


class Topology:
    """The primaries, as they were last looked up."""

    def __init__(self, url: RedisUrl, connections: Connections) -> None:
        self.primaries: list[Address] = [url.addresses[0]] * PARTITIONS
        self._url = url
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

    async def close(self) -> None:
        await self._connections.close()

    async def _ask_sentinel(self, sentinel: Address) -> None:
        primary = await self._connections.ask(sentinel, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", self._url.service)
        if not primary:
            raise RedisError(f"the sentinels know no primary called {self._url.service!r}")
        self.primaries = [(primary[0].decode(), int(primary[1]))] * PARTITIONS

    async def _ask_cluster(self, member: Address) -> None:
        owners: dict[int, Address] = {}
        members = [member, *self._url.addresses]
        for first, last, *nodes in await self._connections.ask(member, "CLUSTER", "SLOTS"):
            # A member that has not learnt its own address leaves the host empty.
            addresses = [((host or b"").decode() or member[0], port) for host, port, *_ in nodes]
            members += addresses
            owners |= {slot: addresses[0] for slot in _SLOTS if first <= slot <= last}
        if len(owners) < len(set(_SLOTS)):
            raise RedisError("the cluster does not cover all its slots")
        self.primaries = [owners[slot] for slot in _SLOTS]
        self._guides = list(dict.fromkeys(members))
