"""Checkpoints, which let a long stream open without being read whole. A cache, never the truth.

The append that crosses a multiple of `SPAN` also stores the state after it, and the receipts since the last one.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Protocol

from msgspec.json import decode, encode

from threerows_services.eventstore.aggregate import Checkpoint, State, StreamState
from threerows_services.eventstore.entry import Entry
from threerows_services.eventstore.head import Head, StreamKeys
from threerows_services.eventstore.receipts import Receipts
from threerows_services.redis.connections import Call

SPAN = 256


class HashReader(Protocol):
    """The part of Redis that reading a checkpoint needs."""

    async def read(self, partition: int, *calls: Call) -> list[Any]: ...


def crossed(entry: Entry) -> int:
    """The number of the checkpoint that goes with an entry, or 0 if none does."""
    return entry.seq // SPAN if entry.seq % SPAN < len(entry.events) else 0


def text_of(state: StreamState, mark: str, secret: str = "") -> bytes:
    return encode(Checkpoint(mark, state, secret))


def saving(keys: StreamKeys, state: StreamState, mark: str, secret: str, receipts: Receipts, *own: int) -> list[Call]:
    """The writes that store a checkpoint. `own` is its entry's receipt, if that is not yet among the others."""
    number = state.seq // SPAN
    recent = encode([*receipts.since((number - 1) * SPAN), *own]).decode()
    return [("HSET", keys.checkpoints, str(number), text_of(state, mark, secret).decode(), f"r{number}", recent)]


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


async def receipts_until(redis: HashReader, keys: StreamKeys, seq: int) -> list[int] | None:
    """The receipts of all the checkpoints up to the one at `seq`; `None` if any lacks them."""
    fields = [f"r{number + 1}" for number in range(seq // SPAN)]
    # Lua can unpack only so many values at once.
    calls = [("HMGET", keys.checkpoints, *fields[start : start + 1000]) for start in range(0, len(fields), 1000)]
    saved = [text for reply in await redis.read(keys.partition, *calls) for text in reply]
    return [receipt for text in saved for receipt in decode(text)] if all(saved) else None
