"""A queue for something scarce, in which no address can crowd out another."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager

from threerows_services.errors import RateLimited, Unavailable

_FULL_ADDRESSES = 10
"""The whole queue holds as much as this many addresses may have in it."""


class FairShare:
    """Hands out `slots`, of which one address holds `each` at most, with `most_waiting` more in the queue.

    Addresses take turns, and so do the players at one address, however much each has waiting.
    """

    def __init__(self, slots: int, each: int, most_waiting: int) -> None:
        self._free = slots
        self._each = each
        self._most_waiting = most_waiting
        self._held: Counter[str] = Counter()
        self._queues: dict[str, dict[Hashable, deque[asyncio.Future[None]]]] = {}
        self._waiting = 0

    def require_room(self, address: str) -> None:
        if sum(map(len, self._queues.get(address, {}).values())) >= self._most_waiting:
            raise RateLimited("Too much is waiting for your address. Try again in 5 s.", 5)
        if self._waiting >= _FULL_ADDRESSES * self._most_waiting:
            raise Unavailable("too much work is waiting")

    @asynccontextmanager
    async def turn(self, address: str, player: Hashable) -> AsyncIterator[None]:
        await self.acquire(address, player)
        try:
            yield
        finally:
            self.release(address)

    async def acquire(self, address: str, player: Hashable) -> None:
        self.require_room(address)
        granted = asyncio.get_running_loop().create_future()
        self._queues.setdefault(address, {}).setdefault(player, deque()).append(granted)
        self._waiting += 1
        self._grant()
        try:
            await granted
        except asyncio.CancelledError:
            if not granted.cancelled():
                self.release(address)
            raise

    def release(self, address: str) -> None:
        self._free += 1
        self._held[address] -= 1
        if not self._held[address]:
            del self._held[address]
        self._grant()

    def _grant(self) -> None:
        while self._free:
            address = next((address for address in self._queues if self._held[address] < self._each), None)
            if address is None:
                return
            # Whoever is served goes to the back of their line: a dict keeps the order of insertion.
            players = self._queues.pop(address)
            queue = players.pop(player := next(iter(players)))
            granted = queue.popleft()
            self._waiting -= 1
            if queue:
                players[player] = queue
            if players:
                self._queues[address] = players
            if not granted.cancelled():
                self._free -= 1
                self._held[address] += 1
                granted.set_result(None)
