"""The ended streams that wait in Redis for their move to the archive."""

from typing import Any

from threerows_services.clock import now
from threerows_services.errors import Unavailable
from threerows_services.redis.batched import LOOKUP
from threerows_services.redis.connections import Call
from threerows_services.redis.keys import PARTITIONS, Keys, partition_of
from threerows_services.redis.store import Store
from threerows_services.settings import Settings

_QUEUE = "archiving"


def queueing(keys: Keys, kind: str, id: str, ended: int | None) -> Call:
    """The index write that queues a stream by the time of its end, or with `None` takes it out."""
    key, name = keys.shared(partition_of(id), _QUEUE), f"{kind}:{id}"
    return ("ZREM", key, name) if ended is None else ("ZADD", key, str(ended), name)


async def due(store: Store, settings: Settings, most_each: int) -> list[str]:
    """From each partition, the first streams whose time has come, as `KIND:ID`."""
    replies = await _ask_each(store, settings, "ZRANGE", "BYSCORE", "LIMIT", "0", str(most_each))
    return [name.decode() for names in replies for name in names]


async def backlog(store: Store, settings: Settings) -> int:
    """How many streams are still in Redis though their time has come."""
    return sum(await _ask_each(store, settings, "ZCOUNT"))


async def _ask_each(store: Store, settings: Settings, command: str, *options: str) -> list[Any]:
    """A partition that is down is passed over, so that it holds up no other."""
    ended_by = str(now() - 1000 * settings.archive_after_seconds)
    queues = [store.keys.shared(partition, _QUEUE) for partition in range(PARTITIONS)]
    jobs = [(partition, [key], [[(command, key, "-inf", ended_by, *options)]]) for partition, key in enumerate(queues)]
    return [reply[0] for reply in await store.run(LOOKUP, jobs) if not isinstance(reply, Unavailable)]
