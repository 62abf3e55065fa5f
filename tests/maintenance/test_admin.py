import json

import httpx
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.maintenance.room import store_of, tool
from threerows_client import Client


async def test_an_operator_lists_a_private_table_ends_it_and_bans_its_host(start_server):
    server = start_server()
    store = store_of(server)
    async with Client(server.url) as client:
        player = await client.register("[bold]Eve")
        table = (await client.create_table("east-west", private=True)).table
        async with client.connect(table) as seat:
            await seat.join()
            (line,) = tool("admin", "tables", **store).stdout.splitlines()
            assert line.split()[:4] == [table, "east-west", "waiting", "private"]
            assert f"'[bold]Eve' ({player.id})" in line

            assert tool("admin", "end", table, **store).returncode == 0
            assert (await seat.wait_for(lambda view: view.status == "ended")).reason == "abandoned"
    assert tool("admin", "end", table, **store).stderr == "Error: This table has already ended.\n"

    def me():
        return httpx.get(f"{server.url}/v1/me", headers={"authorization": f"Bearer {player.token}"}).status_code

    async with connect(f"ws{server.url[4:]}/v1/tables/{table}/socket") as socket:
        await socket.send(json.dumps({"type": "hello", "token": player.token}))
        await socket.recv()
        assert tool("admin", "ban", player.id, **store).returncode == 0
        with pytest.raises(ConnectionClosed) as closed:
            async for _ in socket:
                pass
    assert (closed.value.rcvd.code, me()) == (4401, 401)
    assert tool("admin", "ban", player.id, "--lift", **store).returncode == 0
    assert me() == 200
