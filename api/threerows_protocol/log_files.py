"""Reading logs as people really save them."""

import codecs
import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

from threerows_domain.audit import Fault
from threerows_domain.refusal import quoted

_LARGEST = 128 * 2**20  # the longest match, pretty-printed in UTF-16, is about 30 MiB
_MOST_EVENTS = 1_000_000
_BLOCK_BYTES = 2**20
_BLANK = re.compile(r"[\s\ufeff]*")  # files joined end to end keep a byte-order mark each
_FRAMES_WITHOUT_EVENTS = ("ack", "error", "pong", "presence", "chat")


class UnreadableLog(Exception):
    """A file that holds no log. The message gives the line and the cause."""


class Log(NamedTuple):
    """Events as JSON objects, and the line on which each starts."""

    entries: list[dict[str, Any]]
    lines: list[int]

    def explain(self, fault: Fault) -> str:
        return f"seq {fault.seq} (line {self.lines[fault.seq - 1]}): {fault.cause}"


def read_log(saved: bytes) -> Log:
    return only_log(read_logs(io.BytesIO(saved)))


def only_log(logs: Iterator[Log]) -> Log:
    log, other = next(logs), next(logs, None)
    if other:
        raise UnreadableLog(f"Line {other.lines[0]}: a second log starts here. Give one table's log.")
    return log


def read_logs(file: BinaryIO) -> Iterator[Log]:
    """JSON objects one after another or in an array, laid out in any way: events, or frames and pages of them."""
    log = Log([], [])
    for line, value in _Scanner(_blocks(file)).values():
        match value:
            case {"events": list(events)} if "at" not in value:
                if value.get("resync") is True:
                    log = Log([], [])
            case {"type": kind} if kind in _FRAMES_WITHOUT_EVENTS and "at" not in value:
                events = []
            case {"code": str(), "detail": str(detail)} if "seq" not in value:
                raise UnreadableLog(f"Line {line}: this is an error from a server, not a log: {detail[:200]}")
            case _:
                events = [value]
        for event in events:
            if not (isinstance(event, dict) and "type" in event):
                raise UnreadableLog(f"Line {line}: an event is a JSON object with a type, and this is not.")
            if log.entries and event["type"] == "table_created" and event.get("seq") == 1:
                yield log
                log = Log([], [])
            log.entries.append(event)
            log.lines.append(line)
        if len(log.entries) > _MOST_EVENTS:
            raise UnreadableLog(
                f"Line {line}: this log has over {_MOST_EVENTS:,} events, which is more than any table's."
            )
    if not log.entries:
        raise UnreadableLog("Line 1: the log has no events.")
    yield log


def _blocks(file: BinaryIO) -> Iterator[str]:
    """The file's text in blocks of whole lines."""
    saved = file.read(_BLOCK_BYTES)
    if saved.startswith((b"\x1f\x8b", b"PK\x03\x04")):
        raise UnreadableLog("Line 1: the file is compressed. Unpack it first.")
    encoding = json.detect_encoding(saved)
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    line, unfinished = 1, ""
    try:
        while saved:
            lines, newline, rest = decoder.decode(saved).rpartition("\n")
            if newline:
                yield unfinished + lines + newline
                line, unfinished = line + lines.count("\n") + 1, ""
            unfinished += rest
            if len(unfinished) > _LARGEST:
                raise _too_large(line)
            saved = file.read(_BLOCK_BYTES)
        yield unfinished + decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        line += len(re.findall("\r\n?|\n", error.object[: error.start].decode(error.encoding, "replace")))
        name = encoding[:6].rstrip("-").upper()
        raise UnreadableLog(f"Line {line}: the text is not valid {name}. Save the log again as UTF-8.") from None


def _too_large(line: int) -> UnreadableLog:
    return UnreadableLog(
        f"Line {line}: what starts here is over {_LARGEST >> 20} MiB, which is more than any table's log."
    )


class _Scanner:
    """Walks the text itself, as `json.loads` would not say on which line each event of an array starts."""

    def __init__(self, blocks: Iterator[str]) -> None:
        self._blocks = blocks
        self._text = ""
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
            raise UnreadableLog(f"Line {self._line}: {cause}.")

    def _value(self) -> tuple[int, Any]:
        if self._next() != "{":
            rest = self._text[self._place : self._place + 41].partition("\n")[0]
            raise UnreadableLog(f"Line {self._line}: an event should start here, with {{, but found {quoted(rest)}.")
        line = self._line
        try:
            value, end = self._decode()
        except json.JSONDecodeError as error:
            broken = line + self._text.count("\n", self._place, error.pos)
            if "\n" not in self._text[error.pos :].rstrip() and not self._text.rstrip().endswith("}"):
                advice = "It was cut short, so download it again."
                raise UnreadableLog(f"Line {broken}: the log stops in the middle of an event. {advice}") from None
            begun = f" in the event that starts on line {line}" if broken != line else ""
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            raise UnreadableLog(f"Line {broken}, column {error.colno}: broken JSON{begun}: {cause}.") from None
        except RecursionError:
            raise UnreadableLog(f"Line {line}: the JSON is nested too deeply.") from None
        except KeyError as error:
            raise UnreadableLog(f"Line {line}: the field {quoted(error.args[0])} is given twice.") from None
        except ValueError:
            raise UnreadableLog(f"Line {line}: a number is too long.") from None
        self._move_to(end)
        return line, value

    def _decode(self) -> tuple[Any, int]:
        while True:
            try:
                return self._decoder.raw_decode(self._text, self._place)
            except json.JSONDecodeError as error:
                # A block ends with a line, so a value that goes on in the next can only fail at the very end.
                if error.pos < len(self._text) or not self._read_on():
                    raise

    def _next(self) -> str:
        """The next character that is not blank; empty at the end."""
        while True:
            blank = _BLANK.match(self._text, self._place)
            assert blank is not None
            self._move_to(blank.end())
            if self._place < len(self._text) or not self._read_on():
                return self._text[self._place : self._place + 1]

    def _read_on(self) -> bool:
        """Drop the lines that are done with, and at least double the rest. False at the end of the file."""
        start = self._text.rfind("\n", 0, self._place) + 1
        kept, added = self._text[start:], ""
        if len(kept) > _LARGEST:
            raise _too_large(self._line)
        while len(added) <= len(kept) and (block := next(self._blocks, "")):
            added += block
        if added:
            self._text, self._place = kept + added, self._place - start
        return bool(added)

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
