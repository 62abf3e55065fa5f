"""A stream's state at the end of its log, and where that log is."""

from typing import Generic, NamedTuple
from zlib import crc32

from threerows_services.eventstore.decider import Checkpoint, Codec, Decider, State
from threerows_services.eventstore.entry import Entry
from threerows_services.eventstore.errors import UNREADABLE, DamagedLog
from threerows_services.redis.keys import Keys, partition_of

Receipt = tuple[int, int]
"""The `seq` that a command reached, and its fingerprint."""

_FILTER_BITS = 2**16


def receipt_name(player: str, command: str) -> str:
    return f"{player}:{command}"


class StreamKeys(NamedTuple):
    """A stream's name, and its keys in Redis."""

    kind: str
    id: str
    partition: int
    stream: str
    checkpoints: str
    channel: str
    archived: str
    """The partition's hash of the streams that have moved to the archive."""

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.id}"


def stream_keys(keys: Keys, kind: str, id: str) -> StreamKeys:
    # The number is the version of the checkpoints' layout. They are only a cache, so a new one needs no migration.
    partition, stream, checkpoints = partition_of(id), keys.of(kind, id), keys.of("checkpoints1", id)
    return StreamKeys(
        kind, id, partition, stream, checkpoints, keys.channel_of(stream), keys.shared(partition, "archived")
    )


class Head(Generic[State]):
    """The state after the last entry that has been read, with what the log holds beside the events."""

    __slots__ = ("_older", "checkpoint", "codec", "decider", "id", "keys", "mark", "receipts", "secret", "state")

    def __init__(self, decider: Decider[State], keys: StreamKeys, codec: Codec, first: Entry) -> None:
        self.decider = decider
        self.keys = keys
        self.codec = codec
        self.secret = first.secret
        self.receipts: dict[str, Receipt] = {}
        self.checkpoint = 0
        """`receipts` are those since this checkpoint, which holds the older ones; at 0, they are all here."""
        self._older: bytearray | None = None
        """A Bloom filter of the older receipts' names, if this head has seen them all."""
        opening, *rest = first.events
        state = decider.evolve(None, opening)
        for event in rest:
            state = decider.evolve(state, event)
        self.move_to(state, first.mark)

    def move_to(self, state: State, mark: str) -> None:
        self.state = state
        self.mark = mark
        self.id = f"{state.seq}-{mark}"
        """That of the last entry."""

    def apply(self, entry: Entry) -> None:
        """Fold the next entry in. Raises `DamagedLog`, and then changes nothing."""
        state, decider = self.state, self.decider
        try:
            for event in entry.events:
                state = decider.evolve(state, event)
            if entry.command:
                player = decider.implied_sender(state, entry.events[0]) or entry.by
                self.receipts[receipt_name(player, entry.command)] = (entry.seq, entry.fingerprint)
        except UNREADABLE:
            raise DamagedLog(self.keys, f"entry {entry.id} cannot follow those before it") from None
        self.secret = entry.secret or self.secret
        self.move_to(state, entry.mark)

    def rely_on(self, checkpoint: int) -> None:
        """Forget the receipts that this checkpoint holds."""
        if self._older is not None or not self.checkpoint:
            older = self._older = self._older or bytearray(_FILTER_BITS // 8)
            for name in self.receipts:
                bit = crc32(name.encode()) % _FILTER_BITS
                older[bit >> 3] |= 1 << (bit & 7)
        self.checkpoint, self.receipts = checkpoint, {}

    def jump_to(self, saved: Checkpoint[State], checkpoint: int) -> None:
        """Skip to a checkpoint, without seeing the receipts before it."""
        self.secret = saved.secret or self.secret
        self.move_to(saved.state, saved.mark)
        self.checkpoint, self.receipts, self._older = checkpoint, {}, None

    def may_have_older(self, name: str) -> bool:
        """False if the checkpoint surely holds no such receipt, which spares Redis the look."""
        if self._older is None:
            return self.checkpoint > 0
        bit = crc32(name.encode()) % _FILTER_BITS
        return bool(self._older[bit >> 3] & 1 << (bit & 7))
