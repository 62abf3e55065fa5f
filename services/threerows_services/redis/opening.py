"""Connecting: is this a Redis that we can use, and does it hold a format that we can read?"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from redis.exceptions import AuthenticationError

from threerows_services.errors import SetupError, Unavailable
from threerows_services.redis.connections import FAILURES, describe
from threerows_services.redis.keys import HOME, PARTITIONS, Keys
from threerows_services.redis.store import Store
from threerows_services.redis.time_source import synchronize
from threerows_services.redis.url import read_url
from threerows_services.settings import Settings

OLDEST_REDIS = (7, 0)

FORMAT, FORMAT_WITH_ARCHIVE = 1, 2
"""A store stays in the first for as long as the first release can serve it, which ends when it gets an archive."""


@asynccontextmanager
async def open_store(settings: Settings) -> AsyncIterator[Store]:
    """Raises `SetupError` with one plain line if Redis cannot be used."""
    url = read_url(settings.redis_url)
    store = Store(url, Keys(settings.prefix, url.login["db"]), settings.wait_replicas)
    try:
        await _connect(store)
        yield store
    finally:
        await store.close()


async def require_format(store: Store, *, create: bool = True, indexed: str = "") -> None:
    """Record the format in a new store, and refuse one that a newer release or an unfinished restore wrote.

    A new store has nothing to index, so it is marked as `indexed` for the kind of node that creates it.
    """
    meta = store.keys.shared(HOME, "meta")
    try:
        names = ("format", "partitions", "restoring", "archive")
        version, partitions, restoring, archive = await store.call(HOME, "HMGET", meta, *names)
        if version is None and not create:
            raise SetupError(f"Redis at {store.url} holds no Three Rows store with the prefix {store.keys.prefix}.")
        if version is None:
            fields = {"partitions": PARTITIONS, "indexed": indexed, "format": FORMAT}
            await store.calls(HOME, [("HSETNX", meta, name, str(value)) for name, value in fields.items()])
            return
    except Unavailable as error:
        raise SetupError(f"Redis at {store.url} cannot be used: {error.cause}") from None
    if version != b"%d" % (FORMAT_WITH_ARCHIVE if archive else FORMAT) or partitions != b"%d" % PARTITIONS:
        raise SetupError(
            f"This store is in format {version.decode()} with {(partitions or b'?').decode()} partitions, and this "
            f"release reads format {FORMAT}, or {FORMAT_WITH_ARCHIVE} beside an archive, with {PARTITIONS}. "
            "Upgrade threerows."
        )
    if restoring:
        raise SetupError("A restore into this store has not finished. Wait for it, or run it again.")


async def _connect(store: Store) -> None:
    try:
        await store.topology.refresh()
        infos = [await store.connections.info(address) for address in dict.fromkeys(store.topology.primaries)]
    except AuthenticationError:
        raise SetupError(f"Redis at {store.url} refused the password. Give it as redis://:PASSWORD@HOST.") from None
    except FAILURES as error:
        raise SetupError(f"Cannot reach Redis at {store.url}: {describe(error)}") from None
    for info in infos:
        version = info.get("redis_version", "0.0")
        if tuple(map(int, version.split(".")[:2])) < OLDEST_REDIS:
            raise SetupError(f"Redis at {store.url} is version {version}, which is too old: 7.0 or later is needed.")
        mode = info.get("redis_mode") or info.get("server_mode")
        if store.url.kind == "single" and mode in ("cluster", "sentinel"):
            raise SetupError(f"Redis at {store.url} is in {mode} mode. Start its URL with redis+{mode}://")
    await store.replicas.refresh()
    try:
        await synchronize(store)
    except Unavailable as error:
        raise SetupError(f"Redis at {store.url} cannot be used: {error.cause}") from None
