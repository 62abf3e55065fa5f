"""The streams in Redis: the conditional append, and the one place from which entries are read."""

from collections.abc import Sequence
from itertools import chain

from msgspec import Struct

from threerows_services.eventstore.archived import ArchivedLogs
from threerows_services.eventstore.entry import Entry, StoredEntry, seq_of
from threerows_services.eventstore.errors import DamagedLog
from threerows_services.eventstore.head import StreamKeys
from threerows_services.redis.batcher import Batcher, Done
from threerows_services.redis.connections import Call
from threerows_services.redis.keys import PARTITIONS
from threerows_services.redis.notifications import ENTRY_NEWS, all_nodes_channel
from threerows_services.redis.script import Job, Script, pack
from threerows_services.redis.store import Store

_READ = Script(__name__, "read")
_AMEND = Script(__name__, "amend")

STORED, BEHIND, BROKEN, HELD = 1, 0, -1, -2
"""An append's replies. `BEHIND`: another came first. `BROKEN`: Redis refuses to read or extend that key. `HELD`: the
stream waits for a new secret."""


class Append(Struct, gc=False):
    """Store `entry` and apply `writes`, atomically, if the id of the stream's last entry is still `after`."""

    keys: StreamKeys
    after: str
    entry: Entry
    events: bytes
    """The entry's events, encoded."""
    writes: Sequence[Call]

    @property
    def size(self) -> int:
        """The most bytes that it adds to Redis, whose allocator can round up by half."""
        size = len(self.events) + len(self.entry.command.encode())
        for call in self.writes:
            size += len(str(call)) if call[0] == "HSET" else 0
        return 100 + 3 * size // 2


class Log:
    """Appends and reads are batched: those that arrive while a call is in flight share the next."""

    def __init__(self, store: Store, node: str, archived: ArchivedLogs) -> None:
        self._store = store
        self._archived = archived
        self.replicas = store.replicas
        self._signature = ENTRY_NEWS + node
        self._appends = Batcher(store, _AppendScript(store, self._signature), durable=True)
        self._amendments = Batcher(store, _AMEND, durable=True)
        self._reads = Batcher(store, _READ, durable=True, most=16)

    def append(self, append: Append, done: Done) -> None:
        """`done` gets one of those replies, or an `Unavailable` if the outcome is unknown."""
        keys, entry, writes = append.keys, append.entry, append.writes
        touched: tuple[str, ...] = (keys.stream,)
        extras: object = False
        if writes or entry.secret or not append.after:
            extras = (writes, entry.secret or False, keys.archived, keys.name)
            touched += (keys.archived, *[str(call[1]) for call in writes])
        arguments = (
            append.after,
            f"{entry.seq}-{entry.mark}",
            str(entry.events[0].at),
            entry.by,
            entry.command,
            str(entry.fingerprint),
            append.events.decode(),  # Lua's MessagePack has no binary type
            keys.channel in self._store.subscriptions,
            extras,
        )
        self._appends.submit((keys.partition, touched, arguments), done)

    def notify(self, keys: StreamKeys) -> None:
        """Tell the other nodes to read a stream, after an append that waited for replicas and so told nobody."""
        self._store.background.spawn(self._store.call(keys.partition, "SPUBLISH", keys.channel, self._signature))

    async def amend(self, keys: StreamKeys, after: str, writes: Sequence[Call]) -> bool:
        """Apply `writes` with no new entry, if the id of the last entry is still `after`."""
        touched = (keys.stream, *(str(call[1]) for call in writes))
        return bool(await self._amendments.run((keys.partition, touched, (after, writes))))

    async def stored(self, keys: StreamKeys, start: int, known: str, count: int) -> tuple[int, list[StoredEntry]]:
        """The log's last `seq` (0 if there is no log), and up to `count` entries from the one that holds `start`.

        There are no entries if the last one's id is `known`. They come from Redis, the archive or both.
        """
        job = (keys.partition, (keys.stream, keys.archived), (keys.name, str(start), count, known))
        reply = await self._reads.run(job)
        if isinstance(reply, bytes):
            raise DamagedLog(keys, reply.decode())
        last, entries, archived = reply
        if archived and start <= (end := seq_of(archived)):
            older = await self._archived.entries(keys, start, end, count)
            entries = [*older, *entries][:count] if seq_of(older[-1][0]) == end else older
        return seq_of(last), entries

    async def archived_checkpoints(self, keys: StreamKeys, number: int) -> list[bytes | None]:
        """The last two checkpoints up to `number`, if the stream has moved to the archive."""
        return await self._archived.checkpoints(keys, number)


class _AppendScript(Script):
    """Takes all its jobs' arguments as one flat list, which spares Lua a table for each."""

    def __init__(self, store: Store, signature: str) -> None:
        super().__init__(__name__, "append", each_job=False)
        self._subscriptions = store.subscriptions
        self._replicas = store.replicas
        self._signature = signature
        self._held = [store.keys.shared(partition, "held") for partition in range(PARTITIONS)]
        self._suffix = store.keys.channel_suffix
        self._all_nodes = "" if store.url.kind == "cluster" else all_nodes_channel(store.keys)

    def arguments(self, jobs: Sequence[Job]) -> tuple[list[str], Sequence[str | bytes]]:
        partitions, touched, arguments = zip(*jobs, strict=True)
        held = [self._held[partition] for partition in set(partitions)]
        streams = [keys[0] for keys in touched]
        others = {key for keys in touched if len(keys) > 1 for key in keys[1:]}
        return [*streams, *held, *others], (
            pack([*chain.from_iterable(arguments)]),
            # A script's notification would leave before the replicas have answered; `notify` follows instead.
            "" if self._replicas.awaited else self._signature,
            self._all_nodes,
            str(int(self._all_nodes in self._subscriptions)),
            self._suffix,
            str(len(held)),
        )
