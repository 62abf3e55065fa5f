"""`threerows verify`."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from websockets.asyncio.client import connect

from tests.clients.cli.terminals import FIXTURES, invoke, saved
from tests.domain.playing import Sitting
from tests.support.processes import free_port
from threerows_client import Client


@pytest.mark.parametrize(
    ("game", "score"),
    [("east-west", "West +1, East -1"), ("chinese-poker", "West -4, East 0, North +14, Medium bot -10")],
)
def test_logs_of_format_1_verify_for_good(game, score):
    result = invoke("verify", FIXTURES / f"{game}.jsonl")
    assert result.exit_code == 0
    assert "2 hands proved" in result.output
    assert f"Score: {score}." in result.output
    assert "stops" not in result.output


def test_a_changed_log_exits_1_with_the_seq_the_line_and_the_cause(tmp_path):
    log = Sitting().fill().finish().log()
    honest, log[6]["card"] = log[6]["card"], "7d"
    path = saved(tmp_path, log)
    path.write_text("\n" + path.read_text())
    result = invoke("verify", path)
    assert result.exit_code == 1
    assert result.output == f'WRONG at seq 7 (line 8): This card_drawn has card "7d", but it should be "{honest}".\n'


def test_a_log_that_stops_early_passes_and_says_what_is_not_checked():
    lines = (FIXTURES / "chinese-poker.jsonl").read_bytes().splitlines()
    result = invoke("verify", "-", input=b"\n".join(lines[:22]))
    assert result.exit_code == 0
    assert "1 hand proved" in result.output
    assert "The log stops at seq 22, before the table's end.\nHand 2 is unfinished" in result.output


def test_a_log_from_a_later_version_is_not_called_wrong(tmp_path):
    log = Sitting().log()
    log[0]["format"] = 2
    result = invoke("verify", saved(tmp_path, log))
    assert (result.exit_code, result.output[:18]) == (1, "CANNOT CHECK seq 1")


def test_a_source_that_is_not_there_gets_one_line(tmp_path):
    sources = {
        tmp_path / "missing.jsonl": "No such file",
        tmp_path: "Is a directory",
        f"http://127.0.0.1:{free_port()}/t/abc": "Cannot reach",
    }
    for source, cause in sources.items():
        result = invoke("verify", source)
        assert (result.exit_code, result.output.count("\n")) == (1, 1)
        assert cause in result.output


@pytest.mark.skipif(not shutil.which("sha256sum"), reason="needs sha256sum")
def test_the_docs_check_of_a_shuffle_by_hand_prints_what_the_docs_and_the_log_say():
    page = (Path(__file__).parents[3] / "docs" / "fairness.md").read_text()
    steps = re.findall(r"```sh\n([^`]*)```\n\n```text\n([^`]*)```", page)
    printed = subprocess.run(["sh", "-ec", "".join(script for script, _ in steps)], capture_output=True, text=True)
    assert printed.stdout == "".join(output for _, output in steps)
    commitment, _, *cards = printed.stdout.split()
    log = (FIXTURES / "east-west.jsonl").read_text()
    assert f'"commitment":"{commitment}"' in log
    board = re.search(r'"board":\["(..)","(..)","(..)"', log).groups()
    assert cards[:27] == [*board, *re.findall(r'"card_drawn".*"card":"(..)"', log)[:24]]


async def test_what_a_seats_socket_said_at_a_rematch_with_a_bot_and_a_timeout_verifies(server, tmp_path):
    async with Client(server.url) as ann:
        await ann.register("Ann")
        first = await ann.create_table("chinese-poker", seats=2, turn_seconds=1, bot_pace="instant")
        async with ann.connect(first.table) as table:
            await table.join()
            await table.add_bot("easy")
            await table.wait_for(lambda view: view.status == "ended")
            rematch = await table.rematch()
        frames = []
        async with connect(f"{server.url.replace('http', 'ws')}/v1/tables/{rematch}/socket") as socket:
            await socket.send(json.dumps({"type": "hello", "token": ann.token, "after": 0}))
            await socket.send(json.dumps({"type": "join", "id": "1", "entropy": "abc"}))
            while not frames or '"table_ended"' not in frames[-1]:
                frames.append(await socket.recv())
    saved_frames = "\n".join(frames)
    assert '"auto":true' in saved_frames
    result = invoke("verify", "-", input=saved_frames)
    assert (result.exit_code, "1 hand proved" in result.output) == (0, True)
