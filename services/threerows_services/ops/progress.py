"""Working through a whole store, and saying how far it has got."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from typing import TypeVar

from threerows_services.eventstore.errors import DamagedLog, NoSuchStream
from threerows_services.redis.keys import PARTITIONS
from threerows_services.redis.store import Store

T = TypeVar("T")

Progress = Callable[[str, int, int], None]
"""Told the stage, how much of it is done, and its size."""

_BATCH = 64


async def every_id(store: Store, kind: str) -> list[str]:
    """The ids of all the players, or of all the streams of a kind that have a key in Redis."""
    return sorted({key.rpartition(":")[2] async for keys in store.scan(store.keys.pattern(kind)) for key in keys})


async def every_stream(store: Store, kind: str) -> list[str]:
    """Archived ones too. They are looked for second, so a stream that moves meanwhile is found at least once."""
    found = set(await every_id(store, kind))
    for partition in range(PARTITIONS):
        async for fields in scan_key(store, partition, "HSCAN", store.keys.shared(partition, "archived")):
            found.update(name.removeprefix(f"{kind}:") for name in fields if name.startswith(f"{kind}:"))
    return sorted(found)


async def scan_key(store: Store, partition: int, command: str, key: str) -> AsyncIterator[list[str]]:
    """A hash's fields or a sorted set's members, a batch at a time."""
    cursor = b"0"
    while True:
        cursor, flat = await store.call(partition, command, key, cursor, "COUNT", 1000)
        yield [name.decode(errors="replace") for name in flat[::2]]
        if cursor == b"0":
            return


def batches(items: Sequence[T], stage: str, progress: Progress) -> Iterator[Sequence[T]]:
    for done in range(0, len(items), _BATCH):
        progress(stage, done, len(items))
        yield items[done : done + _BATCH]
    progress(stage, len(items), len(items))


async def each_readable(ids: Sequence[str], work: Callable[[str], Awaitable[T]], damaged: list[DamagedLog]) -> list[T]:
    """The results of `work` on these streams. A damaged one is added to `damaged`, and stops no other."""

    async def one(id: str) -> list[T]:
        try:
            return [await work(id)]
        except DamagedLog as damage:
            damaged.append(damage)
        except NoSuchStream:
            pass  # it was set aside after the scan
        return []

    return [result for results in await asyncio.gather(*map(one, ids)) for result in results]
