"""Who has `/v1/socket` open, on any node, and at which games they take challenges."""

from collections import Counter
from collections.abc import Iterable

from threerows_services.presence.heartbeat import Heartbeat
from threerows_services.redis import index
from threerows_services.redis.connections import Call
from threerows_services.redis.keys import partition_of
from threerows_services.redis.store import LOOKUP, Store

_EVERYONE = "*"
_RENEW_SECONDS = 5
_KEEP_MS = 60_000
_REST_SECONDS = 0.01


class Online:
    """Each node keeps an index of its own players. Those of dead nodes are ignored, and soon expire."""

    def __init__(self, store: Store, heartbeat: Heartbeat) -> None:
        self._store = store
        self._heartbeat = heartbeat
        self._sockets: Counter[str] = Counter()
        """By member of the index."""
        self._stored: set[str] = set()
        self._changed: set[str] = set()
        self._in_doubt = False
        self._wake = store.background.every(_RENEW_SECONDS, self._write, _REST_SECONDS)

    def enter(self, player: str, games: Iterable[str]) -> None:
        self._count(player, games, 1)

    def leave(self, player: str, games: Iterable[str]) -> None:
        self._count(player, games, -1)

    async def has(self, player: str) -> bool:
        member = index.member(_EVERYONE, 0, player)
        if member in self._sockets:
            return True
        indexes = map(self._index, self._heartbeat.alive - {self._heartbeat.node})
        jobs = [(partition, [key], [[("ZSCORE", key, member)]]) for partition, key in indexes]
        return any(score is not None for (score,) in await self._store.run_all(LOOKUP, jobs))

    async def available(self, game: str, cursor: str | None, limit: int) -> tuple[list[str], str | None]:
        """A page of the players who take challenges at a game."""
        indexes = map(self._index, self._heartbeat.alive | {self._heartbeat.node})
        return await index.page(self._store, indexes, [game], cursor, limit)

    async def count(self) -> int:
        """One with sockets on two nodes counts twice."""
        everyone = f"[{_EVERYONE}|", f"({_EVERYONE}|~"
        indexes = map(self._index, self._heartbeat.alive)
        return sum([await self._store.call(partition, "ZLEXCOUNT", key, *everyone) for partition, key in indexes])

    def _count(self, player: str, games: Iterable[str], change: int) -> None:
        for name in {_EVERYONE, *games}:
            member = index.member(name, 0, player)
            self._sockets[member] += change
            if self._sockets[member] <= 0:
                del self._sockets[member]
            self._changed.add(member)
        self._wake()

    async def _write(self) -> None:
        """Stores what has changed; or everything, after a failed write or if Redis has lost some."""
        if not (self._changed or self._stored or self._in_doubt):
            return
        partition, key = self._index(self._heartbeat.node)
        calls: list[Call] = []
        if self._in_doubt:
            calls.append(("UNLINK", key))
            self._stored, self._changed = set(), set(self._sockets)
        for member in self._changed:
            if member in self._sockets:
                calls.append(("ZADD", key, 0, member))
                self._stored.add(member)
            else:
                calls.append(("ZREM", key, member))
                self._stored.discard(member)
        self._changed, self._in_doubt = set(), True
        *_, count = await self._store.write(partition, *calls, ("PEXPIRE", key, _KEEP_MS), ("ZCARD", key))
        self._in_doubt = count != len(self._stored)
        if self._in_doubt:
            self._wake()

    def _index(self, node: str) -> tuple[int, str]:
        return partition_of(node), self._store.keys.of("online", node)
