"""The commands on the page about tournaments, and the rest of `threerows tournament`."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.support.processes import Process
from tests.support.servers import THREEROWS, environment
from threerows_cli.main import main

PAGE = (Path(__file__).parents[2] / "docs/tournaments.md").read_text("utf-8")


def test_the_round_robin_between_programs_and_bots_runs(server, tmp_path):
    script = "".join(re.findall(r"^```sh\n(.*?)^```$", PAGE, re.MULTILINE | re.DOTALL))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = environment({"server": server.url, "config_dir": tmp_path}) | {"PATH": path}
    shell = Process(["sh", "-euc", script], tmp_path, env)
    try:
        shell.launch()
        status = shell.wait(100)
    finally:
        shell.close()
    printed = shell.output()
    assert status == 0, printed + shell.logs()
    assert len(re.findall(r"^  .* v .*/t/\w+$", printed, re.MULTILINE)) == 6
    lines = re.findall(r"^\d +(First|Last|Easy bot|Medium bot) +([\d.]+) ", printed, re.MULTILINE)
    assert (len(lines), sum(float(points) for _, points in lines)) == (4, 6)
    assert "absent" not in printed


@pytest.fixture
def tournament(server, tmp_path):
    def invoke(*arguments, status=0):
        env = {"THREEROWS_SERVER": server.url, "THREEROWS_CONFIG_DIR": str(tmp_path)}
        result = CliRunner().invoke(main, ["tournament", *arguments], env=env, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return invoke


def test_a_host_runs_one_from_the_terminal_whoever_played_there_last(tournament):
    settings = ["--rule", "scoring=2-4", "--seats", "3", "--private"]
    link = tournament("create", "chinese-poker", "[bold]Cup", "--name", "Host", *settings).strip()
    assert "two entrants" in tournament("start", link, status=1)
    assert tournament("join", link, "--name", "Ann") == "[bold]Cup: 1 entrant, open for entries.\n"
    tournament("add-bot", link, "easy")
    tournament("remove", link, "bot-easy-1")
    view = json.loads(tournament("standings", link, "--json"))
    assert ([line["name"] for line in view["standings"]], view["options"]["scoring"]) == (["Ann"], "2-4")
    assert link in tournament("list", "--mine", "--name", "Ann") and link not in tournament("list")
    assert "Only the tournament's host" in tournament("cancel", link, "--name", "Ann", status=1)
    tournament("withdraw", link, "--name", "Ann")
    tournament("cancel", link)
    assert tournament("follow", link, status=1).endswith("Ann withdraws.\nError: The tournament was cancelled.\n")


def test_mistakes_are_named(tournament, server):
    assert "not a tournament's link" in tournament("follow", f"{server.url}/t/abc", status=1)
    assert "no such tournament" in tournament("follow", "nowhere", status=1)
    assert "366 days" in tournament(
        "create", "east-west", "Cup", "--name", "A", "--starts", "2001-01-01 20:00", status=1
    )
    assert "--rated" in tournament("create", "east-west", "Cup", "--rated", "--bot", "easy", status=2)


def test_an_operator_can_end_one(tournament, server):
    link = tournament("create", "east-west", "Spam", "--name", "Host").strip()
    id, store = link.rpartition("/")[2], {name: server.settings[name] for name in ("redis_url", "prefix")}
    ended = subprocess.run([*THREEROWS, "admin", "end", id], env=environment(store), capture_output=True, text=True)
    assert ended.stdout == f"Ended tournament {id}\n", ended.stderr
    assert link not in tournament("list")
