"""Restoring a backup into an empty store of any topology."""

import asyncio
from itertools import islice
from pathlib import Path

from msgspec import DecodeError

from threerows_domain.table.commands import SERVER, Abandon
from threerows_domain.table.state import Table, fold
from threerows_services.errors import SetupError
from threerows_services.eventstore.entry import read_entry
from threerows_services.maintenance.backup import Counts
from threerows_services.maintenance.backup_file import Entries, PlayerFields, Record, Trailer, damaged, reading
from threerows_services.maintenance.progress import Progress, batches
from threerows_services.maintenance.rebuild import rebuild
from threerows_services.node import Core
from threerows_services.store.keys import HOME, partition_of
from threerows_services.store.opening import require_format
from threerows_services.store.script import Job, Script
from threerows_services.tables.tables import attempt

_RESTORE = Script("restore")
_RECORDS_A_CALL = 32
_PLAYER_FIELDS = {"name", "created", "salt", "token"}


async def restore(core: Core, path: Path, progress: Progress, *, abandon_live: bool) -> Counts:
    """The file and the store are checked before anything is written. A restore that broke off can be run again."""
    store, meta = core.store, core.store.keys.shared(HOME, "meta")
    checksum, counts, unfinished = _check(path, progress)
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


def _check(path: Path, progress: Progress) -> tuple[str, Counts, list[str]]:
    """The file's checksum, its counts, and its tables that have not ended. Each log is folded, to see that it opens."""
    checksum, players = "", 0
    ended: dict[str, bool] = {}
    table: Table | None = None
    for record in reading(path, lambda done, size: progress("Checking", done, size)):
        if isinstance(record, Trailer):
            checksum = record.sha256
        elif isinstance(record, PlayerFields):
            if not record.fields.keys() >= _PLAYER_FIELDS:
                raise damaged(path, f"player {record.player} is incomplete")
            players += 1
        else:
            try:
                table = _fold(table if table and table.id == record.table else None, record)
            except (DecodeError, LookupError, ValueError, TypeError, AssertionError):
                raise damaged(path, f"the log of table {record.table} does not open") from None
            ended[table.id] = table.status == "ended"
    return checksum, Counts(len(ended), players), [id for id, over in ended.items() if not over]


def _fold(table: Table | None, record: Entries) -> Table:
    for id, fields in record.entries:
        entry = read_entry(id, fields, table.settings.game if table else None)
        if entry.after != (table.seq if table else 0):
            raise ValueError("a gap in the log")
        table = fold(table, entry.events)
    if table is None or table.id != record.table:
        raise ValueError("another table's log")
    return table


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
