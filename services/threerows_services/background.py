"""Tasks that nobody awaits: kept alive, logged if they fail, and ended together."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from contextvars import Context
from typing import Any

from threerows_services.errors import Unavailable

logger = logging.getLogger("threerows")


class Background:
    """The tasks of one node."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()
        self._closed = False

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work, context=Context())  # it outlives the request that started it
        if self._closed:
            task.cancel()
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def every(self, seconds: float, work: Callable[[], Awaitable[object]], rest: float = 0.0) -> Callable[[], None]:
        """Run `work` again and again. Calling the function returned brings the next run forward, to after `rest`."""
        woken = asyncio.Event()

        async def repeat() -> None:
            while not self._closed:
                woken.clear()
                try:
                    await work()
                except Exception as error:
                    _report(error)
                await asyncio.sleep(rest)
                with suppress(TimeoutError):
                    async with asyncio.timeout(seconds):
                        await woken.wait()

        self.spawn(repeat())
        return woken.set

    async def close(self) -> None:
        self._closed = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            _report(error)


def _report(error: BaseException) -> None:
    # The store has already logged an outage, and all background work is found again once Redis is back.
    if not isinstance(error, Unavailable):
        logger.error("A background task failed", exc_info=error)
