"""Each address's share of this process, so that its reads, however many or long, never hold up a stranger's move."""

import asyncio
import sys
import time
from collections.abc import AsyncIterator
from typing import Self

from threerows_services.limits.fair_share import FairShare
from threerows_services.limits.rates import Caller

_AT_ONCE = 2
_REST = 2 * _AT_ONCE
"""A slot rests for this many times the CPU time that its turn took, which leaves an address about a third of it."""
_REQUEST_SECONDS = 0.05
"""A request that lasts longer is waiting for something, such as a slow client, and goes on without its slot."""
_CHUNK_SECONDS = 2
_BYTES_A_TURN = 16 * 1024
_MOST_WAITING = 40_000


class Pacer:
    """Work is done in turns, a few at a time for each address. It waits for its turn, and is never cut short."""

    def __init__(self, on: bool) -> None:
        self._queue = FairShare(sys.maxsize, _AT_ONCE, _MOST_WAITING) if on else None
        self._running: set[Turn] = set()

    def turn(self, caller: Caller) -> "Turn":
        return Turn(self._queue, self._running, caller)

    async def paced(self, caller: Caller, chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        """A long answer, made and sent in turns. Nothing is awaited after `chunks` has ended."""
        while True:
            async with self.turn(caller) as turn:
                size = 0
                while size < _BYTES_A_TURN:
                    turn.end_in(_CHUNK_SECONDS)
                    if (chunk := await anext(chunks, None)) is None:
                        return
                    size += len(chunk)
                    turn.end_in(_REQUEST_SECONDS)
                    yield chunk


class Turn:
    """Holds one of an address's slots while a block runs, and for a rest afterwards."""

    def __init__(self, queue: FairShare | None, running: set["Turn"], caller: Caller) -> None:
        self._queue = queue
        self._running = running
        self._caller = caller
        self._timer: asyncio.TimerHandle | None = None

    async def __aenter__(self) -> Self:
        if self._queue:
            await self._queue.acquire(*self._caller)
            self._running.add(self)
            self._started = time.thread_time()
            self.end_in(_REQUEST_SECONDS)
        return self

    async def __aexit__(self, *_: object) -> None:
        self._end()

    def end_in(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        if self in self._running:
            self._timer = asyncio.get_running_loop().call_later(seconds, self._end)

    def _end(self) -> None:
        if self._queue and self._timer and self in self._running:
            # Much of a read is done by other tasks, so its cost is its part of all that the thread did meanwhile.
            cost = (time.thread_time() - self._started) / len(self._running)
            self._running.remove(self)
            self._timer.cancel()
            asyncio.get_running_loop().call_later(_REST * cost, self._queue.release, self._caller.address)
