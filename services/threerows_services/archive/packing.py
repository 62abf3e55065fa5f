"""A stream as the archive holds it: its entries unchanged, in compressed chunks. The format is in docs/storage.md."""

import zlib
from collections.abc import Sequence

from msgspec import DecodeError
from msgspec.msgpack import Decoder, encode

from threerows_services.archive.vocabulary import VOCABULARY

CHUNK_ENTRIES = 64

Entries = Sequence[tuple[bytes, Sequence[bytes]]]

_CHUNK = Decoder(Entries)


class BadChunk(Exception):
    """Stored bytes that fail their checksum, or do not decode."""


def pack(entries: Entries) -> bytes:
    return compress(encode(entries))


def unpack(chunks: Sequence[bytes]) -> Entries:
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
