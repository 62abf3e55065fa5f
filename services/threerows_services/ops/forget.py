"""Going on without the games that have left Redis and that the archive has lost."""

from contextlib import suppress

from threerows_services.archive.database import Database
from threerows_services.archive.schema import REVISION
from threerows_services.errors import ArchiveUnavailable, SetupError
from threerows_services.journal.attaching import set_meta
from threerows_services.journal.queues import ARCHIVED, name_in
from threerows_services.node import Core
from threerows_services.redis.keys import partition_of
from threerows_services.redis.opening import read_meta


async def forget_lost(core: Core) -> int:
    """Returns how many. If the archive is gone altogether, the next server starts a new one."""
    store, own, found = core.store, (await read_meta(core.store)).get("archive"), None
    with suppress(ArchiveUnavailable):
        found = await core.archive.run(Database.identity)
    if found and found.archive == own:
        current = await core.archive.run(Database.revision) == REVISION
        if not (lost := await core.results.journal.gone() if current else []):
            raise SetupError(f"The archive is not lost: it is at {core.archive.name}.")
    else:
        lost = [name_in(name) async for name, _ in store.scan_partitions("HSCAN", ARCHIVED)]
        await core.results.journal.follower.start_over()  # so that if it does turn up, its games come back
        await set_meta(store, {}, "archive", "archive_address", "archive_file")
    for kind, id in lost:
        note = ("HDEL", store.keys.shared(partition_of(id), ARCHIVED), f"{kind}:{id}")
        await core.store.write(partition_of(id), ("UNLINK", store.keys.of(kind, id)), note)
    return len(lost)
