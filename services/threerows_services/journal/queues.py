"""The journal's two queues in each partition of Redis, and its notes of what has left. All hold `KIND:ID`."""

import asyncio
import time
from typing import Any

from threerows_services.errors import Unavailable
from threerows_services.journal.order import Name
from threerows_services.redis.connections import Call
from threerows_services.redis.keys import Keys, partition_of
from threerows_services.redis.store import Store

ENDED = "ended"
"""Streams whose last entry SQL may lack, by their end. The append that ends a stream puts it here."""
JOURNALED = "journaled"
"""Streams that SQL holds and Redis still does, by when it learnt that, and so in the journal's order."""
ARCHIVED = "archived"

_SETTLE_SECONDS = 2


def queueing(keys: Keys, queue: str, name: Name, due: int | None) -> Call:
    """The write that puts a stream in a queue, or with `None` takes it out."""
    key, member = keys.shared(partition_of(name[1]), queue), ":".join(name)
    return ("ZREM", key, member) if due is None else ("ZADD", key, str(due), member)


def name_in(member: str) -> Name:
    kind, _, id = member.partition(":")
    return kind, id


async def in_order(store: Store, queue: str) -> list[Name]:
    """A whole queue."""
    found = [(float(score), name) async for name, score in store.scan_partitions("ZSCAN", queue)]
    return list(dict.fromkeys(name_in(name) for _, name in sorted(found)))


async def backlog(store: Store) -> int:
    """How many streams wait to be written."""
    return sum(await _ask_each(store, "ZCARD"))


async def settle(store: Store) -> None:
    """Wait a moment for the streams that have just ended, so that a list never lacks one on its way to SQL."""
    until, owed = time.monotonic() + _SETTLE_SECONDS, None
    while time.monotonic() < until:
        waiting = {name for names in await _ask_each(store, "ZRANGE", "0", "15") for name in names}
        if not (owed := waiting & (owed or waiting)):
            return
        await asyncio.sleep(0.015)


async def _ask_each(store: Store, command: str, *arguments: str) -> list[Any]:
    return [reply for reply in await store.read_each(command, ENDED, *arguments) if not isinstance(reply, Unavailable)]
