"""Checkpoints, which let a long table open without reading its whole stream. A cache, never the truth.

The append that crosses a multiple of `SPAN` also stores the state after it, and the receipts of the commands so far.
Both live in one hash, so they exist or are lost together; without it, the stream is read from the start.
"""

from collections.abc import Mapping
from functools import cache
from itertools import islice
from typing import Any

from msgspec.json import Decoder, encode

from threerows_domain.table.codec import filled, table_type
from threerows_domain.table.state import Table
from threerows_services.eventstore.entry import Entry
from threerows_services.eventstore.log import Place
from threerows_services.store.batched import BatchedCalls
from threerows_services.store.connections import Call

SPAN = 256

Receipt = tuple[int, int]
"""The `seq` that a command reached, and its fingerprint."""


class CheckpointGone(Exception):
    """The checkpoint that a cached table relies on was thrown away."""


def receipt_name(player: str, command: str) -> str:
    return f"{player}:{command}"


def crossed(entry: Entry) -> int:
    """The number of the checkpoint that goes with an entry, or 0 if none does."""
    number = entry.seq // SPAN
    return number if number * SPAN > entry.seq - len(entry.events) else 0


def saving(place: Place, table: Table, mark: str, receipts: Mapping[str, Receipt]) -> list[Call]:
    """The writes that store a checkpoint. The state comes last: where it is, the receipts are too."""
    calls: list[Call] = []
    fields = (text for name, (seq, digest) in receipts.items() for text in (name, f"{seq} {digest}"))
    while chunk := list(islice(fields, 1000)):  # Lua can unpack only so many values at once
        calls.append(("HSET", place.checkpoints, *chunk))
    return [*calls, ("HSET", place.checkpoints, str(table.seq // SPAN), encode((mark, table)).decode())]


async def nearest(redis: BatchedCalls, place: Place, game: str, seq: int) -> tuple[str, Table] | None:
    """The mark and state of the last checkpoint at or before `seq`."""
    number = seq // SPAN
    if number:
        (saved,) = await redis.read(place.partition, ("HMGET", place.checkpoints, number, number - 1))
        for text in filter(None, saved):
            mark, table = _decoder(game).decode(text)
            if table.seq <= seq:
                return mark, table
    return None


async def older_receipt(redis: BatchedCalls, place: Place, number: int, name: str) -> Receipt | None:
    """A receipt from before checkpoint `number`."""
    exists, text = await redis.read(
        place.partition, ("HEXISTS", place.checkpoints, number), ("HGET", place.checkpoints, name)
    )
    if not exists:
        raise CheckpointGone
    if text is None:
        return None
    seq, digest = text.split()
    return int(seq), int(digest)


@cache
def _decoder(game: str) -> "Decoder[Any]":
    return Decoder(filled(tuple, str, table_type(game)))
