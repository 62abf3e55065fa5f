"""Starting the housekeeper: the process that indexes an older store and moves ended streams to the archive.

That work is heavy, so it stays out of the process that serves moves. One node at a time runs it, under a lease.
"""

import asyncio
import logging
import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress

from msgspec import DecodeError
from msgspec.json import decode, encode

from threerows_services.archive.queue import backlog
from threerows_services.background import Background
from threerows_services.ids import new_id
from threerows_services.metrics import Metrics
from threerows_services.presence.heartbeat import Heartbeat
from threerows_services.redis.keys import HOME
from threerows_services.redis.script import Script
from threerows_services.redis.store import Store
from threerows_services.settings import Settings

logger = logging.getLogger("threerows")

POLL_SECONDS = 0.5

_LEASE = Script(__name__, "lease")
_LEASE_MS = "3000"
_RESTART_SECONDS = 5
_PATIENCE_SECONDS = 60


def node_kind(settings: Settings) -> str:
    """Which indexes a node keeps. The ids of the first release's nodes never start with either of these digits."""
    return "1" if settings.archive_url else "0"


def new_node_id(settings: Settings) -> str:
    """It starts with the node's kind, so that a heartbeat tells what kinds are alive."""
    return node_kind(settings) + new_id(7)


class Housekeeping:
    """Waits until every live node is of this one's kind: no other could find a stream that has left Redis.

    The store's `indexed` field names the kind of node whose indexes are complete. Any other kind unsets it.
    """

    def __init__(
        self, settings: Settings, store: Store, heartbeat: Heartbeat, background: Background, metrics: Metrics | None
    ) -> None:
        self._settings = settings
        self._kind = node_kind(settings)
        self._store = store
        self._meta = store.keys.shared(HOME, "meta")
        self._heartbeat = heartbeat
        self._background = background
        self._metrics = metrics
        self._running: asyncio.Task[None] | None = None
        self._complain_at = time.monotonic() + _PATIENCE_SECONDS

    async def look_back(self) -> None:
        """Before the first heartbeat, which forgets the nodes that ran last."""
        last = await self._store.call(HOME, "ZRANGE", self._store.keys.shared(HOME, "nodes"), 0, -1)
        await self._all_alike(node.decode() for node in last)

    async def poll(self) -> None:
        waiting = await backlog(self._store, self._settings) if self._settings.archive_url else 0
        if self._metrics:
            self._metrics.archive_backlog.set(waiting)
        running = self._running if self._running and not self._running.done() else None
        if not await self._all_alike(self._heartbeat.alive):
            if waiting and time.monotonic() > self._complain_at:
                self._complain_at = time.monotonic() + _PATIENCE_SECONDS
                logger.warning("Nothing moves to the archive while a node runs without --archive-url.")
        elif (running or waiting or not await self._indexed()) and await self._hold_lease():
            self._running = running or self._background.spawn(self._run_housekeeper())
            return
        if running:
            running.cancel()

    async def _all_alike(self, nodes: Iterable[str]) -> bool:
        alike = all(node.startswith(self._kind) for node in nodes)
        if not alike:
            await self._store.call(HOME, "HDEL", self._meta, "indexed")
        return alike

    async def _indexed(self) -> bool:
        return bool(await self._store.call(HOME, "HGET", self._meta, "indexed") == self._kind.encode())

    async def _hold_lease(self) -> bool:
        job = (HOME, [self._store.keys.shared(HOME, "housekeeper")], (self._heartbeat.node, _LEASE_MS))
        return await self._store.run_all(_LEASE, [job]) == [1]

    async def _run_housekeeper(self) -> None:
        """It reads its settings from a pipe, since they hold passwords, and ends when that pipe closes."""
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "threerows_services.ops.housekeeper"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            # A group of its own keeps Ctrl-C from it. A session would too, but Linux shares the processor equally
            # between sessions, whatever their niceness. uvloop has no `process_group`.
            preexec_fn=os.setpgrp,
        )
        assert process.stdin and process.stdout
        try:
            if not process.stdin.is_closing():  # It may be dead already, and uvloop would raise.
                process.stdin.write(encode(self._settings) + b"\n")
            async for line in process.stdout:
                with suppress(DecodeError):
                    logger.log(*decode(line, type=tuple[int, str]))
            if status := await process.wait():
                logger.warning("The housekeeper stopped with status %d. It will be started again.", status)
                await asyncio.sleep(_RESTART_SECONDS)
        finally:
            process.stdin.close()
