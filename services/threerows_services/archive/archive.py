"""The archive as the event loop sees it: every call runs in a thread, and every failure is `ArchiveUnavailable`."""

import asyncio
import logging
import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from sqlalchemy import Connection

from threerows_services.archive.database import FAILURES, Database, describe
from threerows_services.errors import ArchiveUnavailable
from threerows_services.redis.batcher import settle

T = TypeVar("T")

logger = logging.getLogger("threerows")

_THREADS = 3
_MAX_WAITING = 5000
_PATIENCE_SECONDS = 4.0
_QUIET_SECONDS = 30


def sqlite_url(file: Path) -> str:
    return "sqlite:///" + quote(str(file))


class Archive:
    """The threads are daemons, unlike an executor's, so a database that hangs cannot keep the server from stopping."""

    def __init__(self, url: str) -> None:
        self._database = Database(url)
        self._jobs: queue.SimpleQueue[tuple[Callable[[Database], Any], asyncio.Future[Any]] | None] = (
            queue.SimpleQueue()
        )
        self._quiet_until = 0.0
        self.url = url
        self.name = self._database.name
        self.patience: float | None = _PATIENCE_SECONDS
        self.away = False
        """Whether the last call failed."""
        self.incomplete = ""
        """Why its read models cannot be believed, while that is so."""
        for _ in range(_THREADS):
            threading.Thread(target=self._serve, name="archive", daemon=True).start()

    async def query(self, work: Callable[..., T], *arguments: object) -> T:
        """As `read`, for an answer that would be wrong if games were missing."""
        if self.incomplete:
            raise ArchiveUnavailable(self.incomplete)
        return await self.read(work, *arguments)

    async def read(self, work: Callable[..., T], *arguments: object) -> T:
        """`work(connection, *arguments)`, outside a transaction."""
        return await self.run(lambda database: database.read(_bound(work, arguments)))

    async def write(self, work: Callable[..., T], *arguments: object) -> T:
        """The same in a transaction."""
        return await self.run(lambda database: database.write(_bound(work, arguments)))

    async def run(self, work: Callable[[Database], T]) -> T:
        if self._jobs.qsize() >= _MAX_WAITING:
            raise self.failure("too much is waiting for it")
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._jobs.put((work, future))
        try:
            async with asyncio.timeout(self.patience):
                result = await future
        except TimeoutError:
            raise self.failure(f"it did not answer within {self.patience:g} s") from None
        except FAILURES as error:
            raise self.failure(describe(error)) from None
        self.away = False
        return result

    def failure(self, cause: str) -> ArchiveUnavailable:
        self.away = True
        if time.monotonic() > self._quiet_until:
            self._quiet_until = time.monotonic() + _QUIET_SECONDS
            logger.warning("The archive at %s is unavailable: %s", self.name, cause)
        return ArchiveUnavailable(cause)

    async def close(self) -> None:
        with suppress(TimeoutError, ArchiveUnavailable):
            await asyncio.wait_for(self.run(Database.close), 2)
        for _ in range(_THREADS):
            self._jobs.put(None)

    def _serve(self) -> None:
        while job := self._jobs.get():
            work, future = job
            if future.done():
                continue  # its caller has given up
            outcome: object
            try:
                outcome = work(self._database)
            except Exception as error:
                outcome = error
            with suppress(RuntimeError):  # the loop has closed
                future.get_loop().call_soon_threadsafe(settle, future, outcome)


def _bound(work: Callable[..., T], arguments: tuple[object, ...]) -> Callable[[Connection], T]:
    return lambda sql: work(sql, *arguments)
