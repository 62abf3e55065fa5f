"""Working through a whole store, and saying how far it has got."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from threerows_services.eventstore.errors import DamagedLog, NoSuchStream
from threerows_services.journal.order import Name, heads_of
from threerows_services.journal.queues import ARCHIVED, JOURNALED, in_order, name_in
from threerows_services.node import Core

T = TypeVar("T")

Progress = Callable[[str, int, int], None]
"""Told the stage, how much of it is done, and its size."""

_BATCH = 64


class Report(NamedTuple):
    """How many sound streams of each kind, and players, a tool dealt with; and the logs that were damaged."""

    counts: Counter[str]
    damaged: list[DamagedLog]


async def every_stream(core: Core, kind: str) -> list[str]:
    """The ids in either store. Redis is asked first, so that a stream that leaves it meanwhile is still found."""
    found = {(kind, id) for id in await core.store.ids(kind)}
    found |= {name_in(name) async for name, _ in core.store.scan_partitions("HSCAN", ARCHIVED)}
    unknown = [name for name in await journal_order(core) if name[0] == kind and name not in found]
    if core.has_archive:
        for start in range(0, len(unknown), _BATCH):  # Redis reads from SQL only what it has a note of
            await core.results.journal.follower.note(await core.archive.read(heads_of, unknown[start : start + _BATCH]))
    return sorted(id for of_kind, id in found.union(unknown) if of_kind == kind)


async def journal_order(core: Core) -> list[Name]:
    """A tool that is not on the machine of a store's own SQLite file finds the same in Redis."""
    return await core.results.journal.names() if core.has_archive else await in_order(core.store, JOURNALED)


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
