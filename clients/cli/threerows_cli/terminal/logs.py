"""Reading a log as people really save it."""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple

from threerows_cli.terminal.links import Link, table_link
from threerows_cli.terminal.text import Failure
from threerows_domain.audit import Fault
from threerows_domain.refusal import quoted

_LARGEST = 128 * 2**20  # the longest match, pretty-printed in UTF-16, is about 30 MiB
_BLANK = re.compile(r"[\s\ufeff]*")  # files joined end to end keep a byte-order mark each
_FRAMES_WITHOUT_EVENTS = ("ack", "error", "pong", "presence")


class Log(NamedTuple):
    """Events as JSON objects, and the line on which each starts."""

    entries: list[dict[str, Any]]
    lines: list[int]

    def explain(self, fault: Fault) -> str:
        return f"seq {fault.seq} (line {self.lines[fault.seq - 1]}): {fault.cause}"


def link_in(source: str) -> Link | None:
    is_link = "://" in source or (re.match(r"[\w.-]+:\d+/", source) and not Path(source).exists())
    return table_link(source) if is_link else None


def load(source: str) -> Log:
    """From a file, a table's link, or `-` for standard input."""
    if link := link_in(source):
        from threerows_cli.terminal.online import download_log

        return parse(download_log(link))
    try:
        with nullcontext(sys.stdin.buffer) if source == "-" else Path(source).open("rb") as file:
            saved = file.read(_LARGEST + 1)
    except OSError as error:
        raise Failure(f"Cannot read {source}: {error.strerror}. Give a log file or a table's link.") from None
    if len(saved) > _LARGEST:
        raise Failure(f"{source} is over {_LARGEST >> 20} MiB, which is more than any table's log.")
    return parse(saved)


def parse(saved: bytes) -> Log:
    """JSON objects one after another or in an array, laid out in any way: events, or frames and pages of them."""
    log = Log([], [])
    for line, value in _Scanner(_text(saved)).values():
        match value:
            case {"events": list(events)} if "at" not in value:
                if value.get("resync") is True:
                    log = Log([], [])
            case {"type": kind} if kind in _FRAMES_WITHOUT_EVENTS and "at" not in value:
                events = []
            case {"code": str(), "detail": str(detail)} if "seq" not in value:
                raise Failure(f"Line {line}: this is an error from a server, not a log: {detail[:200]}")
            case _:
                events = [value]
        if not all(isinstance(event, dict) and "type" in event for event in events):
            raise Failure(f"Line {line}: an event is a JSON object with a type, and this is not.")
        log.entries.extend(events)
        log.lines.extend([line] * len(events))
    if not log.entries:
        raise Failure("Line 1: the log has no events.")
    return log


def _text(saved: bytes) -> str:
    if saved.startswith((b"\x1f\x8b", b"PK\x03\x04")):
        raise Failure("Line 1: the file is compressed. Unpack it first.")
    encoding = json.detect_encoding(saved)
    try:
        return re.sub("\r\n?", "\n", saved.decode(encoding))
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding, "replace").count("\n") + 1
        name = encoding[:6].rstrip("-").upper()
        raise Failure(f"Line {line}: the text is not valid {name}. Save the log again as UTF-8.") from None


class _Scanner:
    """Walks the text itself, as `json.loads` would not say on which line each event of an array starts."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._place = 0
        self._line = 1
        self._decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_float=_number)

    def values(self) -> Iterator[tuple[int, Any]]:
        while self._next():
            if self._takes("["):
                yield from self._items()
            else:
                yield self._value()

    def _items(self) -> Iterator[tuple[int, Any]]:
        if self._takes("]"):
            return
        yield self._value()
        while self._takes(","):
            yield self._value()
        if not self._takes("]"):
            cause = "a comma or ] should come here" if self._next() else "the file stops before the array is closed"
            raise Failure(f"Line {self._line}: {cause}.")

    def _value(self) -> tuple[int, Any]:
        if self._next() != "{":
            rest = self._text[self._place : self._place + 41].partition("\n")[0]
            raise Failure(f"Line {self._line}: an event should start here, with {{, but found {quoted(rest)}.")
        line = self._line
        try:
            value, end = self._decoder.raw_decode(self._text, self._place)
        except json.JSONDecodeError as error:
            begun = f" in the event that starts on line {line}" if error.lineno != line else ""
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            raise Failure(f"Line {error.lineno}, column {error.colno}: broken JSON{begun}: {cause}.") from None
        except RecursionError:
            raise Failure(f"Line {line}: the JSON is nested too deeply.") from None
        except KeyError as error:
            raise Failure(f"Line {line}: the field {quoted(error.args[0])} is given twice.") from None
        except ValueError:
            raise Failure(f"Line {line}: a number is too long.") from None
        self._move_to(end)
        return line, value

    def _next(self) -> str:
        """The next character that is not blank; empty at the end."""
        blank = _BLANK.match(self._text, self._place)
        assert blank is not None
        self._move_to(blank.end())
        return self._text[self._place : self._place + 1]

    def _takes(self, mark: str) -> bool:
        found = self._next() == mark
        self._place += found
        return found

    def _move_to(self, place: int) -> None:
        self._line += self._text.count("\n", self._place, place)
        self._place = place


def _number(text: str) -> int | float:
    """Some tools write every number back with a point."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Readers disagree on which of two values counts, so a log with both could verify here and say otherwise there."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise KeyError(Counter(field for field, _ in pairs).most_common(1)[0][0])
    return fields
