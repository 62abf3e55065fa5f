"""What is said of a saved log that was sent to be checked."""

from msgspec import Struct
from msgspec.json import encode

from threerows_domain.audit import audit
from threerows_domain.messages import Event
from threerows_domain.table.state import fold
from threerows_domain.table.view import View, view
from threerows_protocol.log_files import read_log

MAX_LOG_BYTES = 16 * 2**20


class LogFault(Struct, frozen=True):
    """The first thing wrong in a log. With `unknown`, the event may only be newer than this server."""

    seq: int
    line: int
    cause: str
    unknown: bool


class Verification(Struct, frozen=True):
    """`events` are those before the `fault`, or all, with what their ended hands hid filled in. `view` follows them.

    With `hand_open` the log stops inside a hand, whose shuffle and hidden moves are not checked.
    """

    fault: LogFault | None
    hands_proved: int
    hand_open: bool
    events: tuple[Event, ...]
    view: View | None
    replaced_from: int | None = None
    """The first hand of a replaced deck. From it on, the server chose its seed after it had the players' entropy."""


def encoded_verification(saved: bytes) -> bytes:
    """A `Verification` as JSON, which is cheap to pass between processes. Raises `UnreadableLog` if this is no log."""
    log = read_log(saved)
    found = audit(log.entries)
    fault = None
    if found.fault:
        fault = LogFault(found.fault.seq, log.lines[found.fault.seq - 1], found.fault.cause, found.fault.unknown)
    last = view(fold(None, found.events), None, past=True) if found.events else None
    return encode(Verification(fault, found.hands_proved, found.hand_open, found.events, last, found.replaced_from))
