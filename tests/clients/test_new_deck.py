"""The SDKs, today's and the last release's, play on through a replaced deck. Today's receipts name its first hand."""

import asyncio
import json
import os
import shutil
import sys
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from tests.clients.python.contract import match_at
from tests.support.decks import replace_deck
from tests.support.release import LAST_RELEASE, released_source
from threerows_domain.audit import audit
from threerows_domain.games import GAMES

PYTHON = """
import asyncio, json, sys
from threerows_client import Client

async def play(url, token, id):
    async with Client(url, token=token) as client, client.connect(id, after=0) as table:
        await table.join()
        async for view in table.turns():
            await table.send(view.legal[0])
        return [table.view.reason, await client.check_receipt(id)]

async def main(url, seats):
    print(json.dumps(await asyncio.gather(*(play(url, *seat) for seat in json.loads(seats)))))

asyncio.run(main(*sys.argv[1:]))
"""
JAVASCRIPT = """
const [folder, url, seats] = process.argv.slice(1);
const { Client } = await import(`${folder}/clients/web/threerows_web/static/sdk/threerows.js`);

async function play([token, id]) {
  const client = new Client(url, { token });
  const table = client.connect(id, { after: 0 });
  await table.join();
  for await (const view of table.turns()) await table.send(view.legal[0]);
  table.close();
  return [table.view.reason, await client.checkReceipt(id)];
}

console.log(JSON.stringify(await Promise.all(JSON.parse(seats).map(play))));
"""


@pytest.fixture(scope="module", params=["today", "last release"])
def source(request, tmp_path_factory):
    """Its folder, and the `PYTHONPATH` that imports it."""
    if request.param == "today":
        return Path(__file__).parents[2], ""
    folder = tmp_path_factory.mktemp("release")
    return folder, os.pathsep.join(released_source(folder, LAST_RELEASE))


async def play_with_a_new_deck(server, match):
    await match.my_turn()
    while (view := await match.client.view(match.table)).to_act != (0,):  # so that no move crosses the replacement
        await asyncio.sleep(0.02)
    await replace_deck(server, match.table)
    await match.move()
    assert (view.hand, audit(await match.log()).replaced_from) == (1, 2)


@pytest.mark.parametrize("language", ["python", "javascript"])
async def test_a_program_plays_every_game_through_it(server, source, language):
    folder, path = source
    if language == "javascript" and not shutil.which("node"):
        pytest.skip("The JavaScript SDK's tests need Node")
    node = ["node", "--experimental-websocket", "--no-warnings", "--input-type=module", "--eval", JAVASCRIPT, folder]
    command = [sys.executable, "-P", "-c", PYTHON] if language == "python" else node
    async with AsyncExitStack() as stack:
        matches = [await stack.enter_async_context(match_at(server, game)) for game in GAMES]
        seats = json.dumps([[match.guest, match.table] for match in matches])
        program = await asyncio.create_subprocess_exec(
            *command, server.url, seats, env=os.environ | {"PYTHONPATH": path}, stdout=asyncio.subprocess.PIPE
        )
        try:
            await asyncio.gather(*(play_with_a_new_deck(server, match) for match in matches))
            printed, _ = await program.communicate()
        finally:
            if program.returncode is None:
                program.kill()
    assert json.loads(printed) == [["completed", None if path else 2]] * len(GAMES)
