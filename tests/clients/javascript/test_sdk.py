import json
import re

import httpx
import pytest

from tests.clients.python.contract import ConnectionContract, SharedSocketContract
from tests.clients.python.meddler import losing_first_answer
from tests.support.processes import free_port


@pytest.fixture
def play(node, request):
    async def play(url, token, table, **seconds):
        options = {name: value * 1000 for name, value in seconds.items()}
        task = {"url": url, "token": token, "id": table, "options": options, "shared": request.cls.shares_socket}
        return json.loads(await node("player.mjs", json.dumps(task)))

    return play


class TestJavaScript(ConnectionContract):
    pass


class TestJavaScriptOnOneSocket(SharedSocketContract):
    pass


async def test_routes_and_commands(node, server, start_server):
    limited = start_server(rate_limits=True, limits="players.address=20")
    async with losing_first_answer(server.port) as lossy:
        printed = await node("checks.mjs", server.url, lossy, limited.url, f"http://127.0.0.1:{free_port()}")
    assert re.search(r"pass [1-9]", printed)


async def test_the_example_plays_a_game_to_its_end(node, server):
    printed = await node("../../../clients/web/examples/play.mjs", server.url)
    view = httpx.get(f"{server.url}/v1/tables/{printed.strip().rpartition('/')[2]}").json()
    assert view["reason"] == "completed"
    assert printed.startswith(f"Scores [{view['scores'][0]},{view['scores'][1]}].")


async def test_accounts_invitations_lists_and_chat(node, server):
    assert re.search(r"pass [1-9]", await node("company.mjs", server.url))
