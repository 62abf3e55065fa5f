"""What the server does by itself at a table, such as a bot's move, counts against the table's host."""

from contextlib import suppress
from typing import Any

from threerows_services.errors import Unavailable
from threerows_services.limits.rates import Caller, Limits
from threerows_services.redis.keys import partition_of
from threerows_services.redis.store import Store

KEEP_MS = 30 * 24 * 3600 * 1000


class Hosts:
    """The address from which each player last made a table or tournament. It is in no log, archive or backup."""

    def __init__(self, store: Store, limits: Limits) -> None:
        self._store = store
        self._limits = limits
        self._cache: dict[str, Caller] = {}
        store.background.every(60, self._forget)

    async def remember(self, host: Caller, keep_ms: int = KEEP_MS) -> None:
        if self._limits.on and host.player:
            key, self._cache[host.player] = self._store.keys.of("host", host.player), host
            expiry = ("PEXPIRE", key, keep_ms, "NX"), ("PEXPIRE", key, keep_ms, "GT")
            await self._store.write(partition_of(host.player), ("SET", key, host.address, "KEEPTTL"), *expiry)

    async def of(self, stream: Any) -> Caller:
        """For a table or a tournament. A host whose address is not known counts as an address of their own."""
        host, address = stream.settings.host, None
        if not self._limits.on:
            return Caller("", host)
        if host not in self._cache:
            key = self._store.keys.of("host", host)
            with suppress(Unavailable):
                address, _ = await self._store.write(partition_of(host), ("GET", key), ("PEXPIRE", key, KEEP_MS, "GT"))
            self._cache[host] = Caller(address.decode() if address else f"host-{host}", host)
        return self._cache[host]

    async def address_of(self, player: str) -> str | None:
        (address,) = await self._store.read(partition_of(player), ("GET", self._store.keys.of("host", player)))
        return address.decode() if address else None

    def on_stored(self, sender: Caller | None, stream: Any, size: int) -> None:
        """Count an append against whoever sent its command, or else against the host."""
        if payer := sender or self._cache.get(stream.settings.host):
            self._limits.add("storage", payer, size)
        else:
            self._store.background.spawn(self._charge_host(stream, size))

    async def _charge_host(self, stream: Any, size: int) -> None:
        self._limits.add("storage", await self.of(stream), size)

    async def _forget(self) -> None:
        self._cache.clear()
