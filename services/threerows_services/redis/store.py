"""The one way to Redis. Small reads and writes share round trips: a thousand sockets saying hello make a few calls."""

from typing import Any

from threerows_services.errors import Unavailable
from threerows_services.redis.batcher import Batcher
from threerows_services.redis.connections import Call
from threerows_services.redis.keys import PARTITIONS, Keys
from threerows_services.redis.primaries import Primaries
from threerows_services.redis.script import Job, Script
from threerows_services.redis.url import RedisUrl

LOOKUP = Script(__name__, "commands", flags="no-writes")
_COMMANDS = Script(__name__, "commands")
_FORCED = Script(__name__, "commands", flags="allow-oom")
_GUARDED = Script(__name__, "guarded")
_LOCATE_SECONDS = 1


class Store(Primaries):
    """In `read`, `write` and `force`, each call's first argument must be its only key."""

    def __init__(self, url: RedisUrl, keys: Keys, wait_replicas: int | None = None) -> None:
        super().__init__(url, keys, wait_replicas)
        self._reads = Batcher(self, LOOKUP, durable=False)
        self._writes = Batcher(self, _COMMANDS, durable=True)
        self._forced = Batcher(self, _FORCED, durable=True)
        self._guarded = Batcher(self, _GUARDED, durable=True)

    async def read(self, partition: int, *calls: Call) -> list[Any]:
        return list(await self._reads.run(_job(partition, calls)))

    async def write(self, partition: int, *calls: Call) -> list[Any]:
        """Atomic."""
        return list(await self._writes.run(_job(partition, calls)))

    async def force(self, partition: int, *calls: Call) -> list[Any]:
        """As `write`, but also in a full Redis: for the small writes on which freeing it depends."""
        return list(await self._forced.run(_job(partition, calls)))

    async def write_if(self, partition: int, key: str, field: str, expected: str, *calls: Call) -> bool:
        """As `write`, but only if a field of a hash holds `expected`, or is missing where that is empty."""
        _, keys, (texts,) = _job(partition, calls)
        return bool(await self._guarded.run((partition, [key, *keys], (key, field, expected, texts))))

    async def read_each(self, command: str, name: str, *arguments: str) -> list[Any]:
        """One command's reply for a key that each partition has, or an `Unavailable` in its place."""
        jobs = [_job(each, ((command, self.keys.shared(each, name), *arguments),)) for each in range(PARTITIONS)]
        return [reply if isinstance(reply, Unavailable) else reply[0] for reply in await self.run(LOOKUP, jobs)]

    def follow(self) -> None:
        """Keep up with failovers, and with replicas that come and go."""
        self.background.every(_LOCATE_SECONDS, self.locate)
        self.background.every(_LOCATE_SECONDS, self.replicas.refresh)

    async def close(self) -> None:
        await self.background.close()
        await self.topology.close()
        await self.connections.close()


def _job(partition: int, calls: tuple[Call, ...]) -> Job:
    # Lua would turn a large number into 1e+14, so numbers travel as text.
    texts = [[part.decode() if isinstance(part, bytes) else str(part) for part in call] for call in calls]
    return partition, [call[1] for call in texts], [texts]


def pairs(flat: list[bytes]) -> dict[str, str]:
    """Redis's field, value, field, value as a dict."""
    return {field.decode(): value.decode() for field, value in zip(flat[::2], flat[1::2], strict=True)}
