"""The limits that are not plain rates: open tables, open sockets, and commands on a socket."""

import time
from collections import Counter
from contextlib import suppress
from typing import Any

from threerows_services.background import Background
from threerows_services.clock import now
from threerows_services.errors import RateLimited, Unavailable
from threerows_services.eventstore.streams import Streams
from threerows_services.limits.rates import Caller, Limits
from threerows_services.presence.node_counts import RENEW_SECONDS, NodeCounts
from threerows_services.redis.keys import Keys, partition_of
from threerows_services.redis.store import Store

_REMEMBER_MS = 7 * 24 * 3600 * 1000
_SAMPLE = 50


class OpenTables:
    """Remembers the tables or tournaments that each caller made, and looks at which have ended only near the limit."""

    def __init__(self, keys: Keys, redis: Store, limits: Limits, streams: Streams[Any]) -> None:
        self._keys = keys
        self._redis = redis
        self._limits = limits
        self._streams = streams
        self._limit = f"open_{streams.decider.kind}s"

    async def require_room(self, caller: Caller) -> None:
        for subject, most in self._limits.caps(self._limit, caller):
            partition, key = partition_of(subject), self._keys.of("made", subject)
            count, sample = await self._redis.read(partition, ("ZCARD", key), ("ZRANDMEMBER", key, _SAMPLE))
            if count >= most:
                ids = {id.decode() for id in sample}
                states = await self._streams.states(ids, need_archive=False)
                over = ids - {state.id for state in states if state.status != "ended"}
                if not over:
                    raise self._limits.exceeded(self._limit)
                await self._redis.write(partition, ("ZREM", key, *over))

    async def remember(self, caller: Caller, id: str) -> None:
        for subject, _ in self._limits.caps(self._limit, caller):
            key, time = self._keys.of("made", subject), now()
            with suppress(Unavailable):  # the stream exists, so its creator must hear of it
                await self._redis.write(
                    partition_of(subject),
                    ("ZADD", key, time, id),
                    ("ZREMRANGEBYSCORE", key, 0, time - _REMEMBER_MS),
                    ("PEXPIRE", key, _REMEMBER_MS),
                )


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


class CommandMeter:
    """Counts one socket's frames and reports them in lots, so that no move waits for the count."""

    __slots__ = ("_background", "_blocked_until", "_caller", "_limits", "_lot", "_unreported")

    def __init__(self, limits: Limits, background: Background, caller: Caller) -> None:
        self._limits = limits
        self._background = background
        self._caller = caller
        self._lot = min((most // 200 + 1 for _, most in limits.caps("commands", caller)), default=2**62)
        self._unreported = 0
        self._blocked_until = 0.0

    def count(self) -> None:
        """Raises `RateLimited` while the caller is over the limit."""
        if self._blocked_until:
            if (left := self._blocked_until - time.monotonic()) > 0:
                raise self._limits.exceeded("commands", int(left) + 1)
            self._blocked_until = 0.0
        self._unreported += 1
        if self._unreported >= self._lot:
            self.report()

    def report(self) -> None:
        if self._unreported and self._limits.on:
            self._background.spawn(self._take(self._unreported))
        self._unreported = 0

    async def _take(self, amount: int) -> None:
        try:
            await self._limits.take("commands", self._caller, amount)
        except RateLimited as limited:
            self._blocked_until = time.monotonic() + limited.seconds
