"""The command handler: the way of a move, from top to bottom.

    inbox ──> decide ──> one append for all ──> evolve ──> encode ──> send

It does the I/O that each `LiveStream` asks for, a whole batch at each stage.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from contextvars import Context
from functools import partial
from typing import Any, Generic

from threerows_domain.refusal import Refusal
from threerows_services.background import Background
from threerows_services.clock import now
from threerows_services.errors import Unavailable
from threerows_services.eventstore.aggregate import State
from threerows_services.eventstore.errors import NoSuchStream
from threerows_services.eventstore.head import Head
from threerows_services.eventstore.live import CATCHING_UP, FINDING_RECEIPT, RELOADING, LiveStream
from threerows_services.eventstore.log import STORED, Append, Log
from threerows_services.eventstore.reader import Reader
from threerows_services.metrics import Metrics

logger = logging.getLogger("threerows")

OnRewind = Callable[[Head[Any]], Awaitable[None]]
"""Told of a head that its log no longer has, before the stream goes on from what is left."""


class CommandHandler(Generic[State]):
    """Serves the live streams of one kind. `watched` are those that have sockets on this node."""

    def __init__(
        self,
        log: Log,
        reader: Reader[State],
        watched: Mapping[str, LiveStream[State]],
        background: Background,
        metrics: Metrics | None,
    ) -> None:
        self.after_append: list[Callable[[State], None]] = []
        """Told of each append that wrote to an index, so that follow-up work need not wait for its next poll."""
        self.on_stored: list[Callable[[Any, State, int], None]] = []
        """Told of every append: its command's `payer`, the state and the size."""
        self.on_change: list[Callable[[State | None, State], None]] = []
        """Told of every append: the states before and after."""
        self.on_rewind: list[OnRewind] = []
        self._log = log
        self._reader = reader
        self._watched = watched
        self._background = background
        self._metrics = metrics
        self._ready: list[LiveStream[State]] = []

    def wake(self, live: LiveStream[State]) -> None:
        """1. Inbox. A stream has work. It waits until every socket that is readable just now has been read."""
        if not self._ready:
            asyncio.get_running_loop().call_soon(self._decide_all, context=Context())
        self._ready.append(live)

    def _decide_all(self) -> None:
        """2. Decide, and 3. append. The log sends all that it is given here in one call, which shares one `fsync`."""
        ready, self._ready = self._ready, []
        moment, started = now(), time.perf_counter()
        for live in ready:
            try:
                if append := live.next_step(moment):
                    self._log.append(append, partial(self._appended, live, append, started))
                elif live.phase is CATCHING_UP:
                    self._background.spawn(read_for(live, self._reader, self.on_rewind))
            except Exception as error:  # a bug at one stream must not strand the rest of the batch
                logger.exception("Serving %s %s failed", live.keys.kind, live.keys.id)
                live.on_read_failed(error)

    def _appended(self, live: LiveStream[State], append: Append, started: float, reply: int | Unavailable) -> None:
        """4. Evolve, and 5. encode, which the stream's listener does. 6. The frames leave when the batch is done."""
        before = live.head.state
        payer = live.on_append_reply(append, reply).payer
        if reply != STORED:
            return
        for charge in self.on_stored:
            charge(payer, live.head.state, append.size)
        for tell in self.on_change:
            tell(before, live.head.state)
        if self._metrics:
            self._metrics.append.observe(time.perf_counter() - started)
        if self._log.replicas.awaited:
            self._log.notify(live.keys)
        if not live.listener and (shown := self._watched.get(live.keys.id)):
            shown.mark_stale()  # `live` is an older copy, which the cache dropped while it was in use
        if append.writes:
            for callback in self.after_append:
                callback(live.head.state)


async def read_for(live: LiveStream[State], reader: Reader[State], on_rewind: Sequence[OnRewind] = ()) -> None:
    """The slow path: read what a stream asks for, until it has caught up or failed to."""
    while live.phase in (CATCHING_UP, RELOADING, FINDING_RECEIPT):
        head = live.head
        try:
            if live.phase is CATCHING_UP:
                live.on_page(await reader.page(head, head.state.seq, head.id))
            elif live.phase is RELOADING:
                live.on_reload(await _reload(live, reader, on_rewind))
            else:
                live.on_receipt(await reader.entry_of(head, *live.wanted_receipt))
        except Exception as error:
            live.on_read_failed(error)
            if not isinstance(error, Refusal):
                raise


async def _reload(live: LiveStream[State], reader: Reader[State], on_rewind: Sequence[OnRewind]) -> Head[State]:
    """The log's head as it is now. An open stream that has vanished was rewound to before its first entry."""
    old, new = live.head, None
    with suppress(NoSuchStream):
        new = await reader.head(old.keys)
    if new.id != old.id if new else old.state.ended_at is None:
        for callback in on_rewind:
            await callback(old)
    if new is None:
        raise NoSuchStream(old.keys.kind)
    return new
