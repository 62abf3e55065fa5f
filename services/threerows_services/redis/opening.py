"""Connecting: is this a Redis that we can use, and does it hold a format that we can read?"""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from redis.exceptions import AuthenticationError

from threerows_services import clock
from threerows_services.errors import SetupError, Unavailable
from threerows_services.ids import new_id
from threerows_services.redis.connections import FAILURES, describe
from threerows_services.redis.keys import HOME, PARTITIONS, Keys
from threerows_services.redis.store import Store, pairs
from threerows_services.redis.url import read_url
from threerows_services.settings import Settings

OLDEST_REDIS = (7, 0)
FORMAT = 3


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


async def read_meta(store: Store, *, create: bool = False, restoring: bool = False) -> dict[str, str]:
    """The store's `meta` hash. Refuses a store that a newer release or an unfinished restore wrote."""
    key = store.keys.shared(HOME, "meta")
    try:
        meta = pairs(await store.call(HOME, "HGETALL", key))
        if (meta or create) and not meta.keys() >= {"format", "store"}:
            fields = {"partitions": str(PARTITIONS), "store": new_id(20), "format": str(FORMAT)}
            replies = await store.force(HOME, *(("HSETNX", key, *field) for field in fields.items()), ("HGETALL", key))
            meta = pairs(replies[-1])
    except Unavailable as error:
        raise SetupError(f"Redis at {store.url} cannot be used: {error.cause}") from None
    if "format" not in meta:
        raise SetupError(f"Redis at {store.url} holds no Three Rows store with the prefix {store.keys.prefix}.")
    if meta["format"] not in map(str, range(1, FORMAT + 1)) or meta.get("partitions") != str(PARTITIONS):
        raise SetupError(
            f"This store is in format {meta['format']} with {meta.get('partitions', '?')} partitions, and this "
            f"release reads formats up to {FORMAT} with {PARTITIONS}. Upgrade threerows."
        )
    if "restoring" in meta and not restoring:
        raise SetupError("A restore into this store has not finished. Wait for it, or run it again.")
    return meta


async def synchronize(store: Store) -> None:
    """Set the clock from the primary of the home partition."""
    asked = time.monotonic_ns()
    seconds, microseconds = await store.call(HOME, "TIME")
    clock.correct(1000 * (1_000_000 * int(seconds) + int(microseconds)), asked, time.monotonic_ns())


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
