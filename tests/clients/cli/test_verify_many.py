"""`threerows verify` of many files, of a file of many logs, and of a bare id."""

import asyncio
import json

import pytest

from tests.clients.cli.terminals import FIXTURES, invoke
from threerows_cli.terminal import logs
from threerows_client import Client

EAST_WEST, CHINESE_POKER = ((FIXTURES / f"{game}.jsonl").read_text() for game in ("east-west", "chinese-poker"))
EVENTS = [json.loads(line) for line in (EAST_WEST + CHINESE_POKER).splitlines()]


def test_many_files_and_a_file_of_many_logs_are_counted_together(tmp_path):
    (tmp_path / "both").write_text(EAST_WEST + CHINESE_POKER)
    result = invoke("verify", FIXTURES / "east-west.jsonl", tmp_path / "both")
    assert (result.exit_code, result.output) == (0, "OK: 3 logs verified, 6 hands proved.\n")


def test_each_bad_log_or_source_is_named_and_the_rest_are_still_checked(tmp_path):
    wrong = CHINESE_POKER.replace('"reason":"completed"', '"reason":"resigned"')
    cut = "".join(EAST_WEST.splitlines(keepends=True)[:10])
    (tmp_path / "export").write_text(cut + wrong + EAST_WEST)
    result = invoke("verify", tmp_path / "missing.jsonl", tmp_path / "export")
    missing, short, bad, totals = result.output.splitlines()
    assert result.exit_code == 1
    assert "missing.jsonl: CANNOT READ" in missing
    assert f"table {EVENTS[0]['table']}: right so far, but it stops at seq 10" in short
    assert "WRONG at seq 27 (line 37)" in bad
    assert totals == "FAILED: 2 did not verify; 2 logs verified, 2 hands proved."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("indent", [None, 2])
def test_where_a_block_of_the_file_ends_makes_no_difference(tmp_path, monkeypatch, encoding, indent):
    path = tmp_path / "export"
    path.write_bytes(json.dumps(EVENTS, indent=indent).replace("\n", "\r\n").encode(encoding))
    whole = list(logs.load_each(str(path)))
    monkeypatch.setattr("threerows_protocol.log_files._BLOCK_BYTES", 37)
    assert list(logs.load_each(str(path))) == whole
    assert [event for log in whole for event in log.entries] == EVENTS


def test_replay_says_that_it_takes_one_log():
    result = invoke("replay", "-", input=EAST_WEST + CHINESE_POKER)
    assert (result.exit_code, "Line 65: a second log starts here" in result.output) == (1, True)


def test_a_bare_id_is_fetched_from_the_server(server):
    async def create():
        async with Client(server.url) as client:
            await client.register("Ann")
            return (await client.create_table("east-west")).table

    table = asyncio.run(create())
    result = invoke("verify", table, "--server", server.url)
    assert (result.exit_code, f"table {table}" in result.output) == (0, True)
