"""The archive as the event loop sees it: every call runs in a thread, and every failure is `ArchiveUnavailable`."""

import asyncio
import logging
import queue
import threading
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import quote

from threerows_services.errors import Unavailable
from threerows_services.redis.batcher import settle

if TYPE_CHECKING:
    from threerows_services.archive.database import Database

T = TypeVar("T")

logger = logging.getLogger("threerows")

_THREADS = 2
_MAX_WAITING = 5000
_PATIENCE_SECONDS = 4.0
_QUIET_SECONDS = 30


def own_archive_url(data_dir: Path) -> str:
    """Where a server with its own Redis keeps its archive."""
    return "sqlite:///" + quote(str(data_dir / "archive" / "archive.sqlite3"))


class ArchiveUnavailable(Unavailable):
    """The archive did not answer. Whatever was asked for has ended, and play does not depend on it."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause, "The archive of ended games is away just now. Try again in a moment.")


class Archive:
    """The threads are daemons, unlike an executor's, so a database that hangs cannot keep the server from stopping."""

    def __init__(self, url: str) -> None:
        from threerows_services.archive.database import Database  # a store with no archive never loads SQLAlchemy

        self._database = Database(url)
        self._jobs: queue.SimpleQueue[tuple[Callable[[Database], Any], asyncio.Future[Any]] | None] = (
            queue.SimpleQueue()
        )
        self._quiet_until = 0.0
        self.name = self._database.name
        self.patience = _PATIENCE_SECONDS
        for _ in range(_THREADS):
            threading.Thread(target=self._serve, name="archive", daemon=True).start()

    async def run(self, work: Callable[["Database"], T]) -> T:
        if self._jobs.qsize() >= _MAX_WAITING:
            raise self.failure("too much is waiting for it")
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._jobs.put((work, future))
        try:
            async with asyncio.timeout(self.patience):
                return await future
        except TimeoutError:
            raise self.failure(f"it did not answer within {self.patience:g} s") from None
        except ArchiveUnavailable as error:
            raise self.failure(error.cause) from None

    async def heads(self, kind: str, ids: Sequence[str]) -> dict[str, str]:
        """The id of the last entry, for each of these streams that is here."""
        return await self.run(lambda database: database.heads(kind, ids))

    async def close(self) -> None:
        with suppress(TimeoutError, ArchiveUnavailable):
            await asyncio.wait_for(self.run(lambda database: database.close()), 1)
        for _ in range(_THREADS):
            self._jobs.put(None)

    def _serve(self) -> None:
        from threerows_services.archive.database import FAILURES, describe

        while job := self._jobs.get():
            work, future = job
            if future.done():
                continue  # its caller has given up
            outcome: object
            try:
                outcome = work(self._database)
            except FAILURES as error:
                outcome = ArchiveUnavailable(describe(error))
            except Exception as error:
                outcome = error
            with suppress(RuntimeError):  # the loop has closed
                future.get_loop().call_soon_threadsafe(settle, future, outcome)

    def failure(self, cause: str) -> ArchiveUnavailable:
        if time.monotonic() > self._quiet_until:
            self._quiet_until = time.monotonic() + _QUIET_SECONDS
            logger.warning("The archive at %s is unavailable: %s", self.name, cause)
        return ArchiveUnavailable(cause)


@asynccontextmanager
async def open_archive(url: str) -> AsyncIterator[Archive | None]:
    """`None` for no URL. It connects only when it is used."""
    archive = Archive(url) if url else None
    try:
        yield archive
    finally:
        if archive:
            await archive.close()
