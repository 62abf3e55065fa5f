"""Whole logs in SQL: checking and packing one, storing it, and reading it back. All of it blocks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from msgspec.msgpack import Decoder
from sqlalchemy import Connection, delete, func, select, update

from threerows_services.archive import schema
from threerows_services.archive.database import put
from threerows_services.archive.packing import CHUNK_ENTRIES, BadChunk, compress, pack, unpack
from threerows_services.eventstore import checkpoints
from threerows_services.eventstore.aggregate import Aggregate
from threerows_services.eventstore.entry import StoredEntry
from threerows_services.eventstore.errors import DamagedLog
from threerows_services.eventstore.head import stream_keys
from threerows_services.eventstore.replay import Replay
from threerows_services.journal.order import Name, among, heads_of, number
from threerows_services.redis.keys import Keys

RawLogs = dict[Name, list[bytes]]
"""Each log's pages of entries as MessagePack, which is cheap to hand to another process. None if it cannot be read."""

Aggregates = Mapping[str, Aggregate[Any]]

_NO_KEYS = Keys("none")
_PAGE = Decoder(list[StoredEntry])


class WholeLog:
    """A log that has been folded from its first entry, with its checkpoints. Raises `DamagedLog`."""

    def __init__(
        self, aggregate: Aggregate[Any], id: str, entries: Iterable[StoredEntry], *, packed: bool = True
    ) -> None:
        self.name: Name = aggregate.kind, id
        self.chunks: dict[int, bytes] = {}
        """By the `seq` of each one's last event. Empty unless it is `packed`."""
        self.checkpoints: dict[int, bytes] = {}
        self.ends: list[str] = []
        """The ids of the entry that ended the stream, and of those since."""
        self.summary: Any = ()
        replay, waiting = Replay(aggregate, stream_keys(_NO_KEYS, *self.name)), list[StoredEntry]()
        try:
            for stored in entries:
                entry = replay.feed(stored)
                checkpoint, head = checkpoints.crossed(entry), replay.head
                self.summary = aggregate.summarise(self.summary, head.state, entry.events)
                if checkpoint:
                    self.checkpoints[checkpoint] = compress(checkpoints.text_of(head.state, head.mark))
                if (ended := head.state.ended_at) is not None:
                    self.ends.append(head.id)
                    self.ended: int = ended
                waiting += [stored] if packed else []
                if len(waiting) == CHUNK_ENTRIES:
                    self.chunks[head.state.seq], waiting = pack(waiting), []
        except BadChunk:
            raise DamagedLog(replay.keys, "its copy in the archive does not decompress") from None
        if not self.ends:
            raise DamagedLog(replay.keys, "all or part of it is missing")
        self.state, self.head = head.state, head.id
        if waiting:
            self.chunks[head.state.seq] = pack(waiting)


def fold_raw(aggregates: Aggregates, raw: RawLogs, damaged: list[DamagedLog]) -> list[WholeLog]:
    entries = {name: chain.from_iterable(map(_PAGE.decode, pages)) for name, pages in raw.items() if pages}
    return _fold(aggregates, entries, damaged, True)


def append(sql: Connection, logs: Sequence[WholeLog]) -> None:
    """Store logs, and number the new ones. One that is there already can grow or be mended, but is never replaced."""
    heads = heads_of(sql, [log.name for log in logs])
    stored = chunks_of(sql, list(heads))
    for log in logs:
        if heads.get(log.name) in log.ends and stored[log.name] != log.chunks:
            same = update(schema.journal).filter_by(kind=log.name[0], id=log.name[1], head=heads[log.name])
            if sql.execute(same.values(head=log.head)).rowcount:
                sql.execute(delete(schema.chunks).filter_by(kind=log.name[0], id=log.name[1]))
                store(sql, [log])
    new = [log for log in logs if log.name not in heads]
    store(sql, new)  # if another node has just stored one of these, the whole transaction fails
    number(sql, [(log.name, log.head) for log in new])


def store(sql: Connection, logs: Sequence[WholeLog]) -> None:
    rows = [(*log.name, *chunk) for log in logs for chunk in log.chunks.items()]
    put(sql, schema.chunks, [dict(zip(schema.chunks.c.keys(), row, strict=True)) for row in rows])
    rows = [(*log.name, *saved) for log in logs for saved in log.checkpoints.items()]
    named = [dict(zip(schema.checkpoints.c.keys(), row, strict=True)) for row in rows]
    put(sql, schema.checkpoints, named, existing="replace")


def chunks_of(sql: Connection, names: Sequence[Name]) -> defaultdict[Name, dict[int, bytes]]:
    found = defaultdict[Name, dict[int, bytes]](dict)
    for kind, id, seq, entries in (
        sql.execute(select(schema.chunks).where(among(schema.chunks, names))) if names else ()
    ):
        found[kind, id][seq] = entries
    return found


def last_seqs(sql: Connection, names: Sequence[Name]) -> dict[Name, int]:
    """For those of these streams of which SQL holds anything, in the journal or not."""
    kind, id, seq, _ = schema.chunks.c
    query = select(kind, id, func.max(seq)).where(among(schema.chunks, names)).group_by(kind, id)
    return {(kind, id): last for kind, id, last in sql.execute(query)}


def entries_in(chunks: Mapping[int, bytes]) -> Iterator[StoredEntry]:
    """Raises `BadChunk`."""
    for seq in sorted(chunks):
        yield from unpack([chunks[seq]])


def read_logs(
    sql: Connection, aggregates: Aggregates, names: Sequence[Name], damaged: list[DamagedLog]
) -> list[WholeLog]:
    """These stored logs, folded again. One that has been set aside is passed over."""
    stored = chunks_of(sql, names)
    return _fold(
        aggregates, {name: entries_in(stored[name]) for name in names if name[0] in aggregates}, damaged, False
    )


def _fold(
    aggregates: Aggregates, entries: Mapping[Name, Iterable[StoredEntry]], damaged: list[DamagedLog], packed: bool
) -> list[WholeLog]:
    logs = []
    for (kind, id), own in entries.items():
        try:
            logs.append(WholeLog(aggregates[kind], id, own, packed=packed))
        except DamagedLog as damage:
            damaged.append(damage)
    return logs
