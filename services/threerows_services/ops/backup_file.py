"""The backup file: gzipped JSON lines that name no key and no partition. The format is in docs/storage.md."""

import gzip
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from tempfile import mkstemp
from typing import Annotated, Any, Literal

from msgspec import DecodeError, Meta, Struct
from msgspec.json import Decoder, encode

from threerows_services.errors import SetupError
from threerows_services.eventstore.entry import StoredEntry
from threerows_services.eventstore.head import StreamKeys

Id = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{1,40}\Z")]
SharedHash = Literal["reports", "moderation-log", "signup-codes", "titles", "push-key"]

FORMAT = 3
_MAX_LINE_BYTES = 16 * 1024 * 1024


class Header(Struct, tag="threerows_backup"):
    format: int
    made: int


class Entries(Struct, tag="entries"):
    """The next entries of a table's stream, as they are stored: each an id, and its fields and values in turn."""

    table: Id
    entries: Annotated[list[tuple[str, list[str]]], Meta(min_length=1)]

    @property
    def kind(self) -> str:
        return "table"

    @property
    def id(self) -> str:
        return self.table


class StreamEntries(Struct, tag="stream"):
    """The same for a stream of any other kind."""

    kind: Id
    id: Id
    entries: Annotated[list[tuple[str, list[str]]], Meta(min_length=1)]


class Damage(Struct, tag="damaged"):
    """Follows whatever could be read of a damaged log."""

    kind: Id
    id: Id
    cause: str


class JournalOrder(Struct, tag="journal"):
    """The journal's next streams, each a kind and an id."""

    streams: list[tuple[Id, Id]]


class PlayerFields(Struct, tag="player"):
    player: Id
    fields: dict[str, str]


class SharedFields(Struct, tag="hash"):
    """The next fields of one of the hashes that belong to the whole store."""

    name: SharedHash
    fields: Annotated[dict[str, str], Meta(min_length=1)]


class Trailer(Struct, tag="end"):
    sha256: str
    """Of all the lines before this one."""


Record = Entries | StreamEntries | Damage | JournalOrder | PlayerFields | SharedFields

_HEADER = Decoder(Header)
_LINE: "Decoder[Any]" = Decoder(Record | Trailer)


def entries_record(keys: StreamKeys, stored: list[StoredEntry]) -> Entries | StreamEntries:
    # Only a damaged entry holds bytes that are not text.
    entries = [(id.decode(), [field.decode(errors="replace") for field in fields]) for id, fields in stored]
    return Entries(keys.id, entries) if keys.kind == "table" else StreamEntries(keys.kind, keys.id, entries)


def stored_entries(record: Record | Trailer) -> list[StoredEntry]:
    entries = record.entries if isinstance(record, Entries | StreamEntries) else []
    return [(id.encode(), [field.encode() for field in fields]) for id, fields in entries]


@contextmanager
def writing(path: Path, made: int) -> Iterator[Callable[[Record], None]]:
    """Only its owner can read the file, and it takes its name only once it is whole and on disk."""
    if path.exists() and not path.is_file():
        raise SetupError(f"Cannot write {path}: it is not a plain file.")
    digest, draft = sha256(), None
    try:
        descriptor, draft = mkstemp(dir=path.parent, prefix=f".{path.name}.")
        with open(descriptor, "wb") as file:
            with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file) as lines:

                def write(record: Record | Header | Trailer) -> None:
                    line = encode(record) + b"\n"
                    digest.update(line)
                    lines.write(line)

                write(Header(FORMAT, made))
                yield write
                write(Trailer(digest.hexdigest()))
            file.flush()
            os.fsync(descriptor)
        os.replace(draft, path)
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if draft:
            Path(draft).unlink(missing_ok=True)


def reading(path: Path, advanced: Callable[[int, int], None]) -> Iterator[Record | Trailer]:
    """The records, then the trailer. `advanced` is told the bytes read and the size. Raises if the file is damaged."""
    digest, number = sha256(), 1
    try:
        with path.open("rb") as file, gzip.GzipFile(fileobj=file) as lines:
            size = path.stat().st_size
            first = lines.readline(_MAX_LINE_BYTES)
            _require_header(path, first)
            digest.update(first)
            while line := lines.readline(_MAX_LINE_BYTES):
                number += 1
                record = _LINE.decode(line)
                advanced(file.tell(), size)
                if isinstance(record, Trailer):
                    if record.sha256 != digest.hexdigest() or lines.read(1):
                        raise damaged(path, "its checksum is wrong")
                    yield record
                    return
                digest.update(line)
                yield record
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise damaged(path, f"it cannot be decompressed ({error})") from None
    except (DecodeError, UnicodeError, RecursionError):
        raise damaged(path, f"line {number} is not a record") from None
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from None
    raise damaged(path, "it stops before its end")


def damaged(path: Path, cause: str) -> SetupError:
    return SetupError(f"{path} is damaged or is not a backup: {cause}. Nothing was restored.")


def _require_header(path: Path, line: bytes) -> None:
    try:
        header = _HEADER.decode(line)
    except DecodeError:
        raise damaged(path, "it has no header") from None
    if not 1 <= header.format <= FORMAT:
        raise SetupError(
            f"{path} is in format {header.format}, and this release reads up to {FORMAT}. Upgrade threerows."
        )
