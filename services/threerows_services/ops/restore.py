"""Restoring a backup into an empty store of any topology. With an archive, ended streams go straight there."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

from threerows_domain.table.commands import SERVER, Abandon
from threerows_services.archive.archive import Archive
from threerows_services.archive.attaching import require_archive, take_over
from threerows_services.archive.mover import put_and_read_back
from threerows_services.archive.packer import Packer
from threerows_services.archive.packing import Packed, seq_of
from threerows_services.errors import SetupError
from threerows_services.eventstore.errors import DamagedLog
from threerows_services.eventstore.replay import Replay
from threerows_services.eventstore.streams import attempt
from threerows_services.node import Core
from threerows_services.ops.backup_file import (
    Damage,
    Entries,
    PlayerFields,
    StreamEntries,
    Trailer,
    damaged,
    reading,
    stored_entries,
)
from threerows_services.ops.progress import Progress, batches
from threerows_services.ops.rebuild import mark_archived, rebuild
from threerows_services.ops.report import Report
from threerows_services.redis.keys import HOME, partition_of
from threerows_services.redis.opening import require_format
from threerows_services.redis.script import Job, Script
from threerows_services.workers.housekeeping import node_kind

_RESTORE = Script(__name__, "restore")
_RECORDS_A_CALL = 32
_CHUNKS_A_COMMIT = 500
_PLAYER_FIELDS = {"name", "created", "salt", "token"}

Name = tuple[str, str]
"""A stream's kind and id."""


class Contents(NamedTuple):
    """What checking a backup found."""

    checksum: str
    players: int
    seqs: dict[Name, int]
    """The last `seq` of each sound log."""
    open: set[Name]
    damaged: dict[Name, DamagedLog]


async def restore(
    core: Core,
    path: Path,
    progress: Progress,
    *,
    abandon_live: bool = False,
    keep_deals: bool = False,
    skip_damaged: bool = False,
    keep_archive: bool = False,
) -> Report:
    """The file and the store are checked before anything is written. A restore that broke off can be run again."""
    store, meta = core.store, core.store.keys.shared(HOME, "meta")
    contents = _check(core, path, progress)
    if contents.damaged and not skip_damaged:
        named = "; ".join(f"{kind} {id}" for kind, id in islice(contents.damaged, 20))
        raise SetupError(
            f"{path} holds {len(contents.damaged):,} damaged log(s): {named}. Nothing was restored. "
            "Add --skip-damaged to restore the rest."
        )
    if await store.call(HOME, "HGET", meta, "restoring") != contents.checksum.encode():
        await _require_empty(core)
        if keep_archive:
            await take_over(store, core.archive)
        await require_format(store)
        await require_archive(store, core.archive, attach=True)
        await store.call(HOME, "HSET", meta, "restoring", contents.checksum)
    await require_archive(store, core.archive, attach=True)

    await _write(core, path, contents, progress)
    for kind in core.streams:
        await mark_archived(core, kind)
    if abandon_live:
        for streams in batches(sorted(contents.open), "Ending live tables", progress):
            await asyncio.gather(*(_abandon(core, kind, id) for kind, id in streams))
    counts, unreadable = await rebuild(core, progress, restored=True)
    if not keep_deals:
        await core.new_decks.replace_all()
    kind = node_kind(core.settings)
    # A heartbeat from long ago tells the first server that there was an outage, so that it gives the grace period.
    silence = ("ZADD", store.keys.shared(HOME, "nodes"), "0", f"{kind}restore")
    await core.redis.write(HOME, silence, ("HSET", meta, "indexed", kind), ("HDEL", meta, "restoring"))
    return Report(counts + Counter(player=contents.players), [*contents.damaged.values(), *unreadable])


def _check(core: Core, path: Path, progress: Progress) -> Contents:
    """Each log is folded, to see that it opens."""
    found, replay = Contents("", 0, {}, set(), {}), None
    for record in reading(path, partial(progress, "Checking")):
        if isinstance(record, Trailer):
            found = found._replace(checksum=record.sha256)
        elif isinstance(record, PlayerFields):
            if not record.fields.keys() >= _PLAYER_FIELDS:
                raise damaged(path, f"player {record.player} is incomplete")
            found = found._replace(players=found.players + 1)
        elif record.kind not in core.streams:
            raise SetupError(f"{path} holds a kind of log that this release does not know. Upgrade threerows.")
        elif (name := (record.kind, record.id)) not in found.damaged:
            if replay is None or replay.keys[:2] != name:
                if name in found.seqs:
                    raise damaged(path, f"it holds {record.kind} {record.id} twice")
                replay = _replay(core, name)
            try:
                if isinstance(record, Damage):
                    raise DamagedLog(replay.keys, record.cause)
                for stored in stored_entries(record):
                    found.seqs[name] = replay.feed(stored).seq
                ended = replay.head.decider.ended_at(replay.head.state)
                (found.open.discard if ended else found.open.add)(name)
            except DamagedLog as damage:
                found.damaged[name] = damage
                found.seqs.pop(name, None)
                found.open.discard(name)
    return found


async def _write(core: Core, path: Path, contents: Contents, progress: Progress) -> None:
    archived = await _already_archived(core.archive, contents) if core.archive else {}
    jobs: list[Job] = []
    packed: list[Packed] = []
    records = (record for record in reading(path, partial(progress, "Restoring")) if not isinstance(record, Trailer))
    for name, group in groupby(
        records, lambda record: None if isinstance(record, PlayerFields) else (record.kind, record.id)
    ):
        if name and seq_of(archived.get(name, "").encode()) >= contents.seqs.get(name, 0):
            continue  # it is damaged, or the archive has all of it and perhaps more
        if name and core.archive and name not in contents.open:
            packer = Packer(_replay(core, name))
            for stored in (
                stored
                for record in group
                if isinstance(record, Entries | StreamEntries)
                for stored in stored_entries(record)
            ):
                packer.add(stored)
            packed.append(packer.finish())
            if sum(len(stream.chunks) for stream in packed) >= _CHUNKS_A_COMMIT:
                await _put(core.archive, packed, archived)
            continue
        for job in _jobs(core, group):
            jobs.append(job)
            if len(jobs) == _RECORDS_A_CALL:
                await core.store.run_all(_RESTORE, jobs, durable=True)
                jobs = []
    await core.store.run_all(_RESTORE, jobs, durable=True)
    if core.archive:
        await _put(core.archive, packed, archived)


async def _already_archived(archive: Archive, contents: Contents) -> dict[Name, str]:
    """The heads that an earlier run left in the archive, or that `--keep-archive` found there."""
    found: dict[Name, str] = {}
    for kind, names in groupby(contents.seqs, lambda name: name[0]):
        while ids := [id for _, id in islice(names, 500)]:
            heads = await archive.heads(kind, ids)
            found |= {(kind, id): head for id, head in heads.items()}
    return found


async def _put(archive: Archive, packed: list[Packed], archived: dict[Name, str]) -> None:
    by_kind = defaultdict(list)
    for stream in packed:
        by_kind[stream.kind].append(stream)
    for kind, streams in by_kind.items():
        expected = {stream.id: archived[kind, stream.id] for stream in streams if (kind, stream.id) in archived}
        await put_and_read_back(archive, streams, expected)
    packed.clear()


def _jobs(core: Core, records: Iterator[Entries | StreamEntries | PlayerFields | Damage]) -> Iterator[Job]:
    keys = core.store.keys
    for record in records:
        if isinstance(record, PlayerFields):
            fields = [text for field in record.fields.items() for text in field]
            yield partition_of(record.player), [keys.of("player", record.player)], (False, fields)
        elif not isinstance(record, Damage):
            yield partition_of(record.id), [keys.of(record.kind, record.id)], (record.entries, False)


def _replay(core: Core, name: Name) -> Replay[Any]:
    streams = core.streams[name[0]]
    return Replay(streams.decider, streams.keys_of(name[1]))


async def _require_empty(core: Core) -> None:
    store = core.store
    for kind in (*core.streams, "player"):
        async for keys in store.scan(store.keys.pattern(kind)):
            if keys:
                raise SetupError(f"The store is not empty: it holds {kind}s. Restore into a new one.")


async def _abandon(core: Core, kind: str, id: str) -> None:
    await attempt(await core.streams[kind].open(id), SERVER, Abandon())
