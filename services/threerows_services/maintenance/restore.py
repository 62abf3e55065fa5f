"""Restoring a backup into an empty store of any topology."""

import asyncio
from itertools import islice
from pathlib import Path

from msgspec import DecodeError

from threerows_domain.table.commands import SERVER, Abandon
from threerows_domain.table.state import Table
from threerows_services.errors import SetupError
from threerows_services.eventstore.entry import events_text, read_entry
from threerows_services.eventstore.head import Head
from threerows_services.eventstore.streams import attempt
from threerows_services.maintenance.backup import Counts
from threerows_services.maintenance.backup_file import Entries, PlayerFields, Record, Trailer, damaged, reading
from threerows_services.maintenance.progress import Progress, batches
from threerows_services.maintenance.rebuild import rebuild
from threerows_services.node import Core
from threerows_services.store.keys import HOME, partition_of
from threerows_services.store.opening import require_format
from threerows_services.store.script import Job, Script

_RESTORE = Script("restore")
_RECORDS_A_CALL = 32
_PLAYER_FIELDS = {"name", "created", "salt", "token"}


async def restore(core: Core, path: Path, progress: Progress, *, abandon_live: bool) -> Counts:
    """The file and the store are checked before anything is written. A restore that broke off can be run again."""
    store, meta = core.store, core.store.keys.shared(HOME, "meta")
    checksum, counts, unfinished = _check(core, path, progress)
    if await store.call(HOME, "HGET", meta, "restoring") != checksum.encode():
        await _require_empty(core)
        await require_format(store)
        await store.call(HOME, "HSET", meta, "restoring", checksum)

    records = reading(path, lambda done, size: progress("Restoring", done, size))
    jobs = (_job(core, record) for record in records if not isinstance(record, Trailer))
    while batch := list(islice(jobs, _RECORDS_A_CALL)):
        await store.run_all(_RESTORE, batch)
    if abandon_live:
        for tables in batches(unfinished, "Ending live tables", progress):
            await asyncio.gather(*(_abandon(core, table) for table in tables))
    await rebuild(core, progress, restored=True)
    await store.call(HOME, "HDEL", meta, "restoring")
    return counts


def _check(core: Core, path: Path, progress: Progress) -> tuple[str, Counts, list[str]]:
    """The file's checksum, its counts, and its tables that have not ended. Each log is folded, to see that it opens."""
    checksum, players = "", 0
    ended: dict[str, bool] = {}
    head: Head[Table] | None = None
    for record in reading(path, lambda done, size: progress("Checking", done, size)):
        if isinstance(record, Trailer):
            checksum = record.sha256
        elif isinstance(record, PlayerFields):
            if not record.fields.keys() >= _PLAYER_FIELDS:
                raise damaged(path, f"player {record.player} is incomplete")
            players += 1
        else:
            try:
                head = _fold(core, head if head and head.keys.id == record.table else None, record)
            except (DecodeError, LookupError, ValueError, TypeError, AssertionError):
                raise damaged(path, f"the log of table {record.table} does not open") from None
            ended[record.table] = head.state.status == "ended"
    return checksum, Counts(len(ended), players), [id for id, over in ended.items() if not over]


def _fold(core: Core, head: Head[Table] | None, record: Entries) -> Head[Table]:
    decider = core.tables.decider
    for id, fields in record.entries:
        stored = id.encode(), [field.encode() for field in fields]
        codec = head.codec if head else decider.codec(events_text(stored))
        entry = read_entry(stored, codec)
        if entry.after != (head.state.seq if head else 0):
            raise ValueError("a gap in the log")
        if head:
            head.apply(entry)
        else:
            head = Head(decider, core.tables.keys_of(record.table), codec, entry)
    if head is None or head.state.id != record.table:
        raise ValueError("another table's log")
    return head


async def _require_empty(core: Core) -> None:
    store = core.store
    for kind in ("table", "player"):
        async for keys in store.scan(store.keys.pattern(kind)):
            if keys:
                raise SetupError(f"The store is not empty: it holds {kind}s. Restore into a new one.")


def _job(core: Core, record: Record) -> Job:
    if isinstance(record, Entries):
        return partition_of(record.table), [core.store.keys.of("table", record.table)], (record.entries, False)
    fields = [text for field in record.fields.items() for text in field]
    return partition_of(record.player), [core.store.keys.of("player", record.player)], (False, fields)


async def _abandon(core: Core, table: str) -> None:
    await attempt(await core.tables.open(table), SERVER, Abandon())
