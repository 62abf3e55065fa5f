"""Restoring a backup into an empty store of any topology. Ended streams go straight to the archive."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, groupby, islice
from pathlib import Path
from typing import NamedTuple

from threerows_domain.messages import SERVER
from threerows_domain.table.commands import Abandon
from threerows_services.archive.database import Database, Identity
from threerows_services.clock import now
from threerows_services.errors import SetupError
from threerows_services.eventstore.errors import DamagedLog
from threerows_services.eventstore.head import stream_keys
from threerows_services.eventstore.replay import Replay
from threerows_services.eventstore.streams import attempt
from threerows_services.ids import new_id
from threerows_services.journal import logs
from threerows_services.journal.attaching import attach, set_meta
from threerows_services.journal.order import Name
from threerows_services.node import Core, aggregates_for
from threerows_services.ops.backup_file import (
    Damage,
    Entries,
    JournalOrder,
    PlayerFields,
    SharedFields,
    StreamEntries,
    Trailer,
    damaged,
    reading,
    stored_entries,
)
from threerows_services.ops.filling import Ends, fill_journal
from threerows_services.ops.opening import tool_core
from threerows_services.ops.progress import Progress, Report, batches
from threerows_services.redis.keys import HOME, Keys, partition_in, partition_of
from threerows_services.redis.opening import FORMAT, read_meta
from threerows_services.redis.script import Job, Script
from threerows_services.settings import Settings

_RESTORE = Script(__name__, "restore")
_RECORDS_A_CALL = 32
_RECORDS_A_COMMIT = 256
_PLAYER_FIELDS = {"name", "created", "salt"}


class Contents(NamedTuple):
    """What checking a backup found."""

    checksum: str
    players: int
    seqs: dict[Name, int]
    """The last `seq` of each sound log."""
    open: set[Name]
    damaged: dict[Name, DamagedLog]
    journal: list[Name]


async def restore(
    settings: Settings,
    path: Path,
    progress: Progress,
    *,
    abandon_live: bool = False,
    keep_deals: bool = False,
    skip_damaged: bool = False,
    keep_archive: bool = False,
) -> Report:
    """The file and the store are checked before anything is written. A restore that broke off can be run again."""
    contents = _check(settings, path, progress)
    if contents.damaged and not skip_damaged:
        named = "; ".join(f"{kind} {id}" for kind, id in islice(contents.damaged, 20))
        raise SetupError(
            f"{path} holds {len(contents.damaged):,} damaged log(s): {named}. Nothing was restored. "
            "Add --skip-damaged to restore the rest."
        )
    async with tool_core(settings, create=True, restoring=True) as core:
        store, began = core.store, now()
        meta = await read_meta(store, restoring=True)
        if meta.get("restoring") != contents.checksum:
            await _require_empty(core)
            if keep_archive and "archive" not in meta:
                await _take_over(core, meta["store"])
        await attach(store, core.archive, settings, meta)
        await set_meta(store, {"restoring": contents.checksum, "format": str(FORMAT)})

        ends = await _write(core, path, contents, progress)
        await fill_journal(core, progress, ends, contents.journal, restored=True)
        await core.withdrawn.rebuild()
        await core.results.journal.reconcile()
        for streams in batches(sorted(contents.open), "Ending live tables", progress) if abandon_live else ():
            await asyncio.gather(*(_abandon(core, kind, id) for kind, id in streams))
        if not keep_deals:
            await core.new_decks.replace_all(began)
        # A heartbeat from long ago tells the first server that there was an outage, so that it gives the grace period.
        await store.call(HOME, "ZADD", store.keys.shared(HOME, "nodes"), "0", "restore")
        await set_meta(store, {}, "restoring")
    counts = Counter(kind for kind, _ in contents.seqs) + Counter(player=contents.players)
    return Report(counts, list(contents.damaged.values()))


def _check(settings: Settings, path: Path, progress: Progress) -> Contents:
    """Each log is folded, to see that it opens."""
    keys, found, replay = Keys(settings.prefix), Contents("", 0, {}, set(), {}, []), None
    aggregates = aggregates_for(keys, settings)
    for record in reading(path, partial(progress, "Checking")):
        if isinstance(record, Trailer):
            found = found._replace(checksum=record.sha256)
        elif isinstance(record, JournalOrder):
            found.journal.extend(record.streams)
        elif isinstance(record, SharedFields):
            continue
        elif isinstance(record, PlayerFields):
            if not record.fields.keys() >= _PLAYER_FIELDS:
                raise damaged(path, f"player {record.player} is incomplete")
            found = found._replace(players=found.players + 1)
        elif record.kind not in aggregates:
            raise SetupError(f"{path} holds a kind of log that this release does not know. Upgrade threerows.")
        elif (name := (record.kind, record.id)) not in found.damaged:
            if replay is None or replay.keys[:2] != name:
                if name in found.seqs:
                    raise damaged(path, f"it holds {record.kind} {record.id} twice")
                replay = Replay(aggregates[record.kind], stream_keys(keys, *name))
            try:
                if isinstance(record, Damage):
                    raise DamagedLog(replay.keys, record.cause)
                for stored in stored_entries(record):
                    found.seqs[name] = replay.feed(stored).seq
                (found.open.discard if replay.head.state.status == "ended" else found.open.add)(name)
            except DamagedLog as damage:
                found.damaged[name] = damage
                found.seqs.pop(name, None)
                found.open.discard(name)
    return found


async def _write(core: Core, path: Path, contents: Contents, progress: Progress) -> Ends:
    """Returns the ends of the logs that it stored in SQL. With no archive named, every log goes to Redis."""
    there: dict[Name, int] = {}  # from an earlier run, or in an archive that is kept
    for names in batches(list(contents.seqs), "Looking in the archive", progress):
        there |= await core.archive.read(logs.last_seqs, names)
    # A log of which SQL has only a part goes to Redis, and grows from there.
    ended = {name for name, seq in contents.seqs.items() if name not in contents.open and there.get(name, seq) >= seq}
    ends, jobs, whole = Ends(), list[Job](), list[logs.WholeLog]()

    async def flush() -> None:
        await core.archive.write(logs.store, whole)
        for start in range(0, len(jobs), _RECORDS_A_CALL):
            await core.store.run_all(_RESTORE, jobs[start : start + _RECORDS_A_CALL], durable=True)
        ends.update({log.name: (log.ended, log.head) for log in whole})
        jobs.clear()
        whole.clear()

    for name, records in groupby(reading(path, partial(progress, "Restoring")), _name):
        if name in ended and core.settings.archive_url:
            streams, entries = core.streams[name[0]], chain.from_iterable(map(stored_entries, records))
            log, keys = logs.WholeLog(streams.aggregate, name[1], entries), streams.keys_of(name[1])
            whole += [] if name in there else [log]
            jobs.append((keys.partition, [keys.archived], (False, [keys.name, log.head])))
        elif name not in contents.damaged:
            jobs += _jobs(core.store.keys, records)
        if len(jobs) >= _RECORDS_A_COMMIT:
            await flush()
    await flush()
    return ends


def _name(record: object) -> Name | None:
    return (record.kind, record.id) if isinstance(record, Entries | StreamEntries | Damage) else None


def _jobs(keys: Keys, records: Iterable[object]) -> Iterator[Job]:
    for record in records:
        if isinstance(record, PlayerFields | SharedFields):
            key = (
                keys.of("player", record.player) if isinstance(record, PlayerFields) else keys.shared(HOME, record.name)
            )
            yield partition_in(key), [key], (False, [text for field in record.fields.items() for text in field])
        elif isinstance(record, Entries | StreamEntries):
            yield partition_of(record.id), [keys.of(record.kind, record.id)], (record.entries, False)


async def _require_empty(core: Core) -> None:
    store = core.store
    for kind in (*core.streams, "player"):
        async for keys in store.scan(store.keys.pattern(kind)):
            if keys:
                raise SetupError(f"The store is not empty: it holds {kind}s. Restore into a new one.")


async def _take_over(core: Core, store: str) -> None:
    """Make another store's archive this one's. It gets a new id, so the other can never write to it again."""
    if await core.archive.run(Database.identity) is None:
        raise SetupError("There is no archive to keep. Name it with --archive-url.")
    await core.archive.run(Database.migrate)
    await core.archive.run(lambda database: database.claim(Identity(new_id(20), store), replace=True))


async def _abandon(core: Core, kind: str, id: str) -> None:
    await attempt(await core.streams[kind].open(id), SERVER, Abandon())
