"""Lists of ended streams. An entry is written to Redis when its stream ends, and moves to the archive with it."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from threerows_services.archive.archive import Archive
from threerows_services.eventstore.decider import Listing
from threerows_services.redis import index
from threerows_services.redis.connections import Call
from threerows_services.redis.index import Position, Range
from threerows_services.redis.keys import PARTITIONS, Keys, partition_of
from threerows_services.redis.store import Store

EVERYONE = "all"
"""The audience of the public lists. Every other audience is a player's id."""

Lists = Mapping[str, Sequence[str]]
"""The names of some lists, by audience."""


def listing_writes(keys: Keys, id: str, listings: Iterable[Listing]) -> list[Call]:
    partition = partition_of(id)
    return [
        ("ZADD", _key(keys, partition, audience), "0", index.member(name, time, id))
        for audience, name, time in listings
    ]


def archived_name(audience: str, name: str) -> str:
    return f"{audience}|{name}"


class Listings:
    """Reads the lists. To miss no stream that is on the move, read Redis first and the archive second."""

    def __init__(self, store: Store, archive: Archive | None) -> None:
        self._store = store
        self._archive = archive

    async def in_redis(self, lists: Lists, span: Range, limit: int) -> list[Position]:
        keys = self._store.keys
        indexes = [
            (partition, _key(keys, partition, audience), names)
            for audience, names in lists.items()
            for partition in range(PARTITIONS)
        ]
        return await index.positions(self._store, indexes, span, limit)

    async def in_archive(self, lists: Lists, span: Range, limit: int) -> list[Position]:
        if self._archive is None:
            return []
        wanted = [archived_name(audience, name) for audience, names in lists.items() for name in names]
        return await self._archive.run(lambda database: database.page(wanted, span, limit))

    async def archived(self, kind: str, ids: Sequence[str]) -> Collection[str]:
        """Those of these streams that the archive holds."""
        return await self._archive.heads(kind, ids) if self._archive and ids else ()


def _key(keys: Keys, partition: int, audience: str) -> str:
    # A key for each audience keeps most of them small enough for Redis's compact encoding.
    return keys.shared(partition, f"listed:{audience}")
