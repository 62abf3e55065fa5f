"""The SDKs of the first release, as their users have them, play every game by `legal`: those added since too."""

import os
import shutil
import subprocess
import sys

import httpx
import pytest

from tests.support.release import released_source
from threerows_domain.games import GAMES


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """Its folder, and the `PYTHONPATH` that imports it."""
    folder = tmp_path_factory.mktemp("release")
    return folder, os.pathsep.join(released_source(folder))


def check_that_it_plays_every_game(command, server, **environment):
    def start(game):
        return subprocess.Popen([*command, server.url, game], env=os.environ | environment, stdout=subprocess.PIPE)

    for game, program in [(game, start(game)) for game in GAMES]:
        printed = program.communicate(timeout=90)[0].decode()
        assert program.returncode == 0, game
        view = httpx.get(f"{server.url}/v1/tables/{printed.strip().rpartition('/')[2]}").json()
        assert (view["game"], view["reason"]) == (game, "completed")


def test_python(release, server):
    folder, path = release
    where = [sys.executable, "-c", "import threerows_client as c, threerows_domain as d; print(c.__file__, d.__file__)"]
    assert subprocess.check_output(where, env=os.environ | {"PYTHONPATH": path}, text=True).count(str(folder)) == 2
    check_that_it_plays_every_game(
        [sys.executable, folder / "clients/python/examples/play.py"], server, PYTHONPATH=path
    )


@pytest.mark.skipif(not shutil.which("node"), reason="The JavaScript SDK's tests need Node")
def test_javascript(release, server):
    node = ["node", "--experimental-websocket", "--no-warnings"]
    check_that_it_plays_every_game([*node, release[0] / "clients/web/examples/play.mjs"], server)
