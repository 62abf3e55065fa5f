"""Small reads and writes that share round trips: a thousand sockets saying hello at once make a few calls."""

from typing import Any

from threerows_services.background import Background
from threerows_services.redis.batcher import Batcher
from threerows_services.redis.connections import Call
from threerows_services.redis.script import Job, Script
from threerows_services.redis.store import Store

LOOKUP = Script(__name__, "lookup")
COMMANDS = Script(__name__, "commands")
FORCED = Script(__name__, "commands", past_maxmemory=True)
_SWAP = Script(__name__, "compare_and_set")


class BatchedCalls:
    """Each call's first argument must be its only key."""

    def __init__(self, store: Store, background: Background) -> None:
        self._reads = Batcher(store, background, LOOKUP, 256, durable=False)
        self._writes = Batcher(store, background, COMMANDS, 256, durable=True)
        self._forced = Batcher(store, background, FORCED, 256, durable=True)
        self._swaps = Batcher(store, background, _SWAP, 256, durable=True)

    async def read(self, partition: int, *calls: Call) -> list[Any]:
        return list(await self._reads.run(_job(partition, calls)))

    async def write(self, partition: int, *calls: Call) -> list[Any]:
        """Atomic."""
        return list(await self._writes.run(_job(partition, calls)))

    async def force(self, partition: int, *calls: Call) -> list[Any]:
        """As `write`, but also in a full Redis: for the small writes on which freeing it depends."""
        return list(await self._forced.run(_job(partition, calls)))

    async def swap(self, partition: int, key: str, field: str, expected: str, changes: dict[str, str]) -> str:
        """Change a hash if `field` holds `expected`. Returns what `field` holds afterwards."""
        flat = [text for change in changes.items() for text in change]
        reply: bytes = await self._swaps.run((partition, [key], (field, expected, flat)))
        return reply.decode()


def _job(partition: int, calls: tuple[Call, ...]) -> Job:
    # Lua would turn a large number into 1e+14, so numbers travel as text.
    texts = [[part.decode() if isinstance(part, bytes) else str(part) for part in call] for call in calls]
    return partition, [call[1] for call in texts], [texts]


def pairs(flat: list[bytes]) -> dict[str, str]:
    """Redis's field, value, field, value as a dict."""
    return {field.decode(): value.decode() for field, value in zip(flat[::2], flat[1::2], strict=True)}
