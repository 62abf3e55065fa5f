"""The migration from formats 1 and 2, which had no journal. It can be run again wherever it broke off."""

from threerows_services.errors import SetupError
from threerows_services.journal.attaching import attach, is_attached, others_serve, set_meta
from threerows_services.node import Core
from threerows_services.ops.filling import fill_journal
from threerows_services.ops.progress import Progress
from threerows_services.redis.keys import partition_in
from threerows_services.redis.opening import FORMAT, read_meta

_OLD_KEYS = {
    *("listed", "history", "records", "outbox", "archiving", "housekeeper"),
    *("leaders", "ladder", "standings", "ranking", "results", "draft"),
}


async def upgrade(core: Core, progress: Progress) -> None:
    store, meta = core.store, await read_meta(core.store)
    if await others_serve(store):
        raise SetupError(
            "A node of an earlier release is serving this store. Stop all its nodes, then start this release, "
            "which migrates the store."
        )
    await is_attached(core.archive, meta | {"archive_address": ""})  # it must be the right one, and be there
    await set_meta(store, {"format": str(FORMAT), "upgrading": "1"}, "indexed")  # earlier releases now refuse the store
    await attach(store, core.archive, core.settings, meta)
    await fill_journal(core, progress, {}, [], restored=False)
    await core.results.journal.require_none_gone()
    async for keys in store.scan(store.keys.pattern()):
        for key in keys:
            if key.partition("}:")[2].partition(":")[0] in _OLD_KEYS:
                await store.call(partition_in(key), "UNLINK", key)
    await set_meta(store, {}, "upgrading")
