"""Checkpoints, which let a long stream open without being read whole. A cache, never the truth.

The append that crosses a multiple of `SPAN` also stores the state after it, and the receipts of the commands so far.
Both live in one hash, so they exist or are lost together; without it, the stream is read from the start.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, Protocol

from msgspec.json import encode

from threerows_services.eventstore.decider import Checkpoint, State, StreamState
from threerows_services.eventstore.entry import Entry
from threerows_services.eventstore.head import Head, Receipt, StreamKeys
from threerows_services.redis.connections import Call

SPAN = 256
_FIELDS_A_CALL = 1000
"""Lua can unpack only so many values at once."""


class CheckpointGone(Exception):
    """The checkpoint that a cached stream relies on was thrown away."""


class HashReader(Protocol):
    """The part of Redis that reading a checkpoint needs."""

    async def read(self, partition: int, *calls: Call) -> list[Any]: ...


def crossed(entry: Entry) -> int:
    """The number of the checkpoint that goes with an entry, or 0 if none does."""
    return entry.seq // SPAN if entry.seq % SPAN < len(entry.events) else 0


def text_of(state: StreamState, mark: str, secret: str = "") -> bytes:
    return encode(Checkpoint(mark, state, secret))


def saving(keys: StreamKeys, state: StreamState, mark: str, secret: str, receipts: Mapping[str, Receipt]) -> list[Call]:
    """The writes that store a checkpoint. The state comes last: where it is, the receipts are too."""
    fields = [text for name, (seq, digest) in receipts.items() for text in (name, f"{seq} {digest}")]
    fields += (str(state.seq // SPAN), text_of(state, mark, secret).decode())
    starts = range(0, len(fields), _FIELDS_A_CALL)
    return [("HSET", keys.checkpoints, *fields[start : start + _FIELDS_A_CALL]) for start in starts]


async def nearest(redis: HashReader, head: Head[State], seq: int) -> Checkpoint[State] | None:
    """The last checkpoint at or before `seq`."""
    if number := seq // SPAN:
        (saved,) = await redis.read(head.keys.partition, ("HMGET", head.keys.checkpoints, number, number - 1))
        return first_usable(head, saved, seq)
    return None


def first_usable(head: Head[State], saved: Iterable[bytes | None], seq: int) -> Checkpoint[State] | None:
    for text in filter(None, saved):
        with suppress(ValueError):  # the log can still be read without it
            found = head.codec.checkpoint.decode(text)
            if found.state.seq <= seq:
                return Checkpoint(found.mark, head.codec.scrub(found.state), found.secret)
    return None


async def older_receipt(redis: HashReader, keys: StreamKeys, number: int, name: str) -> Receipt | None:
    """A receipt from before checkpoint `number`. Raises `CheckpointGone`."""
    exists, text = await redis.read(
        keys.partition, ("HEXISTS", keys.checkpoints, number), ("HGET", keys.checkpoints, name)
    )
    if not exists:
        raise CheckpointGone
    if text is None:
        return None
    seq, digest = text.split()
    return int(seq), int(digest)
