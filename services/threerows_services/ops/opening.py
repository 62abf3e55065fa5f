"""Opening a store for a server or a tool: its format, its archive, and whether the two stores agree."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from threerows_services.archive.database import Database
from threerows_services.archive.schema import REVISION
from threerows_services.errors import ArchiveUnavailable
from threerows_services.journal.attaching import attach, is_attached, set_meta
from threerows_services.node import Core, connect
from threerows_services.ops.progress import Progress
from threerows_services.ops.upgrade import upgrade
from threerows_services.redis.opening import FORMAT, read_meta
from threerows_services.redis.turns import turn
from threerows_services.settings import Settings, local_url

_PATIENCE_SECONDS = 30


def _quiet(stage: str, done: int, size: int) -> None:
    pass


async def prepare_store(settings: Settings, progress: Progress = _quiet) -> None:
    """Once, before a server's workers start: create the store or migrate it, and put right what has gone back."""
    async with tool_core(settings, create=True) as core, turn(core.store, "starting"):
        await _upgrade_if_old(core, progress)
        await attach(core.store, core.archive, settings, await read_meta(core.store))
        await set_meta(core.store, {"url": settings.public_url or local_url(settings.host, settings.port)})
        if not core.archive.away:
            await core.results.journal.reconcile()
            await core.results.journal.pulse()


@asynccontextmanager
async def open_core(settings: Settings, progress: Progress = _quiet) -> AsyncIterator[Core]:
    """For a tool, whether servers are running or not. Only a migration gives the store an archive here."""
    async with tool_core(settings) as core:
        if await _is_old(core):
            async with turn(core.store, "starting"):
                await _upgrade_if_old(core, progress)
        core.has_archive = await is_attached(core.archive, await read_meta(core.store))
        if core.has_archive and not core.archive.away:
            with suppress(ArchiveUnavailable):  # a node is doing the same
                await core.results.journal.reconcile()
        yield core


@asynccontextmanager
async def tool_core(settings: Settings, *, create: bool = False, restoring: bool = False) -> AsyncIterator[Core]:
    """Checks nothing but the format. It can free a full Redis, but a restore must not overfill one."""
    async with connect(Core, settings, create=create, restoring=restoring) as core:
        core.store.patience, core.store.past_maxmemory = _PATIENCE_SECONDS, not restoring
        await core.withdrawn.catch_up()
        with suppress(ArchiveUnavailable):  # learn whether it answers, before waiting long for it
            await core.archive.run(Database.revision)
            core.archive.patience = 20 * _PATIENCE_SECONDS
        yield core


async def _upgrade_if_old(core: Core, progress: Progress) -> None:
    if await _is_old(core):
        await upgrade(core, progress)


async def _is_old(core: Core) -> bool:
    meta = await read_meta(core.store)
    last_seen = meta.get("revision", "") if "archive" in meta else None
    revision = last_seen if core.archive.away else await core.archive.run(Database.revision)
    return meta["format"] != str(FORMAT) or "upgrading" in meta or revision not in (None, REVISION)
