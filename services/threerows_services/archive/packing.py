"""A stream as the archive holds it: its entries unchanged, in compressed chunks. The format is in docs/storage.md."""

import zlib
from collections.abc import Sequence

from msgspec import DecodeError, Struct, field
from msgspec.msgpack import Decoder, encode

from threerows_services.archive.vocabulary import VOCABULARY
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
    return compress(encode(entries))


def unpack(chunks: Sequence[bytes]) -> list[StoredEntry]:
    try:
        return [entry for chunk in chunks for entry in _CHUNK.decode(_decompress(chunk))]
    except (zlib.error, DecodeError) as error:
        raise BadChunk(str(error)) from None


def unpack_checkpoint(packed: bytes) -> bytes | None:
    """`None` if it is spoilt: a checkpoint is only a cache."""
    try:
        return _decompress(packed)
    except zlib.error:
        return None


def compress(plain: bytes) -> bytes:
    compressor = zlib.compressobj(zdict=VOCABULARY)
    return compressor.compress(plain) + compressor.flush()


def _decompress(packed: bytes) -> bytes:
    decompressor = zlib.decompressobj(zdict=VOCABULARY)
    plain = decompressor.decompress(packed)
    if not decompressor.eof:  # so its checksum has not been checked
        raise zlib.error("it stops before its end")
    return plain


def seq_of(entry_id: bytes) -> int:
    return int(entry_id.partition(b"-")[0] or 0)
