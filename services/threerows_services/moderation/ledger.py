"""A collection of records that backups carry, with lists of them that can be paged."""

from collections.abc import AsyncIterator, Callable, Iterable
from typing import Generic, Protocol, TypeVar

from msgspec import json

from threerows_domain.refusal import Refusal
from threerows_services.errors import Unavailable
from threerows_services.redis import index
from threerows_services.redis.connections import Call
from threerows_services.redis.keys import HOME
from threerows_services.redis.store import Store

_ATTEMPTS = 20


class Dated(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def at(self) -> int: ...


T = TypeVar("T", bound=Dated)


class Ledger(Generic[T]):
    """The hash `name` is the truth. `lists_of` names the lists that a record is in, besides `all`."""

    def __init__(self, store: Store, name: str, kind: type[T], lists_of: Callable[[T], Iterable[str]]) -> None:
        self.name = name
        self._store = store
        self._key, self._index = (store.keys.shared(HOME, each) for each in (name, f"{name}-lists"))
        self._decode = json.Decoder(kind).decode
        self._lists_of = lists_of

    async def add(self, record: T) -> None:
        await self._store.write(HOME, *self._writes(None, record))

    async def change(self, id: str, edit: Callable[[T], T | None]) -> T:
        """An edit that gives `None` removes the record. Returns it as it was."""
        for _ in range(_ATTEMPTS):
            (stored,) = await self._store.read(HOME, ("HGET", self._key, id))
            if stored is None:
                raise Refusal("not_found", "There is no such record.")
            old = self._decode(stored)
            if await self._store.write_if(HOME, self._key, id, stored.decode(), *self._writes(old, edit(old))):
                return old
        raise Unavailable("a record is being changed from several places at once")

    async def page(self, name: str, cursor: str | None, limit: int) -> tuple[list[T], str | None]:
        """The newest first."""
        ids, cursor = await index.page(self._store, [(HOME, self._index)], [name], cursor, limit)
        (found,) = await self._store.read(HOME, ("HMGET", self._key, *ids)) if ids else ([],)
        return [self._decode(stored) for stored in found if stored], cursor

    async def each(self, name: str) -> AsyncIterator[T]:
        cursor = None
        while True:
            records, cursor = await self.page(name, cursor, 20)
            for record in records:
                yield record
            if cursor is None:
                return

    async def count(self, name: str) -> int:
        return int(await self._store.call(HOME, "ZLEXCOUNT", self._index, f"[{name}|", f"({name}|~"))

    async def reindex(self) -> None:
        async for id, stored in self._store.scan_key(HOME, "HSCAN", self.name):
            await self._store.write_if(HOME, self._key, id, stored, *self._writes(None, self._decode(stored)))

    def _writes(self, old: T | None, new: T | None) -> list[Call]:
        calls: list[Call] = []
        if old:
            calls += [("HDEL", self._key, old.id), *(("ZREM", self._index, each) for each in self._members(old))]
        if new:
            calls += [("HSET", self._key, new.id, json.encode(new))]
            calls += [("ZADD", self._index, 0, each) for each in self._members(new)]
        return calls

    def _members(self, record: T) -> set[str]:
        return {index.member(name, record.at, record.id) for name in ("all", *self._lists_of(record))}
