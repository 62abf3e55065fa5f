"""A sorted set of streams by the time at which something must be done for them, one in each partition."""

import random
from typing import Generic

from threerows_services.clock import now
from threerows_services.errors import Unavailable
from threerows_services.eventstore.aggregate import State
from threerows_services.eventstore.live import LiveStream
from threerows_services.eventstore.streams import Streams
from threerows_services.redis.connections import Call
from threerows_services.redis.keys import PARTITIONS, Keys, partition_of
from threerows_services.redis.script import Script
from threerows_services.redis.store import Store

_CLAIM = Script(__name__, "claim")


def scheduling(keys: Keys, name: str, id: str, due: int | None) -> Call:
    """The index write that sets a stream's time in a schedule, or with `None` takes it off."""
    key = keys.shared(partition_of(id), name)
    return ("ZREM", key, id) if due is None else ("ZADD", key, str(due), id)


async def claim(store: Store, name: str, time: int, lease_ms: int, most: int) -> list[str]:
    """About `most` members of a schedule that are due by `time`. They stay in it, due again after the lease."""
    first = random.randrange(PARTITIONS)  # so that no partition always comes last
    arguments = (str(time), str(time + lease_ms), most)
    partitions = [(first + step) % PARTITIONS for step in range(PARTITIONS)]
    jobs = [(partition, [store.keys.shared(partition, name)], arguments) for partition in partitions]
    replies = await store.run(_CLAIM, jobs)
    return [id.decode() for reply in replies if not isinstance(reply, Unavailable) for id in reply]


class Schedule(Generic[State]):
    """A claim only saves nodes from doing the same work. What makes it happen once is the append that it leads to."""

    def __init__(self, name: str, lease_ms: int, store: Store, streams: Streams[State]) -> None:
        self._name = name
        self._lease_ms = lease_ms
        self._store = store
        self._streams = streams

    async def claim(self, most: int) -> list[str]:
        """About `most` streams whose time has come, which other nodes then leave alone for the length of the lease."""
        return await claim(self._store, self._name, now(), self._lease_ms, most)

    async def open(self, id: str) -> LiveStream[State] | None:
        """A claimed stream. One whose log an operator has deleted is struck off."""
        live = await self._streams.find(id)
        if live is None:
            await self.strike_off(id)
        return live

    async def strike_off(self, id: str) -> None:
        await self._store.call(partition_of(id), *scheduling(self._store.keys, self._name, id, None))

    async def put_off(self, live: LiveStream[State], due: int | None) -> None:
        """Set a stream's time, unless an append has come since and set its own."""
        write = scheduling(self._store.keys, self._name, live.keys.id, due)
        await self._streams.log.amend(live.keys, live.head.id, [write])
