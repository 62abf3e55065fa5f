"""How many replicas must hold a write before it is acknowledged.

Any replica may be promoted, so by default it is all that a primary has. The hard part is a primary that loses one: the
replica may have died, or it may have been promoted, and then whatever the old primary still takes is thrown away. So
the number rises at once, but falls only after a pause, and only if that primary is confirmed to be the primary still.
"""

import asyncio
import logging
import math
import time
from contextlib import suppress

from msgspec import Struct

from threerows_services.redis.connections import FAILURES, Connections, Info
from threerows_services.redis.topology import Topology
from threerows_services.redis.url import Address, RedisUrl, show

logger = logging.getLogger("threerows")

PAUSE_SECONDS = 15.0
"""Long enough for an address that moves to have moved."""

_SILENT_SECONDS = 3  # a replica reports every second
_NEW_PRIMARY_BYTES = 1 << 20


class _Primary(Struct):
    needed: int
    short_since: float | None
    """Since when it has had fewer replicas than are needed."""
    process: str = ""
    seen: float = 0.0


class Replicas:
    """With a `fixed` number it needs that many of every primary, and never looks."""

    def __init__(self, url: RedisUrl, connections: Connections, topology: Topology, fixed: int | None) -> None:
        self.fixed = fixed
        self.awaited = bool(fixed)
        """Whether any write may have to wait."""
        self._url, self._connections, self._topology = url, connections, topology
        self._primaries: dict[Address, _Primary] = {}
        self._most = 0

    async def needed(self, address: Address) -> int:
        if self.fixed is not None:
            return self.fixed
        primary = self._primaries.get(address)
        if primary is None:
            return 1  # until it has been looked at
        if primary.needed < self._most:  # a replica that comes back can be promoted before the next look
            with suppress(*FAILURES):
                found = len(following(await self._connections.info(address, "replication")))
                primary.needed = max(primary.needed, found)
        return primary.needed

    async def refresh(self) -> None:
        """Look at each primary. One that does not answer keeps its number."""
        if self.fixed is None:
            addresses = set(self._topology.primaries)
            await asyncio.gather(*map(self._look, addresses))
            self._primaries = {at: known for at, known in self._primaries.items() if at in self._topology.primaries}
            self.awaited = bool(self._most) or any(primary.needed for primary in self._primaries.values())

    async def _look(self, address: Address) -> None:
        # What Sentinel or Cluster names may be out of date, so with no replica it needs confirming, but no pause.
        primary = self._primaries.setdefault(address, _Primary(int(self._url.kind != "single"), -math.inf))
        with suppress(*FAILURES):
            info = await self._info(address, primary)
            if info.get("role") != "master":
                return
            found, moment = len(following(info)), time.monotonic()
            self._most = max(self._most, found)
            if found < primary.needed:
                primary.short_since = primary.short_since or moment
                if moment - primary.short_since < PAUSE_SECONDS:
                    return
                if not await self._topology.confirms(address, primary.process, found):
                    return
                if self._most:
                    logger.warning("Redis at %s has %d replica(s) left, and play goes on.", show(address), found)
            primary.needed, primary.short_since = found, None

    async def _info(self, address: Address, primary: _Primary) -> Info:
        """Also notices an address that has moved, though the old primary behind it may still answer."""
        connections = Connections(self._url.login, self._url.tls) if primary.short_since else self._connections
        try:
            info = await connections.info(address)
        finally:
            if connections is not self._connections:
                await connections.close()
        process, unseen = info.get("run_id", ""), time.monotonic() - primary.seen
        if primary.seen and process != primary.process and self._url.kind == "single":
            await self._connections.reset(address)
            if int(info.get("uptime_in_seconds", 0)) > unseen + 1:  # no restart, then, but a failover
                primary.short_since = -math.inf
        primary.process, primary.seen = process, time.monotonic()
        return info


def following(info: Info) -> list[Address]:
    """The replicas that keep up with a primary, from its INFO. One that still loads its copy reports offset 0."""
    lines = (line for name, line in info.items() if name.removeprefix("slave").isdecimal())
    new = int(info.get("master_repl_offset", 0)) < _NEW_PRIMARY_BYTES
    return [
        (replica.get("ip", ""), int(replica.get("port", 0)))
        for replica in (dict(part.partition("=")[::2] for part in line.split(",")) for line in lines)
        if replica.get("state") == "online"
        and int(replica.get("lag", 0)) < _SILENT_SECONDS
        and (new or replica.get("offset") != "0")
    ]
