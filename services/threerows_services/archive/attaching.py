"""Which archive belongs to which store. Each records the other's id, so neither can be swapped by mistake."""

import logging
from contextlib import suppress
from hashlib import sha256
from typing import Any

from threerows_services.archive.archive import Archive, ArchiveUnavailable
from threerows_services.errors import SetupError
from threerows_services.ids import new_id
from threerows_services.redis.batched import COMMANDS, pairs
from threerows_services.redis.connections import Call
from threerows_services.redis.keys import HOME
from threerows_services.redis.opening import FORMAT, FORMAT_WITH_ARCHIVE
from threerows_services.redis.store import Store

logger = logging.getLogger("threerows")


async def require_archive(store: Store, archive: Archive | None, *, attach: bool, patient: bool = False) -> bool:
    """Refuse to go on without the store's own archive, and say whether it has one.

    With `attach`, a store that has none takes this one. A `patient` caller goes on while the archive is away, if it
    is looked for at the address where it was last found.
    """
    key = store.keys.shared(HOME, "meta")
    meta = pairs(await store.call(HOME, "HGETALL", key))
    if archive is None and "archive" in meta:
        raise SetupError("This store keeps its ended tables in an archive. Name it with --archive-url.")
    if archive is None or not (attach or "archive" in meta):
        return False
    address = sha256(archive.name.encode()).hexdigest()[:16]
    try:
        if "archive" not in meta:
            meta["archive"] = await _attach(store, archive)
        await _require_same(archive, meta["archive"])
    except ArchiveUnavailable as error:
        if not (patient and meta.get("archive_address") == address):
            raise SetupError(f"Cannot use the archive at {archive.name}: {error.cause}") from None
        logger.warning("Going on without the archive. Ended tables wait in Redis until it is back.")
    else:
        if attach and meta.get("archive_address") != address:
            await _write(store, ("HSET", key, "archive_address", address))
    return True


async def identity_of(archive: Archive) -> tuple[str, str] | None:
    """The ids of the archive and of its store; `None` if the database is no archive yet. Writes nothing."""
    return await archive.run(lambda database: database.identity() if database.revision() else None)


async def take_over(store: Store, archive: Archive | None) -> None:
    """Make another store's archive this one's. It gets a new id, so the other can never write to it again."""
    if archive is None or await identity_of(archive) is None:
        raise SetupError("There is no archive to keep. Name it with --archive-url.")
    key = store.keys.shared(HOME, "meta")
    _, stored, attached = await _write(
        store, ("HSETNX", key, "store", new_id(20)), ("HGET", key, "store"), ("HGET", key, "archive")
    )
    if attached is None:
        await archive.run(lambda database: database.claim(new_id(20), stored.decode(), replace=True))


async def forget_archive(store: Store, archive: Archive | None) -> None:
    """Let a store whose archive is lost start again with a new one. Until it has, the old one can still come back."""
    key = store.keys.shared(HOME, "meta")
    own = await store.call(HOME, "HGET", key, "archive")
    if own is None:
        raise SetupError("This store has no archive.")
    with suppress(ArchiveUnavailable):
        if archive and (found := await identity_of(archive)) and found[0].encode() == own:
            raise SetupError(f"The archive is not lost: it is at {archive.name}.")
    await _write(store, ("HSET", key, "format", str(FORMAT)), ("HDEL", key, "archive", "archive_address"))


async def _attach(store: Store, archive: Archive) -> str:
    """Each step may be repeated, so nodes can do this at once, and one that dies leaves nothing to undo."""
    key = store.keys.shared(HOME, "meta")
    _, stored = await _write(store, ("HSETNX", key, "store", new_id(20)), ("HGET", key, "store"))
    await archive.run(lambda database: database.migrate())
    await archive.run(lambda database: database.claim(new_id(20), stored.decode()))
    found = await identity_of(archive)
    if found is None or found[1] != stored.decode():
        raise SetupError(
            f"The archive at {archive.name} belongs to another store. Give each store an archive of its own. "
            "If this one's Redis was lost, restore a backup with --keep-archive."
        )
    # From here on, a release that knows no archive refuses to start.
    *_, attached = await _write(
        store,
        ("HSET", key, "format", str(FORMAT_WITH_ARCHIVE)),
        ("HSETNX", key, "archive", found[0]),
        ("HGET", key, "archive"),
    )
    return str(attached.decode())


async def _require_same(archive: Archive, id: str) -> None:
    found = await identity_of(archive)
    if found is None or found[0] != id:
        what = "holds no archive" if found is None else "is another archive"
        raise SetupError(
            f"This store already has an archive, and {archive.name} {what}. Name it with --archive-url, or put it "
            "back. If it is lost, restore a backup, or go on without its games: threerows admin forget-archive"
        )
    await archive.run(lambda database: database.migrate())


async def _write(store: Store, *calls: Call) -> list[Any]:
    """Atomic, and held by the replicas before it returns."""
    (replies,) = await store.run_all(COMMANDS, [(HOME, [store.keys.shared(HOME, "meta")], [calls])], durable=True)
    return list(replies)
