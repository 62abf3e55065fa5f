"""One append: the events that a command caused, as they are stored. The format is in docs/storage.md."""

from collections.abc import Sequence
from random import getrandbits
from zlib import crc32

from msgspec import Struct
from msgspec.json import Encoder
from msgspec.structs import force_setattr

from threerows_domain.messages import Event
from threerows_services.eventstore.aggregate import Codec

StoredEntry = tuple[bytes, Sequence[bytes]]
"""An entry as Redis gives it: its id, then field, value, field, value."""

_encode = Encoder().encode


class Entry(Struct, frozen=True, gc=False):
    """An entry with its events decoded."""

    seq: int
    """That of its last event."""
    mark: str
    """Random, so that two histories of one stream differ even where their `seq`s agree."""
    events: Sequence[Event]
    by: str
    """The player who sent the command. Empty if the first event implies who did, and for the server."""
    command: str
    """The id that the player gave the command, if any."""
    fingerprint: int
    secret: str = ""
    """In a stream's first entry, and in one whose command replaced it. A table's is its last seed."""

    @property
    def id(self) -> str:
        return f"{self.seq}-{self.mark}"

    @property
    def after(self) -> int:
        """The `seq` that it follows."""
        return self.seq - len(self.events)


def seq_of(entry_id: bytes) -> int:
    return int(entry_id.partition(b"-")[0] or 0)


def new_mark() -> str:
    return str(getrandbits(47))


def fingerprint(request: object) -> int:
    """Tells a request that is sent again from another under the same id. Fields left at their defaults do not count."""
    return crc32(_encode(request))


def events_text(stored: StoredEntry) -> bytes:
    return stored[1][9]


def read_entry(stored: StoredEntry, codec: Codec) -> Entry:
    id, (_, at, _, by, _, command, _, checksum, _, text, *rest) = stored
    last, mark = id.decode().split("-")
    seq, secret = int(last), rest[1].decode() if rest else ""
    events = read_events(text, seq, int(at), codec)
    return Entry(seq, mark, events, by.decode(), command.decode(), int(checksum), secret)


def read_events(text: bytes, last: int, at: int, codec: Codec) -> list[Event]:
    """An entry's events, each with the `seq` and `at` that storing left out."""
    events: list[Event] = codec.events.decode(text)
    if b'"name"' in text or b'"title"' in text:
        events = list(map(codec.scrub, events))
    seq = last - len(events)
    for event in events:
        seq += 1
        force_setattr(event, "seq", seq)
        force_setattr(event, "at", at)
    return events
