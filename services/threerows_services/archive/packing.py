"""A stream as the archive holds it: its entries unchanged, in compressed chunks. The format is in docs/storage.md."""

import zlib
from collections.abc import Sequence

from msgspec import DecodeError, Struct, field
from msgspec.msgpack import Decoder, encode

from threerows_services.eventstore.entry import StoredEntry

CHUNK_ENTRIES = 64

_CHUNK = Decoder(list[StoredEntry])


class BadChunk(Exception):
    """Stored bytes that fail their checksum, or do not decode."""


class Conflict(Exception):
    """Another process wrote one of these streams first. Nothing was written."""


class Packed(Struct):
    """One whole stream, ready to be written to the archive."""

    kind: str
    id: str
    head: str = ""
    """The id of its last entry."""
    chunks: dict[int, bytes] = field(default_factory=dict)
    """By the `seq` of each one's last event."""
    checkpoints: dict[int, bytes] = field(default_factory=dict)
    listings: list[tuple[str, int]] = field(default_factory=list)
    """The lists that it is in, and its time in each."""


def pack(entries: Sequence[StoredEntry]) -> bytes:
    return zlib.compress(encode(entries))


def pack_checkpoint(checkpoint: bytes) -> bytes:
    return zlib.compress(checkpoint)


def unpack(chunks: Sequence[bytes]) -> list[StoredEntry]:
    try:
        return [entry for chunk in chunks for entry in _CHUNK.decode(zlib.decompress(chunk))]
    except (zlib.error, DecodeError) as error:
        raise BadChunk(str(error)) from None


def unpack_checkpoint(packed: bytes) -> bytes | None:
    """`None` if it is spoilt: a checkpoint is only a cache."""
    try:
        return zlib.decompress(packed)
    except zlib.error:
        return None


def seq_of(entry_id: bytes) -> int:
    return int(entry_id.partition(b"-")[0] or 0)
