import json

import httpx
import pytest
import redis
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.maintenance.room import answers, store_of, tool
from threerows_client import Client


def projections(client, prefix):
    """The contents of every key that a rebuild recreates."""
    found = {}
    for kind in ("lobby", "ranking:*", "standings:*", "history:*", "records:*", "checkpoints1:*"):
        for key in client.keys(f"{prefix}:*}}:{kind}"):
            found[key] = client.hgetall(key) if client.type(key) == b"hash" else client.zrange(key, 0, -1)
    return found


def test_a_rebuild_from_the_streams_alone_equals_the_live_projections(room, redis_url):
    prefix = room.server.prefix
    with redis.Redis.from_url(redis_url) as client:
        live = projections(client, prefix)
        assert {key.split(b":")[2] for key in live} == {
            b"lobby",
            b"ranking",
            b"standings",
            b"history",
            b"records",
            b"checkpoints1",
        }
        client.delete(*live, *client.keys(f"{prefix}:*:clocks"))
        client.zadd(next(key for key in live if b":ranking:" in key), {"people|0009000000000|nobody": 0})
        client.hset(next(key for key in live if b":records:" in key), "east-west:won", 99)

        done = tool("rebuild", **store_of(room.server))
        assert done.returncode == 0, done.stderr
        assert "100%" in done.stderr
        assert projections(client, prefix) == live
        timed = {table.decode() for key in client.keys(f"{prefix}:*:clocks") for table in client.zrange(key, 0, -1)}
    assert timed >= {room.tables[name] for name in ("playing", "waiting", "rematch")}
    assert answers(room.server.url, room.tokens, room.tables) == room.answers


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
