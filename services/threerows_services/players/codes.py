"""Codes that work once and for a short time: in sign-in links, passkeys' challenges and single sign-on.

A code has 100 random bits, and only its digest is stored. Backups leave codes out, so a restore revives no used one.
"""

from typing import Generic, TypeVar

from msgspec import json

from threerows_services.errors import Unauthorized
from threerows_services.ids import digest_of, new_id
from threerows_services.redis.keys import partition_in
from threerows_services.redis.store import Store

T = TypeVar("T")


class Codes(Generic[T]):
    """Those of one kind. Each stands for a `T`. `refusal` says that one is wrong, used or too old."""

    def __init__(self, store: Store, kind: type[T], refusal: str) -> None:
        self._store = store
        self._kind = kind
        self._refusal = refusal

    async def issue(self, meaning: T, lasts_ms: int, code: str = "") -> str:
        key = self._key(code := code or new_id(20))
        await self._store.write(partition_in(key), ("SET", key, json.encode(meaning), "PX", lasts_ms))
        return code

    async def look(self, code: str) -> T:
        key = self._key(code)
        return self._read(*await self._store.read(partition_in(key), ("GET", key)))

    async def take(self, code: str) -> T:
        """Of any number who try at once, one gets it."""
        key = self._key(code)
        return self._read((await self._store.write(partition_in(key), ("GET", key), ("DEL", key)))[0])

    def refused(self) -> Unauthorized:
        return Unauthorized("unknown", self._refusal)

    def _read(self, stored: bytes | None) -> T:
        if stored is None:
            raise self.refused()
        return json.decode(stored, type=self._kind)

    def _key(self, code: str) -> str:
        return self._store.keys.of("code", digest_of(f"{self._kind.__name__}:{code.strip().lower()}"))
