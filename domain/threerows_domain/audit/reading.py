"""From JSON objects that anyone may have written to typed events."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from msgspec import Struct, ValidationError, convert, inspect, to_builtins
from msgspec.json import encode

from threerows_domain.games import GAMES, rules_for
from threerows_domain.messages import Event
from threerows_domain.refusal import Refusal, quoted
from threerows_domain.table.codec import event_types
from threerows_domain.table.events import FORMAT, TableCreated

_UPGRADE = "If a newer server wrote this log, upgrade threerows."


class Fault(Struct, frozen=True):
    """What is wrong at a place in a log. With `unknown`, the event may only be newer than this program."""

    seq: int
    cause: str
    unknown: bool = False

    def __str__(self) -> str:
        return f"seq {self.seq}: {self.cause}"


def read_events(log: Iterable[object]) -> list[Event | Fault]:
    """Each entry as an event, or as the reason why it is none. Fields that this version does not know are ignored.

    Nothing can be read without the first event, so a fault there is the whole answer.
    """
    entries = [to_builtins(entry) if isinstance(entry, Event) else entry for entry in log]
    if not entries:
        return [Fault(1, "The log has no events.")]
    first = entries[0]
    if not isinstance(first, dict) or first.get("type") != "table_created":
        return [Fault(1, "A log starts with table_created, and this one does not.")]
    written, game = first.get("format"), first.get("game")
    if type(written) is int and written > FORMAT:
        return [Fault(1, f"The log's format is newer than {FORMAT}, which this version reads. {_UPGRADE}", True)]
    if written != FORMAT:
        return [Fault(1, f"format should be {FORMAT}.")]
    if not isinstance(game, str) or game not in GAMES:
        return [Fault(1, f"This version knows no game {quoted(str(game))}. {_UPGRADE}", True)]
    events = [_read(entry, seq, _kinds(game)) for seq, entry in enumerate(entries, start=1)]
    if not isinstance(created := events[0], TableCreated):
        return events[:1]
    try:
        rules_for(game, created.rules_version)
    except Refusal as refusal:
        newer = created.rules_version > GAMES[game].version
        return [Fault(1, f"{refusal} {_UPGRADE}" if newer else "rules_version names no rules of this game.", newer)]
    return events


def is_digest(text: str) -> bool:
    return re.fullmatch("[0-9a-f]{64}", text) is not None


@cache
def _kinds(game: str) -> dict[str, tuple[Any, Any]]:
    """Each event's type and its description, by tag."""
    shapes: tuple[Any, ...] = inspect.multi_type_info(event_types(game))
    return {shape.tag: (kind, shape) for kind, shape in zip(event_types(game), shapes, strict=True)}


def _read(entry: object, seq: int, kinds: Mapping[str, tuple[Any, Any]]) -> Event | Fault:
    if not isinstance(entry, dict) or not isinstance(tag := entry.get("type"), str):
        return Fault(seq, "An event is a JSON object with a type, and this is not.")
    if type(claimed := entry.get("seq")) is not int or type(entry.get("at")) is not int:
        return Fault(seq, "An event's seq and at are whole numbers, and here one is not.")
    if claimed != seq:
        found = claimed if abs(claimed) < 2**63 else "far out of range"
        return Fault(seq, f"The event in this place is numbered {found}: one is missing, repeated or out of order.")
    if tag not in kinds:
        return Fault(seq, f"This version knows no event {quoted(tag)} in this game. {_UPGRADE}", True)
    kind, shape = kinds[tag]
    try:
        event: Event = convert(_known(entry, shape), kind)
        encode(event)  # half of a surrogate pair is a `str`, but no text that can be hashed or printed
    except (ValidationError, ValueError) as error:
        cause = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in str(error)[:200])
        return Fault(seq, f"This {tag} is malformed: {cause}.")
    return event


def _known(value: object, shape: inspect.Type) -> object:
    """`value` without the fields that `shape` lacks. Structs that also serve as requests would refuse them."""
    match shape, value:
        case inspect.StructType(fields=fields), dict() as given:
            return {field.name: _known(given[field.name], field.type) for field in fields if field.name in given}
        case inspect.VarTupleType(item_type=item_shape), list() | tuple() as items:
            return [_known(item, item_shape) for item in items]
        case inspect.UnionType(types=(inner, inspect.NoneType())), _:
            return _known(value, inner)
    return value
