"""Who gets the bots' processes next."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from threerows_services.errors import Unavailable

MOST_WAITING = 20_000
"""Well above the open tables that one address may have, so that no one caller can fill the queue."""

_Queues = dict[str, deque[asyncio.Future[None]]]


class FairShare:
    """Work that a person waits for goes first. Within each class, owners take turns, however much each has waiting.

    Work for people may queue one deep behind each process, to keep it busy. Other work starts only on an idle one, so
    a person waits for one such piece at most.
    """

    def __init__(self, processes: int) -> None:
        self.waiting = 0
        self._processes = processes
        self._running = 0
        self._for_people: _Queues = {}
        self._others: _Queues = {}

    @asynccontextmanager
    async def turn(self, owner: str, *, for_people: bool) -> AsyncIterator[None]:
        if self.waiting >= MOST_WAITING:
            raise Unavailable("too much thinking is waiting")
        granted = asyncio.get_running_loop().create_future()
        (self._for_people if for_people else self._others).setdefault(owner, deque()).append(granted)
        self.waiting += 1
        self._grant()
        try:
            await granted
            yield
        finally:
            if not granted.cancelled():
                self._running -= 1
                self._grant()

    def _grant(self) -> None:
        for queues, most in ((self._for_people, 2 * self._processes), (self._others, self._processes)):
            while queues and self._running < most:
                owner = next(iter(queues))
                queue = queues.pop(owner)
                granted = queue.popleft()
                self.waiting -= 1
                if queue:
                    queues[owner] = queue  # now the last in line
                if not granted.cancelled():
                    self._running += 1
                    granted.set_result(None)
