"""Logs as people really save them, and links as they really paste them."""

import gzip
import json
import re
from random import Random

import pytest

from tests.clients.cli.terminals import FIXTURES, invoke
from threerows_cli.terminal.links import Link, table_link
from threerows_cli.terminal.logs import parse
from threerows_cli.terminal.text import Failure

TEXT = (FIXTURES / "chinese-poker.jsonl").read_text().replace('"West"', '"Zoë 李\u2028🂡"')
LINES = TEXT.removesuffix("\n").split("\n")
EVENTS = [json.loads(line) for line in LINES]
CRLF = TEXT.replace("\n", "\r\n")

FRAMES = [
    {"type": "welcome", "resync": False, "events": EVENTS[:9]},
    {"type": "presence", "online": [], "spectators": 1},
    {"type": "welcome", "resync": True, "events": EVENTS[:5]},
    {"type": "pong", "now": 1},
    {"type": "update", "events": EVENTS[5:]},
]

SAVED = {
    "as served": TEXT.encode(),
    "CRLF": CRLF.encode(),
    "CR": TEXT.replace("\n", "\r").encode(),
    "a BOM": CRLF.encode("utf-8-sig"),
    "PowerShell's UTF-16": b"\xff\xfe" + CRLF.encode("utf-16-le"),
    "big-endian UTF-16": b"\xfe\xff" + CRLF.encode("utf-16-be"),
    "UTF-16 with no BOM": TEXT.encode("utf-16-le"),
    "UTF-32": TEXT.encode("utf-32"),
    "blank lines": ("\n \n" + TEXT.replace("\n", "\n\t\n")).encode(),
    "no last newline": TEXT.rstrip().encode(),
    "two files joined": "\n".join(LINES[:4]).encode("utf-8-sig") + "\n".join(LINES[4:]).encode("utf-8-sig"),
    "pretty-printed": "\n".join(json.dumps(event, indent=2, sort_keys=True) for event in EVENTS).encode(),
    "an array": json.dumps(EVENTS).encode(),
    "a pretty array in UTF-16": json.dumps(EVENTS, indent=4).encode("utf-16"),
    "numbers with a point": re.sub(r'("(?:seq|at|seat)":\d+)', r"\1.0", TEXT).encode(),
    "a page of /events": json.dumps({"events": EVENTS, "seq": len(EVENTS), "mark": "m", "resync": False}).encode(),
    "a socket's frames": "\n".join(map(json.dumps, FRAMES)).encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_log_reads_the_same_however_it_was_saved(way):
    assert json.dumps(parse(SAVED[way]).entries, sort_keys=True) == json.dumps(EVENTS, sort_keys=True)


def test_each_event_knows_its_line():
    assert parse(SAVED["blank lines"]).lines[:3] == [3, 5, 7]
    assert parse(b'[\r\n {"type":\r\n "a"},\r\n\r\n {"type": "b"}]').lines == [2, 5]


def with_line_3(text):
    return "\n".join([*LINES[:2], text, *LINES[3:]]).encode()


REFUSED = [
    (b"", "Line 1: the log has no events"),
    (b"[ ]", "Line 1: the log has no events"),
    (b"<!doctype html>\n<title>", "Line 1: .* found '<!doctype html>'"),
    (b'{"code": "not_found", "detail": "No such table."}', "Line 1: this is an error from a server.*No such table"),
    (gzip.compress(TEXT.encode(), mtime=0), "Line 1: the file is compressed"),
    (TEXT.encode("cp1252", "replace"), "Line 2: the text is not valid UTF-8"),
    (TEXT.encode("utf-16")[:-1], f"Line {len(LINES)}: the text is not valid UTF-16"),
    (TEXT.encode()[:-20], f"Line {len(LINES)}: the log stops in the middle"),
    (json.dumps(EVENTS).encode()[:-1], "Line 1: the file stops before the array is closed"),
    (with_line_3(LINES[2][:-1]), "Line 4, column 1: broken JSON in the event that starts on line 3"),
    (with_line_3("7"), "Line 3: an event should start here"),
    (with_line_3("\x1b[2J"), r"Line 3: .* found '\\x1b\[2J'"),
    (with_line_3('{"seq": 3}'), "Line 3: an event is a JSON object with a type"),
    (with_line_3('{"type": "a", "seat": 0, "seat": 1}'), "Line 3: the field 'seat' is given twice"),
    (with_line_3('{"a":' * 100_000), "Line 3: the JSON is nested too deeply"),
    (with_line_3('{"seq": ' + "9" * 5000 + "}"), "Line 3: a number is too long"),
]


@pytest.mark.parametrize(("content", "cause"), REFUSED, ids=range(len(REFUSED)))
def test_anything_else_is_refused_with_the_line_and_the_cause(content, cause):
    with pytest.raises(Failure, match=cause):
        parse(content)


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("abc123", Link("http://127.0.0.1:8000", "abc123")),
        ("http://Cards.Example/t/abc/", Link("http://cards.example", "abc")),
        (" https://example.org/poker/t/abc?x=1&at=12#top ", Link("https://example.org/poker", "abc", 12)),
        ("localhost:9000/v1/tables/abc/log", Link("http://localhost:9000", "abc")),
        ("wss://[::1]:9/v1/tables/abc/socket", Link("https://[::1]:9", "abc")),
    ],
)
def test_a_table_is_named_by_its_page_its_routes_or_its_id(text, link):
    assert table_link(text) == link


@pytest.mark.parametrize(
    "text",
    ["http://host", "ftp://host/t/a", "http://host:port/t/a", "http://[/t/a", "http://a b/t/a", "http://a..b/t/a"],
)
def test_what_is_no_link_is_refused(text):
    with pytest.raises(Failure, match="looks like"):
        table_link(text)


VALUES = [b"null", b"true", b"-1", b"0", b"1", b"3", b"99", b"1e400", b"9" * 30, b"[]", b"{}", b'""', b'"As"']
VALUES += [b'"\\u001b]0;x\\u0007"', b'"\\ud800"', b'"[/bold]"', b'["As"]', b"[[],[]]", b'"hand_ended"', b'"hand_set"']
TOKEN = re.compile(rb'(?<=[:,\[])(?:"[^"]*"(?!:)|-?\d+|null|true|false|\[[^\[\]{}]*\])')


def kind(value):
    return value[:1] if value[:1] in b'"[' else b"number" if value[-1:].isdigit() else b"other"


def damaged(content, random):
    """Mostly a value of the same type, so that the damage gets past the reader to the fold and the drawing."""
    for _ in range(random.choice([1, 1, 2])):
        token = random.choice(list(TOKEN.finditer(content)))
        start, end = token.span()
        alike = [value for value in VALUES if kind(value) == kind(token[0])]
        patch = random.choice(alike if random.random() < 0.8 else [*VALUES, random.randbytes(3)])
        content = content[:start] + patch + content[end:]
    return content[: random.randrange(len(content))] if random.random() < 0.05 else content


@pytest.mark.parametrize("files", [25, pytest.param(400, marks=pytest.mark.slow)])
@pytest.mark.parametrize("game", ["east-west", "chinese-poker"])
def test_no_damage_to_a_file_gives_a_traceback_or_reaches_the_terminal_as_a_code(game, files, tmp_path):
    random, path, statuses = Random(7), tmp_path / "log", set()
    for number in range(files):
        path.write_bytes(damaged((FIXTURES / f"{game}.jsonl").read_bytes(), random))
        for command in (["verify"], ["replay"], ["replay", "--at", random.randint(1, 27)]):
            result = invoke(*command, path)
            assert result.output.replace("\n", "").isprintable(), f"file {number}"
            statuses.add((command[0], result.exit_code))
    assert statuses >= {("verify", 1), ("replay", 0), ("replay", 1)}
