"""Redis lets go of a log some time after SQL got it, and only if SQL gives it back whole."""

from collections.abc import Sequence

from sqlalchemy import Connection

from threerows_services.archive.archive import Archive
from threerows_services.archive.packing import BadChunk
from threerows_services.clock import now
from threerows_services.eventstore.head import stream_keys
from threerows_services.eventstore.schedule import claim
from threerows_services.journal.logs import chunks_of, entries_in
from threerows_services.journal.order import Name
from threerows_services.journal.queues import ENDED, JOURNALED, name_in
from threerows_services.redis.script import Script
from threerows_services.redis.store import Store

_RELEASE = Script(__name__, "release")
_LEASE_MS = 3000
_AT_ONCE = 16  # Redis answers no move meanwhile


async def release_due(store: Store, archive: Archive, after_seconds: int) -> int:
    """Release one batch, and say how large it was."""
    names = list(map(name_in, await claim(store, JOURNALED, now() + 1 - 1000 * after_seconds, _LEASE_MS, _AT_ONCE)))
    jobs = []
    for name, found in (await archive.query(_read_back, names) if names else {}).items():
        keys = stream_keys(store.keys, *name)
        queues = [store.keys.shared(keys.partition, queue) for queue in (ENDED, JOURNALED)]
        jobs.append((keys.partition, [keys.stream, keys.checkpoints, keys.archived, *queues], (keys.name, *found)))
    await store.run(_RELEASE, jobs)
    return len(names)


def _read_back(sql: Connection, names: Sequence[Name]) -> dict[Name, tuple[str, int]]:
    """The id of each log's last entry, and how many it has."""
    stored, found = chunks_of(sql, names), {}
    for name in names:
        try:
            ids = [id for id, _ in entries_in(stored[name])]
        except BadChunk:
            ids = []
        found[name] = (ids[-1].decode() if ids else "", len(ids))
    return found
