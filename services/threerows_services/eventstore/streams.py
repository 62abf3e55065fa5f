"""This node's streams of one kind: a bounded cache in front of their logs, and the calls that the services make."""

import asyncio
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, Generic

from threerows_domain.messages import Actor, Command, Event
from threerows_domain.refusal import Refusal
from threerows_services.errors import ArchiveUnavailable, Unavailable
from threerows_services.eventstore.aggregate import Aggregate, State
from threerows_services.eventstore.entry import Entry, new_mark
from threerows_services.eventstore.errors import DamagedLog, NoSuchStream
from threerows_services.eventstore.handler import CommandHandler
from threerows_services.eventstore.head import Head, StreamKeys, stream_keys
from threerows_services.eventstore.live import LiveStream
from threerows_services.eventstore.log import STORED, Append, Log
from threerows_services.eventstore.pending import PendingCommand
from threerows_services.eventstore.reader import Reader
from threerows_services.metrics import Metrics
from threerows_services.redis.batcher import settle
from threerows_services.redis.keys import is_id
from threerows_services.redis.store import Store


class Streams(Generic[State]):
    """Dropping a stream from here loses nothing, and two copies of one stream are as safe as two nodes."""

    def __init__(self, aggregate: Aggregate[State], store: Store, log: Log, metrics: Metrics | None, most: int) -> None:
        self.aggregate = aggregate
        self.log = log
        self.reader = Reader(aggregate, log, store)
        self.watched: dict[str, LiveStream[State]] = {}
        """The streams that have sockets here, which the cache never drops."""
        self._handler = CommandHandler(log, self.reader, self.watched, store.background, metrics)
        self.after_append = self._handler.after_append
        self.on_stored = self._handler.on_stored
        self.on_change = self._handler.on_change
        self.on_rewind = self._handler.on_rewind
        self._keys = store.keys
        self._most = most
        self._recent: OrderedDict[str, LiveStream[State]] = OrderedDict()

    def __len__(self) -> int:
        return len(self._recent.keys() | self.watched.keys())

    def keys_of(self, id: str) -> StreamKeys:
        return stream_keys(self._keys, self.aggregate.kind, id)

    async def open(self, id: str, *, fresh: bool = True) -> LiveStream[State]:
        """A stream, up to date unless `fresh` is off: a command needs no more, since its append checks."""
        if live := self._cached(id):
            if fresh:
                await refresh(live)
            return live
        if not is_id(id):
            raise NoSuchStream(self.aggregate.kind)
        head = await self.reader.head(self.keys_of(id))
        # Someone else may have loaded it meanwhile, from an earlier moment.
        return await self.open(id, fresh=fresh) if self._cached(id) else self._keep(head)

    async def find(self, id: str) -> LiveStream[State] | None:
        """`None` if there is no such stream, or its log is damaged."""
        try:
            return await self.open(id)
        except (NoSuchStream, DamagedLog):
            return None

    async def states(self, ids: Iterable[str], *, keep: bool = True, need_archive: bool = True) -> list[State]:
        """The present state of those of these streams that can be found.

        Without `keep` they stay out of the cache. Without `need_archive`, archived ones are left out while it is away.
        """

        async def state_of(id: str) -> State | None:
            try:
                return (await self.open(id)).state if keep else (await self.reader.head(self.keys_of(id))).state
            except (NoSuchStream, DamagedLog):
                return None
            except ArchiveUnavailable:
                if need_archive:
                    raise
                return None

        return [state for state in await asyncio.gather(*map(state_of, ids)) if state is not None]

    async def start(
        self, id: str, events: Sequence[Event], by: str, fingerprint: int = 0, secret: str = ""
    ) -> LiveStream[State]:
        """Begin a stream with these events, or find the one with that id if the same request has already begun it."""
        keys, aggregate = self.keys_of(id), self.aggregate
        entry = Entry(events[-1].seq, new_mark(), events, by, "", fingerprint, secret)
        text = aggregate.encoding.write_events(events)
        head = Head(aggregate, keys, self.reader.codec(text), entry)
        stored: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        self.log.append(
            Append(keys, "", entry, text, aggregate.index_writes(None, head.state)), partial(settle, stored)
        )
        if await stored == STORED and not self._cached(id):
            for callback in self.after_append:
                callback(head.state)
            for tell in self.on_change:
                tell(None, head.state)
            return self._keep(head)
        _, (_, (first,)) = await self.reader.opening(keys)
        if first.fingerprint != fingerprint:
            raise Refusal("id_reused", f"You have already used that Idempotency-Key for another {aggregate.kind}.")
        return await self.open(id)

    async def has_received(self, live: LiveStream[State], player: str, command: str) -> bool:
        """Whether the log, as of now, holds a command with this id."""
        await refresh(live)
        return await self.reader.entry_of(live.head, player, command) is not None

    def scrub_cached(self) -> None:
        """More names have been withdrawn."""
        for live in {*self._recent.values(), *self.watched.values()}:
            live.scrub()

    def _cached(self, id: str) -> LiveStream[State] | None:
        if id in self._recent:
            self._recent.move_to_end(id)
        return self.watched.get(id) or self._recent.get(id)

    def _keep(self, head: Head[State]) -> LiveStream[State]:
        head.state = head.codec.scrub(head.state)  # a name may have been withdrawn while it was being read
        live = self._recent[head.keys.id] = LiveStream(head, self._handler.wake)
        if len(self._recent) > self._most:
            self._recent.popitem(last=False)
        return live


async def refresh(live: LiveStream[Any]) -> None:
    """Returns once a stream includes everything that was stored before the call."""
    future = asyncio.get_running_loop().create_future()
    live.mark_stale(partial(settle, future))
    await future


async def perform(
    live: LiveStream[Any], actor: Actor, command: Command, expected_seq: int | None = None, payer: Any = None
) -> int:
    """Send a command and wait for the `seq` that it reaches."""
    future: asyncio.Future[int] = asyncio.get_running_loop().create_future()
    live.submit(PendingCommand(actor, command, partial(settle, future), None, payer, expected_seq))
    return await future


async def attempt(live: LiveStream[Any], actor: Actor, command: Command, expected_seq: int | None = None) -> bool:
    """As `perform`, for the server's own commands, which often lose a race: says whether it applied."""
    try:
        await perform(live, actor, command, expected_seq)
    except Refusal as refusal:
        if isinstance(refusal, Unavailable):
            raise
        return False
    return True
