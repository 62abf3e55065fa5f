"""One append: the events that a command caused, as they are stored. The format is in docs/storage.md."""

import random
from collections.abc import Sequence
from functools import cache
from typing import Any
from zlib import crc32

from msgspec import UNSET, Struct
from msgspec.json import Decoder, Encoder, decode
from msgspec.structs import fields as fields_of
from msgspec.structs import force_setattr, replace

from threerows_domain.messages import Event, Moved
from threerows_domain.table.codec import event_types, filled, union
from threerows_domain.table.events import TableCreated

_encode = Encoder().encode


class Entry(Struct, frozen=True, gc=False):
    seq: int
    """That of its last event."""
    mark: str
    """Random, so that two histories of one table differ even where their `seq`s agree."""
    events: Sequence[Event]
    by: str
    """The player who sent the command. Empty for a move, whose event names the seat, and for the server."""
    command: str
    """The id that the player gave the command, if any."""
    fingerprint: int
    secret: str = ""
    """The table's last seed, in its first entry only."""

    @property
    def id(self) -> str:
        return entry_id(self.seq, self.mark)

    @property
    def after(self) -> int:
        """The `seq` that it follows."""
        return self.seq - len(self.events)


def entry_id(seq: int, mark: str) -> str:
    return f"{seq}-{mark}"


def new_mark() -> str:
    return str(random.getrandbits(47))


def fingerprint(request: Struct) -> int:
    """Tells a request that is sent again from another under the same id. Fields left at their defaults do not count."""
    return crc32(_encode(request))


def settings_fingerprint(settings: TableCreated) -> int:
    """The same for a request to create a table, whether it spells the defaults out or not."""
    return crc32(_encode([_chosen(settings.options), _chosen(replace(settings, options=None))]))


def _chosen(struct: Struct) -> dict[str, object]:
    named = ((field, getattr(struct, field.name)) for field in fields_of(struct))
    return {field.name: value for field, value in named if value != field.default}


def write_fields(entry: Entry) -> list[str]:
    # Every event of an entry has the entry's time, and a `seq` that follows from its id: neither is stored twice.
    bare = [
        replace(event, seq=UNSET, at=UNSET, auto=UNSET)
        if isinstance(event, Moved) and not event.auto
        else replace(event, seq=UNSET, at=UNSET)
        for event in entry.events
    ]
    fields = ["at", str(entry.events[0].at), "by", entry.by, "id", entry.command, "sum", str(entry.fingerprint)]
    fields += ("events", _encode(bare).decode())
    if entry.secret:
        fields += ("secret", entry.secret)
    return fields


def read_entry(id: str, fields: Sequence[str], game: str | None) -> Entry:
    """`game` may be left out for a table's first entry, which names it."""
    named = dict(zip(fields[::2], fields[1::2], strict=True))
    events = _decoder(game or decode(named["events"])[0]["game"]).decode(named["events"])
    last, _, mark = id.partition("-")
    at = int(named["at"])
    for seq, event in enumerate(events, start=int(last) - len(events) + 1):
        force_setattr(event, "seq", seq)
        force_setattr(event, "at", at)
    return Entry(int(last), mark, events, named["by"], named["id"], int(named["sum"]), named.get("secret", ""))


@cache
def _decoder(game: str) -> "Decoder[Any]":
    return Decoder(filled(list, union(event_types(game))))
