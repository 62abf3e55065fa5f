"""Which archive belongs to which store. Each records the other's id, so neither can be swapped by mistake."""

import asyncio
import logging
import os
from hashlib import sha256
from pathlib import Path

from threerows_services.archive.archive import Archive, sqlite_url
from threerows_services.archive.database import Database, Identity
from threerows_services.archive.schema import REVISION
from threerows_services.clock import now
from threerows_services.errors import ArchiveUnavailable, SetupError
from threerows_services.ids import new_id
from threerows_services.presence.heartbeat import OUTAGE_MS
from threerows_services.redis.keys import HOME
from threerows_services.redis.own import data_folder
from threerows_services.redis.store import Store
from threerows_services.settings import Settings

logger = logging.getLogger("threerows")

Meta = dict[str, str]


def archive_url(settings: Settings, meta: Meta) -> str:
    """With none named, the store's own SQLite file: where a node last had it, or else in this data folder."""
    return settings.archive_url or sqlite_url(_own_file(settings, meta))


async def is_attached(archive: Archive, meta: Meta) -> bool:
    """Whether this is the store's archive. Refuses another, unless Redis holds every log and so can fill it."""
    address = sha256(archive.name.encode()).hexdigest()[:16]
    try:
        found = await archive.run(Database.identity)
    except ArchiveUnavailable as error:
        if meta.get("archive_address") != address or "archive_file" in meta:
            raise SetupError(f"Cannot use the archive at {archive.name}: {error.cause}") from None
        logger.warning("Going on without the archive. Ended games wait in Redis until it is back.")
        return True
    if found and found.archive == meta.get("archive"):
        return True
    if "archive" in meta and "archive_file" not in meta:
        raise SetupError(
            f"This store already has an archive, and {archive.name} {'is another' if found else 'holds no'} archive. "
            "Name it with --archive-url, or put it back. If it is lost, restore a backup, or go on without the games "
            "that have left Redis: threerows admin forget-archive"
        )
    if found and found.store != meta.get("store"):
        raise SetupError(
            f"The archive at {archive.name} belongs to another store. Give each store an archive of its own. "
            "If this one's Redis was lost, restore a backup with --keep-archive."
        )
    return False


async def attach(store: Store, archive: Archive, settings: Settings, meta: Meta) -> None:
    """Give the store this archive if it has to take one, and bring the schema up to date."""
    attached = await is_attached(archive, meta)
    if archive.away:
        return
    if "archive" in meta and not attached and await others_serve(store, int(meta.get("attached", 0))):
        raise SetupError(
            "Other nodes are serving this store from a SQLite file that this one does not use. Nodes on several "
            "machines need PostgreSQL: stop them all, and start each with --archive-url postgresql://…"
        )
    try:
        await archive.run(Database.migrate)
        await archive.run(lambda database: database.claim(Identity(new_id(20), meta["store"])))
        found = await archive.run(Database.identity)
    except ArchiveUnavailable as error:
        raise SetupError(f"Cannot use the archive at {archive.name}: {error.cause}") from None
    assert found
    fields = {"archive": found.archive, "archive_address": sha256(archive.name.encode()).hexdigest()[:16]}
    fields |= {"revision": REVISION}  # so that a migration is known to be owed while the archive is away
    fields |= {} if attached else {"attached": str(now())}
    fields |= {} if settings.archive_url else {"archive_file": str(_own_file(settings, meta))}
    await set_meta(store, fields, *(["archive_file"] if settings.archive_url else []))


async def others_serve(store: Store, since: int = 0) -> bool:
    """Whether some node's heartbeat goes on. That takes seconds to tell, if one beat or started at `since` just now."""

    async def last_beat() -> int:
        found = await store.call(HOME, "ZRANGE", store.keys.shared(HOME, "nodes"), -1, -1, "WITHSCORES")
        return int(float(found[1])) if found else 0

    last = await last_beat()
    until = min(max(last, since), now()) + OUTAGE_MS
    while now() < until and await last_beat() == last:
        await asyncio.sleep(0.1)
    return await last_beat() != last


async def set_meta(store: Store, fields: Meta, *removed: str) -> None:
    """Atomic, and held by the replicas before it returns."""
    key = store.keys.shared(HOME, "meta")
    calls = [("HSET", key, *field) for field in fields.items()]
    await store.force(HOME, *calls, *(("HDEL", key, name) for name in removed))


def _own_file(settings: Settings, meta: Meta) -> Path:
    if "archive" in meta and "archive_file" not in meta:
        raise SetupError("This store keeps its ended tables in an archive. Name it with --archive-url.")
    last = meta.get("archive_file", "")
    return Path(last) if os.path.exists(last) else data_folder(settings) / "stores" / f"{meta['store']}.sqlite3"
