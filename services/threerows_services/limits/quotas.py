"""The limits on how many there are at once: open tables, tournaments and sockets."""

from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from threerows_services.background import Background
from threerows_services.clock import now
from threerows_services.errors import Unavailable
from threerows_services.eventstore.streams import Streams
from threerows_services.limits.hosts import KEEP_MS, Hosts
from threerows_services.limits.rates import Caller, Limits
from threerows_services.presence.node_counts import RENEW_SECONDS, NodeCounts
from threerows_services.redis.keys import partition_of
from threerows_services.redis.store import Store, pairs

STREAM_BYTES = 6000
"""What a stream takes besides its later entries: its first one, Redis's overhead, and its places in the lists."""
_SAMPLE = 20
_CREATION_MS = 60_000


class OpenStreams:
    """The open tables, or tournaments, that each address and each player has made."""

    def __init__(self, store: Store, limits: Limits, hosts: Hosts, streams: Streams[Any]) -> None:
        self._store = store
        self._limits = limits
        self.hosts = hosts
        self._streams = streams
        self._limit = f"open_{streams.aggregate.kind}s"
        if limits.on:
            streams.after_append.append(self._on_append)
            streams.on_stored.append(hosts.on_stored)

    @asynccontextmanager
    async def making(self, host: Caller, *ids: str) -> AsyncIterator[None]:
        """Count the streams that the block makes: all, or with `RateLimited` none. Safe to repeat.

        They are counted first, so that requests which arrive together cannot all find the same room.
        """
        caps, added = self._limits.caps(self._limit, host) if ids else [], False
        try:
            for subject, most in caps:
                key, scored = self._store.keys.of("made", subject), [part for id in ids for part in (now(), id)]
                calls = ("ZADD", key, "NX", *scored), ("ZCARD", key), ("PEXPIRE", key, KEEP_MS)
                new, count, _ = await self._store.write(partition_of(subject), *calls)
                added |= bool(new)
                if new and count > max(most, len(ids)):
                    await self._make_room(subject, count - most)
            if added or not caps:
                await self._limits.store(host, STREAM_BYTES * len(ids))
                await self.hosts.remember(host)
            yield
        except Exception:
            if added:
                with suppress(Unavailable):
                    await self._forget(host, *ids)
            raise

    async def require_room(self, host: Caller, needed: int) -> None:
        for subject, most in self._limits.caps(self._limit, host):
            (count,) = await self._store.read(partition_of(subject), ("ZCARD", self._store.keys.of("made", subject)))
            if count + needed > most:
                await self._make_room(subject, count + needed - most)

    async def _make_room(self, subject: str, needed: int) -> None:
        """Look among a sample for ends that were missed, as when a node died or the host's address changed."""
        partition, key = partition_of(subject), self._store.keys.of("made", subject)
        made = pairs((await self._store.read(partition, ("ZRANDMEMBER", key, _SAMPLE, "WITHSCORES")))[0])
        ended = {state.id: state.status == "ended" for state in await self._streams.states(made, need_archive=False)}
        if over := [id for id, time in made.items() if ended.get(id, int(time) < now() - _CREATION_MS)]:
            await self._store.write(partition, ("ZREM", key, *over))
        if len(over) < needed:
            raise self._limits.exceeded(self._limit)

    def _on_append(self, state: Any) -> None:
        async def forget() -> None:
            await self._forget(await self.hosts.of(state), state.id)

        if state.status == "ended":
            self._store.background.spawn(forget())

    async def _forget(self, host: Caller, *ids: str) -> None:
        for subject, _ in self._limits.caps(self._limit, host):
            await self._store.write(partition_of(subject), ("ZREM", self._store.keys.of("made", subject), *ids))


class OpenSockets:
    """Counts each caller's sockets across nodes."""

    def __init__(self, limits: Limits, node_counts: NodeCounts, background: Background) -> None:
        self._limits = limits
        self._node_counts = node_counts
        self._background = background
        self._here: Counter[str] = Counter()
        background.every(RENEW_SECONDS, self._renew)

    async def enter(self, caller: Caller) -> None:
        """Count a socket, and raise if it is one too many. Either way, `leave` must follow."""
        caps = self._limits.caps("sockets", caller)
        places = []
        for subject, _ in caps:
            self._here[subject] += 1
            places.append(self._here[subject])
        await self._limits.take("connections", caller)
        for (subject, most), place in zip(caps, places, strict=True):
            if place + await self._report(subject) > most:
                raise self._limits.exceeded("sockets")

    def leave(self, caller: Caller) -> None:
        for subject, _ in self._limits.caps("sockets", caller):
            self._here[subject] -= 1
            if not self._here[subject]:
                del self._here[subject]
            self._background.spawn(self._report(subject))

    async def _report(self, subject: str) -> int:
        """Returns how many the other nodes have."""
        shares = await self._node_counts.report("sockets", subject, str(self._here[subject] or ""))
        return sum(map(int, self._node_counts.others(shares)))

    async def _renew(self) -> None:
        for subject in list(self._here):
            await self._report(subject)
