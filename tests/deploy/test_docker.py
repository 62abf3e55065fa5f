"""`docker compose up` itself, wherever a Docker engine answers."""

import secrets
import shutil
import subprocess

import httpx
import pytest

from tests.support.playing import play_out, two_seated
from tests.support.processes import free_port
from tests.support.servers import environment
from tests.support.shared_redis import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.may_skip, pytest.mark.timeout(1800)]


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def compose(port):
    """Runs `docker compose` on a project of its own, so that a real installation's volumes are never touched."""
    if not shutil.which("docker") or subprocess.run(["docker", "info"], capture_output=True).returncode:
        pytest.skip("needs a Docker engine")
    project = [
        "docker",
        "compose",
        "--env-file",
        "/dev/null",
        "--project-name",
        f"threerows-test-{secrets.token_hex(4)}",
    ]

    def run(*arguments):
        subprocess.run([*project, *arguments], cwd=ROOT, env=environment({"port": port}), check=True)

    yield run
    run("logs", "--tail", "100")
    run("down", "--volumes", "--rmi", "local")


async def test_a_game_is_played_and_found_again_after_a_restart(compose, port):
    url = f"http://127.0.0.1:{port}"
    compose("up", "--wait")
    async with two_seated(url, url) as seats:
        await play_out(*seats)
    table = seats[0].id
    log = httpx.get(f"{url}/v1/tables/{table}/log").raise_for_status().text

    compose("down")
    compose("up", "--wait")
    assert httpx.get(f"{url}/v1/tables/{table}/log").text == log
    assert [listed["table"] for listed in httpx.get(f"{url}/v1/tables").json()["tables"]] == [table]
