"""Working through a whole store, and saying how far it has got."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from threerows_services.store.store import Store

T = TypeVar("T")

Progress = Callable[[str, int, int], None]
"""Told the stage, how much of it is done, and its size."""

_BATCH = 64


async def every_id(store: Store, kind: str) -> list[str]:
    """The ids of all tables, or of all players."""
    return sorted({key.rpartition(":")[2] async for keys in store.scan(store.keys.pattern(kind)) for key in keys})


def batches(items: Sequence[T], stage: str, progress: Progress) -> Iterator[Sequence[T]]:
    for done in range(0, len(items), _BATCH):
        progress(stage, done, len(items))
        yield items[done : done + _BATCH]
    progress(stage, len(items), len(items))
