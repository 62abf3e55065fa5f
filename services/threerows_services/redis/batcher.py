"""Group commit: the jobs that arrive while a call is in flight go out together in the next."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from typing import Any

from threerows_services.errors import Unavailable
from threerows_services.redis.primaries import Primaries
from threerows_services.redis.script import Job, Script
from threerows_services.redis.url import Address

logger = logging.getLogger("threerows")

Done = Callable[[Any], None]
"""Called with a job's reply, or with an `Unavailable`."""

_MAX_WAITING = 50_000


class Batcher:
    """Each primary has a lane of its own, so one that hangs holds up no other."""

    def __init__(self, store: Primaries, script: Script, *, durable: bool, most: int = 256) -> None:
        self._store = store
        self._script = script
        self._most = most
        self._durable = durable
        self._lanes: dict[Address, deque[tuple[Job, Done]]] = {}

    def submit(self, job: Job, done: Done) -> None:
        """A callback, not a future: the reply goes on to the sockets with no task switch in between."""
        address = self._store.topology.primaries[job[0]]
        lane = self._lanes.get(address)
        if lane is None:
            lane = self._lanes[address] = deque()
            self._store.background.spawn(self._drain(address, lane))
        if len(lane) < _MAX_WAITING:
            lane.append((job, done))
        else:
            asyncio.get_running_loop().call_soon(done, Unavailable("too much is waiting for Redis"))

    async def run(self, job: Job) -> Any:
        future: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        self.submit(job, lambda reply: settle(future, reply))
        return await future

    async def _drain(self, address: Address, lane: deque[tuple[Job, Done]]) -> None:
        try:
            while lane:
                batch = [lane.popleft() for _ in range(min(len(lane), self._most))]
                replies = await self._store.run(self._script, [job for job, _ in batch], durable=self._durable)
                if all(isinstance(reply, Unavailable) for reply in replies) and len(lane) > self._most:
                    # A long queue behind a dead Redis fails now, not one timeout after another.
                    replies += [replies[0]] * len(lane)
                    batch += lane
                    lane.clear()
                for (_, done), reply in zip(batch, replies, strict=True):
                    try:
                        done(reply)
                    except Exception:
                        logger.exception("Handling a reply from Redis failed")
        finally:
            del self._lanes[address]


def settle(future: "asyncio.Future[Any]", outcome: Any) -> None:
    """Give a future its result or its exception, unless its waiter has gone."""
    if future.done():
        return
    if isinstance(outcome, Exception):
        future.set_exception(outcome)
    else:
        future.set_result(outcome)
