"""Reading every log whole, in Redis and in the archive, to find the damaged ones."""

from collections import Counter
from functools import partial
from typing import Any

from threerows_services.eventstore.errors import DamagedLog
from threerows_services.eventstore.replay import Replay, stored_pages
from threerows_services.eventstore.streams import Streams
from threerows_services.node import Core
from threerows_services.ops.progress import Progress, Report, batches, each_readable, every_stream


async def check(core: Core, progress: Progress) -> Report:
    counts: Counter[str] = Counter()
    damaged: list[DamagedLog] = []
    for kind, streams in core.streams.items():
        for ids in batches(await every_stream(core, kind), f"Checking {kind}s", progress):
            counts[kind] += len(await each_readable(ids, partial(read_through, streams), damaged))
    return Report(counts, damaged)


async def read_through(streams: Streams[Any], id: str) -> None:
    replay = Replay(streams.aggregate, streams.keys_of(id))
    async for page in stored_pages(streams.log, replay.keys):
        for stored in page:
            replay.feed(stored)
