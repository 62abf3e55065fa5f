"""A stream's state at the end of its log, and where that log is."""

from typing import Generic, NamedTuple

from threerows_services.eventstore.aggregate import Aggregate, Checkpoint, Codec, State
from threerows_services.eventstore.entry import Entry
from threerows_services.eventstore.errors import UNREADABLE, DamagedLog
from threerows_services.eventstore.receipts import Receipts, digest_of
from threerows_services.redis.keys import Keys, partition_of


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

    __slots__ = ("aggregate", "codec", "id", "keys", "mark", "receipts", "secret", "state")

    def __init__(self, aggregate: Aggregate[State], keys: StreamKeys, codec: Codec, first: Entry) -> None:
        self.aggregate = aggregate
        self.keys = keys
        self.codec = codec
        self.secret = first.secret
        self.receipts = Receipts()
        opening, *rest = first.events
        state = aggregate.decider.evolve(None, opening)
        for event in rest:
            state = aggregate.decider.evolve(state, event)
        self.move_to(state, first.mark)

    def move_to(self, state: State, mark: str) -> None:
        self.state = state
        self.mark = mark
        self.id = f"{state.seq}-{mark}"
        """That of the last entry."""

    def apply(self, entry: Entry) -> None:
        """Fold the next entry in. Raises `DamagedLog`, and then changes nothing."""
        state, aggregate = self.state, self.aggregate
        try:
            for event in entry.events:
                state = aggregate.decider.evolve(state, event)
            if entry.command:
                player = aggregate.encoding.implied_sender(state, entry.events[0]) or entry.by
                self.receipts.add(digest_of(player, entry.command), entry.seq)
        except UNREADABLE:
            raise DamagedLog(self.keys, f"entry {entry.id} cannot follow those before it") from None
        self.secret = entry.secret or self.secret
        self.move_to(state, entry.mark)

    def jump_to(self, saved: Checkpoint[State]) -> None:
        """Skip to a checkpoint, without seeing the receipts before it."""
        self.secret, self.receipts = saved.secret or self.secret, Receipts(skipped=saved.state.seq)
        self.move_to(saved.state, saved.mark)

    def sender(self, entry: Entry) -> str:
        """The player behind one of the log's entries."""
        return self.aggregate.encoding.implied_sender(self.state, entry.events[0]) or entry.by
