"""Turning a caller's command into what goes on the wire."""

from collections.abc import Mapping
from secrets import token_urlsafe
from typing import Any

from msgspec import json, to_builtins

from threerows_client._errors import ThreeRowsError, not_text
from threerows_client._reading import UnknownMove
from threerows_domain.games import MOVES
from threerows_domain.messages import Command
from threerows_protocol.commands import MAX_MESSAGE_BYTES

AnyCommand = Command | Mapping[str, Any]

_MOVE_TYPES = frozenset(move.__struct_config__.tag for move in MOVES)
_MAX_ID_LENGTH = 64
_ROOM_FOR_HAND_AND_TABLE = 100


def fresh_id() -> str:
    """Twelve characters: ids are stored with the log, and need to differ only within one player's table."""
    return token_urlsafe(9)


def fresh_entropy() -> str:
    return token_urlsafe(16)


def with_id(command: AnyCommand) -> dict[str, Any]:
    """The command as JSON, with an `id`."""
    if isinstance(command, UnknownMove):
        wire = {**command.fields, "id": command.id}
    else:
        wire = to_builtins(command) if isinstance(command, Command) else dict(command)
    wire["id"] = wire.get("id") or fresh_id()
    # The server could not say which command it had refused.
    if not isinstance(wire["id"], str) or len(wire["id"]) > _MAX_ID_LENGTH:
        raise ThreeRowsError("bad_request", f"A command's `id` is text of 1 to {_MAX_ID_LENGTH} characters.")
    return wire


def to_wire(command: AnyCommand) -> dict[str, Any]:
    """A table's command as JSON, with an `id`, and with `entropy` if it is a join."""
    wire = with_id(command)
    if wire.get("type") == "join" and wire.get("entropy") is None:
        wire["entropy"] = fresh_entropy()
    try:
        size = len(json.encode(wire))
    except UnicodeError:
        raise not_text() from None
    # The server would close a socket on it, and each new socket would send it again.
    if size > MAX_MESSAGE_BYTES - _ROOM_FOR_HAND_AND_TABLE:
        raise ThreeRowsError("too_large", f"A command can hold at most {MAX_MESSAGE_BYTES // 1024} KiB.")
    return wire


def lacks_hand(wire: Mapping[str, Any]) -> bool:
    return wire.get("type") in _MOVE_TYPES and wire.get("hand") is None


def name_hand(wire: dict[str, Any], hand: int) -> None:
    # A move made before the deal is meant for the first hand.
    wire["hand"] = hand or 1
