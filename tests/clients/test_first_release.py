"""The SDKs of the first release, as their users have them, play every game by `legal`: those added since too."""

import os
import shutil
import subprocess
import sys

import httpx
import pytest

from tests.support.release import released_program, released_source
from tests.support.shared_redis import ROOT
from threerows_client.sync import Client, ThreeRowsError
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


@pytest.mark.skipif(not shutil.which("node"), reason="The JavaScript SDK's tests need Node")
def test_todays_sdks_still_get_a_quick_match_from_its_server(start_server, tmp_path):
    server = start_server(program=released_program(tmp_path))
    script = f"""
        import {{ Client }} from "{ROOT.as_uri()}/clients/web/threerows_web/static/sdk/threerows.js";
        const client = new Client("{server.url}");
        await client.register("Bo");
        console.log((await client.quickMatch("east-west")).table);
    """
    with Client(server.url) as client:
        client.register("Ann")
        table = client.quick_match("east-west").table
        assert subprocess.check_output(["node", "--input-type=module", "--eval", script], text=True) == f"{table}\n"
        with pytest.raises(ThreeRowsError, match="not shown before the join"):
            client.check_receipt(table)
