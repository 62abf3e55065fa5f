"""The journal's parts, and what it does when one store turns out to be older than the other."""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Protocol

from sqlalchemy import select, update

from threerows_services.archive.archive import Archive
from threerows_services.archive.schema import identity
from threerows_services.clock import now
from threerows_services.errors import SetupError
from threerows_services.eventstore.entry import seq_of
from threerows_services.eventstore.streams import Streams
from threerows_services.journal.follower import Follower, JournalWentBack
from threerows_services.journal.logs import last_seqs
from threerows_services.journal.order import Name, heads_of, rows_after
from threerows_services.journal.queues import ARCHIVED, JOURNALED, in_order, name_in
from threerows_services.journal.release import release_due
from threerows_services.journal.writer import Record, Writer
from threerows_services.redis.keys import HOME
from threerows_services.redis.store import Store

logger = logging.getLogger("threerows")

PULSE_SECONDS = 10

_POLL_SECONDS = 0.4
_REST_SECONDS = 0.05
_NAMES_A_QUERY = 1000
_COMPARE_SECONDS = 30


class Mending(Protocol):
    """What the rest of the server must do about a store that has gone back."""

    async def redis_went_back(self, noticed_at: int) -> None: ...

    async def redis_lacks(self, names: list[Name]) -> None:
        """Redis is about to take these streams from SQL."""

    async def sql_went_back(self) -> None:
        """What SQL lost is about to be written again."""


class Journal:
    """For what has ended, SQL is the truth. What SQL has lost and Redis still has is written again."""

    def __init__(
        self, store: Store, archive: Archive, streams: Mapping[str, Streams[Any]], record: Record, mending: Mending
    ) -> None:
        self.follower = Follower(store, archive, streams, self._on_lacking)
        self.writer = Writer(store, archive, streams, self.follower, record)
        self._store = store
        self._archive = archive
        self._streams = streams
        self._mending = mending
        self._meta = store.keys.shared(HOME, "meta")
        self._noticed_at = 0
        self._compare_at = 0.0
        self._polled = asyncio.Event()

    def start(self, release_after_seconds: int | None) -> None:
        background = self._store.background
        wake = background.every(_POLL_SECONDS, self._poll, _REST_SECONDS)
        background.every(PULSE_SECONDS, self.pulse)
        for streams in self._streams.values():
            streams.after_append.append(lambda state: wake() if state.status == "ended" else None)

        async def release(seconds: int) -> None:
            while await release_due(self._store, self._archive, seconds):
                await asyncio.sleep(0.01)

        if release_after_seconds is not None:
            background.every(1, lambda: release(release_after_seconds))

    async def reconcile(self) -> None:
        """Make the two stores agree. Raises `SetupError` if games are gone from both."""
        if (behind := await self._pulses_missed()) > 0:
            await self._redis_went_back()
        try:
            await self.follower.follow()
        except JournalWentBack as error:
            self._archive.incomplete = self._archive.incomplete or error.cause
            if time.monotonic() < self._compare_at:
                raise
            await self._write_again()
        self._archive.incomplete = ""
        if behind > 0:  # only now, so that a node that dies meanwhile leaves the work owed
            await self._store.force(HOME, ("HINCRBY", self._meta, "pulse", behind))
        self._noticed_at = 0

    async def pulse(self) -> None:
        """Count one up in Redis, then in SQL. A Redis that is behind has gone back, even if no game ended since."""
        if await self._pulses_missed() <= 0:
            (count,) = await self._store.force(HOME, ("HINCRBY", self._meta, "pulse", 1))
            await self._archive.write(
                lambda sql: sql.execute(update(identity).where(identity.c.pulse < count).values(pulse=count))
            )

    async def grown_past(self, position: int, seconds: float) -> bool:
        """Wait until the journal is longer than this."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self.follower.position <= position:
                    await self._polled.wait()
        return self.follower.position > position

    async def names(self) -> list[Name]:
        """Every stream in the journal, in order."""
        names, position = list[Name](), 0
        while rows := await self._archive.read(rows_after, position, _NAMES_A_QUERY):
            names += [(row.kind, row.id) for row in rows if row.kind in self._streams]
            position = rows[-1].position
        return names

    async def gone(self) -> list[Name]:
        """The streams that have left Redis and that SQL lacks. One of which it lacks only a rematch offer is mended."""
        left = {name_in(name): head async for name, head in self._store.scan_partitions("HSCAN", ARCHIVED)}
        heads = await self._in_batches(heads_of, [name for name in left if name[0] in self._streams])
        for name, head in heads.items():
            if seq_of(head.encode()) < seq_of(left[name].encode()):
                await self.follower.adopt(name, head)
        unnumbered = [name for name in left if name[0] in self._streams and name not in heads]
        damaged = await self._in_batches(last_seqs, unnumbered)
        return [name for name in unnumbered if name not in damaged]

    async def require_none_gone(self) -> None:
        if gone := await self.gone():
            raise SetupError(
                f"The archive at {self._archive.name} is older than Redis, and lacks {len(gone):,} game(s) that have "
                f"left Redis, such as {' '.join(gone[0])}. Put a newer copy of the database in its place, or restore "
                "a backup into a new store. To go on without those games: threerows admin forget-archive"
            )

    async def _in_batches(self, query: Callable[..., dict[Name, Any]], names: list[Name]) -> dict[Name, Any]:
        found: dict[Name, Any] = {}
        for start in range(0, len(names), _NAMES_A_QUERY):
            found |= await self._archive.read(query, names[start : start + _NAMES_A_QUERY])
        return found

    async def _poll(self) -> None:
        try:
            await self.reconcile()
            self._announce()
            while await self.writer.write_due():
                self._announce()
                await asyncio.sleep(_REST_SECONDS)
                await self.reconcile()
        except SetupError as error:
            self._compare_at, self._archive.incomplete = time.monotonic() + _COMPARE_SECONDS, str(error)
            logger.error("%s Until then play goes on, and ended games wait in Redis.", error)

    def _announce(self) -> None:
        self._polled.set()
        self._polled = asyncio.Event()

    async def _pulses_missed(self) -> int:
        found = await self._archive.read(lambda sql: sql.execute(select(identity.c.archive, identity.c.pulse)).one())
        own, pulse = await self._store.call(HOME, "HMGET", self._meta, "archive", "pulse")
        if own != found.archive.encode():
            self._archive.incomplete = "it is no longer this store's archive. Nodes on several machines need PostgreSQL"
            raise self._archive.failure(self._archive.incomplete)
        return int(found.pulse) - int(pulse or 0)

    async def _write_again(self) -> None:
        await self.require_none_gone()
        held = await in_order(self._store, JOURNALED)
        kept = await self._in_batches(heads_of, held)
        if lost := [name for name in held if name not in kept]:
            logger.warning("The archive lacks %d game(s) that Redis still has. Writing them again.", len(lost))
        await self._mending.sql_went_back()
        await self.writer.write_again(lost)
        await self.follower.follow(resync=True)

    async def _on_lacking(self, names: list[Name]) -> None:
        await self._redis_went_back()
        await self._mending.redis_lacks(names)
        logger.warning("Redis lacked the end of %d game(s) in the archive. They stay as they ended there.", len(names))

    async def _redis_went_back(self) -> None:
        if not self._noticed_at:  # kept until the stores agree, so that trying again replaces no deck twice
            self._noticed_at = now()
            logger.warning(
                "Redis is older than the archive: it has lost moves, and any accounts, bans and renames made since. "
                "Every open table gets a new deck."
            )
        await self._mending.redis_went_back(self._noticed_at)
