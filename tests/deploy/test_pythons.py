"""The built package, as pip installs it on each Python in THREEROWS_TEST_PYTHONS (by default, the tests' own)."""

import os
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.support.servers import environment
from tests.support.shared_redis import ROOT
from threerows_domain.games import GAMES

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

PYTHONS = os.environ.get("THREEROWS_TEST_PYTHONS", sys.executable).split(os.pathsep)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command away from the checkout, and gives its output."""
    monkeypatch.delenv("PYTHONPATH", raising=False)
    return lambda *command: subprocess.check_output(command, cwd=tmp_path, env=environment({}), text=True)


@pytest.mark.parametrize("base", PYTHONS)
def test_it_plays_every_game_backs_up_and_restores(base, run, tmp_path, start_server):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    run(base, "-m", "venv", "venv")
    python, threerows = tmp_path / "venv/bin/python", tmp_path / "venv/bin/threerows"
    run(python, "-m", "pip", "install", "--constraint", ROOT / "requirements/run.txt", *tmp_path.glob("*.whl"))

    own_store = {"program": [threerows], "redis_url": None, "prefix": None}
    first = start_server(**own_store, data_dir=tmp_path / "first", workers=2)
    tables = run(python, Path(__file__).with_name("every_game.py"), first.url).split()
    assert len(tables) == len(GAMES)
    logs = [httpx.get(f"{first.url}/v1/tables/{table}/log").raise_for_status().text for table in tables]
    run(threerows, "backup", "games.backup", "--data-dir", "first")
    assert first.stop() == 0

    run(threerows, "restore", "games.backup", "--data-dir", "second")
    second = start_server(**own_store, data_dir=tmp_path / "second")
    assert [httpx.get(f"{second.url}/v1/tables/{table}/log").text for table in tables] == logs
    run(threerows, "export", "--server", second.url, "--output", "games.jsonl")
    assert (tmp_path / "games.jsonl").read_text() == "".join(logs)
    run(threerows, "verify", "games.jsonl")
    run(threerows, "check", "--data-dir", "second")
    assert second.stop() == 0
    assert "Warning:" not in first.logs() + second.logs()
