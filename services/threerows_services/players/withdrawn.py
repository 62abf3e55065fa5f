"""Withdrawn names. A log is never rewritten, so they are replaced each time one is read.

The truth is `shown` in the player's hash: the name that stands in, then any that they have chosen since. Every other
name of theirs is withdrawn. The stream `withdrawn` lists the changes, so that each process can keep a copy in memory.

A table's title and a tournament's name are replaced in the same way. Their truth is the hash `titles`.
"""

import asyncio
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from msgspec import Struct, json
from msgspec.structs import replace

from threerows_domain.names import DELETED
from threerows_domain.table.events import TableCreated
from threerows_domain.tournament.events import TournamentCreated
from threerows_services.eventstore.streams import Streams
from threerows_services.redis.keys import HOME, partition_of
from threerows_services.redis.notifications import Notifications
from threerows_services.redis.store import Store

T = TypeVar("T")
Names = tuple[str, ...]

GONE: Names = (DELETED,)
TITLES = "titles"

_POLL_SECONDS = 1
_PAGE = 1000
_IN_FLIGHT_SECONDS = 3
_CHANGE = json.Decoder(tuple[str, Names])


class WithdrawnNames:
    """This process's copy of the names that may be shown, for each player who has had one withdrawn."""

    def __init__(self, store: Store, streams: Collection[Streams[Any]]) -> None:
        self.on_change: list[Callable[[set[str]], None]] = []
        """Told whose names have changed, once the cached streams are rid of them."""
        self._channel = store.keys.channel(HOME, "withdrawn")
        self._store = store
        self._key = store.keys.shared(HOME, "withdrawn")
        self._names: dict[str, Names] = {}
        self._last = "0"
        self._reading = asyncio.Lock()
        self._streams = streams
        for kind in streams:
            kind.reader.scrub = self.scrub

    def follow(self, notifications: Notifications) -> None:
        notifications.subscribe(HOME, self._channel, lambda change: self._apply([change] if change else []))
        self._store.background.every(_POLL_SECONDS, self.catch_up)

    def shown(self, player: str, name: str) -> str:
        names = self._names.get(player)
        return name if names is None or name in names else names[0]

    def scrub(self, value: T) -> T:
        """An event, state or view with no withdrawn name; the same object if it had none.

        A name is the `name` beside a `player`, in the struct itself or in one that it holds in a tuple.
        """
        if not self._names or not isinstance(value, Struct):
            return value
        found: Any = value
        if _is_named(found):
            name = self.shown(found.player, found.name)
            return value if name is found.name else replace(found, name=name)
        if isinstance(found, TableCreated | TournamentCreated):
            return self._retitled(found)  # type: ignore[return-value]
        changes: dict[str, Any] = {}
        if (settings := self.scrub(getattr(found, "settings", None))) is not getattr(found, "settings", None):
            changes["settings"] = settings
        for field in found.__struct_fields__:
            items = getattr(found, field)
            if type(items) is tuple and _is_named(next(filter(None, items), None)):
                scrubbed = tuple(map(self.scrub, items))
                if scrubbed != items:
                    changes[field] = scrubbed
        return replace(found, **changes) if changes else value

    async def retitle(self, id: str, title: str) -> None:
        await self._store.write(HOME, ("HSET", self._store.keys.shared(HOME, TITLES), id, title))
        await self.record(id, (title,))

    async def record(self, player: str, names: Names) -> None:
        """Tell every process, now and to come, that only these names of a player may be shown."""
        if self._names.get(player) == names:
            return
        change = json.encode((player, names))
        await self._store.write(HOME, ("XADD", self._key, "*", "change", change), ("SPUBLISH", self._channel, change))
        await self.catch_up()

    async def catch_up(self) -> None:
        async with self._reading:
            while page := await self._store.call(HOME, "XRANGE", self._key, f"({self._last}", "+", "COUNT", _PAGE):
                self._apply([change for _, (_, change) in page])
                self._last = page[-1][0].decode()

    async def rebuild(self) -> None:
        """List every player whose hash says more than the stream does, as after a restore."""
        await self.catch_up()
        async for keys in self._store.scan(self._store.keys.pattern("player")):
            await asyncio.gather(*map(self._relist, keys))
        async for id, title in self._store.scan_key(HOME, "HSCAN", TITLES):
            await self.record(id, (title,))

    def _retitled(self, created: TableCreated | TournamentCreated) -> TableCreated | TournamentCreated:
        """A tournament's tables are titled after it."""
        if isinstance(created, TournamentCreated):
            name = self.shown(created.tournament, created.name)
            return created if name == created.name else replace(created, name=name)
        title = created.title
        if title and created.tournament in self._names:
            title = self._names[created.tournament][0]
        title = title and self.shown(created.table, title)
        return created if title == created.title else replace(created, title=title)

    async def _relist(self, key: str) -> None:
        player = key.rpartition(":")[2]
        (stored,) = await self._store.read(partition_of(player), ("HGET", key, "shown"))
        if stored:
            await self.record(player, json.decode(stored, type=Names))

    def _apply(self, changes: list[bytes]) -> None:
        changed = set()
        for player, names in map(_CHANGE.decode, changes):
            if self._names.get(player) not in (names, GONE):  # nothing follows a deletion
                self._names[player] = GONE if names == GONE else names
                changed.add(player)
        if changed:
            self._scrub_caches()
            self._store.background.spawn(self._scrub_again())
            for callback in self.on_change:
                callback(changed)

    def _scrub_caches(self) -> None:
        for kind in self._streams:
            kind.scrub_cached()

    async def _scrub_again(self) -> None:
        """A command that was on its way, such as a `join`, may have brought the old name in."""
        await asyncio.sleep(_IN_FLIGHT_SECONDS)
        self._scrub_caches()


def _is_named(value: object) -> bool:
    return hasattr(value, "player") and hasattr(value, "name")
