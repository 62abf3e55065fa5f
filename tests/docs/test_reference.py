"""The reference pages say what the code does."""

import inspect
import json
import re
from pathlib import Path

import pytest

from tests.clients.python.contract import match_at
from tests.protocol.conformance import ASYNCAPI, OPENAPI, validator
from threerows_client import Client, Socket, Table
from threerows_protocol.codes import STATUSES
from threerows_protocol.frames import Close

ROOT = Path(__file__).parents[2]
PROTOCOL, SDKS, PROGRAMS = ((ROOT / f"docs/{page}.md").read_text("utf-8") for page in ("protocol", "sdks", "programs"))


def test_the_protocol_lists_exactly_the_routes():
    routes = {f"{method.upper()} {path}" for path, methods in OPENAPI["paths"].items() for method in methods}
    assert set(re.findall(r"`((?:GET|POST|PUT|PATCH|DELETE) /\S+)`", PROTOCOL)) == routes


def test_the_protocol_gives_each_code_its_status_and_lists_each_close_code():
    for code, status in STATUSES.items():
        assert re.search(rf"^\| {status} \|[^|]*`{code}`", PROTOCOL, re.MULTILINE), code
    assert set(re.findall(r"^\| (\d{4}) \|", PROTOCOL, re.MULTILINE)) == {str(code.value) for code in Close}


def test_each_command_event_and_frame_has_a_line_with_all_its_fields():
    for name, schema in ASYNCAPI["components"]["schemas"].items():
        if tag := schema.get("properties", {}).get("type", {}).get("const"):
            lines = re.findall(rf'^\| (?:[^|]*`{tag}`[^|]*|`{{type: "{tag}".*?)\|.*', PROTOCOL, re.MULTILINE)
            fields = set(schema["properties"]) - {"type", "id", "seq", "at"}
            if name.startswith(("Table", "Tournament", "Socket")) or name.endswith("ollow"):
                fields -= {"table", "tournament"}  # `/v1/socket` adds one to each frame, which is said once.
            assert any(fields <= set(re.findall(r"\w+", line)) for line in lines), tag


def test_the_protocols_examples_fit_the_schemas():
    examples = re.findall(r"```json\n(.*?)```", PROTOCOL, re.DOTALL)
    for name, example in zip(["Command", "View", "Problem"], examples, strict=True):
        validator(name).validate(json.loads(example))


@pytest.mark.parametrize(
    "example", ["clients/python/examples/play.py", "clients/python/examples/bot.py", "clients/web/examples/play.mjs"]
)
def test_the_sdk_page_shows_the_examples_as_they_are(example):
    assert (ROOT / example).read_text("utf-8") in SDKS + PROGRAMS


def test_the_sdk_page_names_all_that_is_public_and_javascript_has_it_too():
    javascript = (ROOT / "clients/web/threerows_web/static/sdk/threerows.js").read_text("utf-8")
    for name in {name for kind in (Client, Table, Socket) for name, _ in inspect.getmembers(kind) if name[0] != "_"}:
        assert f"`{name}" in SDKS
        camel = re.sub(r"_(.)", lambda letter: letter[1].upper(), name)
        assert name in ("updates", "receipts") or re.search(
            rf"^  (async |get )?\*?{camel}\(", javascript, re.MULTILINE
        ), name


async def test_the_sdk_pages_spectator_prints_each_hand(server, capsys):
    async with match_at(server, "chinese-poker", hands=2, bot_pace="instant") as match:
        await match.client.send(match.table, {"type": "add_bot", "level": "easy"})
        await match.move()
        program = {}
        exec(re.findall(r"```python\n(.*?)```", SDKS, re.DOTALL)[1], program)
        await program["watch"](server.url, match.table)
        points = [tuple(event["result"]["points"]) for event in await match.log() if event["type"] == "hand_ended"]
    assert capsys.readouterr().out == f"1 {points[0]}\n2 {points[1]}\n"
