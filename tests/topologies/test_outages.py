"""Redis going away, and nodes being stopped."""

import asyncio
import json
import signal

import httpx
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.support.playing import play_out, two_seated
from tests.support.processes import is_listening
from tests.support.topologies import OneRedis
from tests.support.waiting import wait_until
from threerows_client import Client


@pytest.mark.parametrize("how", ["killed", "frozen"])
async def test_while_redis_is_away_commands_fail_and_then_all_recovers(how, tmp_path, start_server):
    with OneRedis(tmp_path) as store:
        (redis,) = store.nodes
        server = start_server(redis_url=store.url)
        async with (
            two_seated(server.url, server.url) as seats,
            Client(server.url) as player,
            httpx.AsyncClient(base_url=server.url, timeout=30) as http,
        ):
            await player.register("North")
            table = (await player.create_table("east-west")).table
            join = {"type": "join", "id": "1"}
            redis.signal(signal.SIGKILL if how == "killed" else signal.SIGSTOP)

            command, ready, alive = await asyncio.gather(
                http.post(
                    f"/v1/tables/{table}/commands", json=join, headers={"Authorization": f"Bearer {player.token}"}
                ),
                http.get("/readyz"),
                http.get("/healthz"),
            )
            assert (command.status_code, ready.status_code, alive.status_code) == (503, 503, 200)
            assert (command.json()["code"], command.json()["retry"]) == ("unavailable", True)
            assert "Retry-After" in command.headers

            redis.start() if how == "killed" else redis.signal(signal.SIGCONT)
            assert (await player.send(table, join)).seq == 2
            assert (await http.get("/readyz")).status_code == 200
            await play_out(*seats)


async def test_sigterm_finishes_the_append_in_flight_and_closes_with_1012(tmp_path, start_server):
    with OneRedis(tmp_path) as store:
        redis = store.nodes[0].redis
        server = start_server(redis_url=store.url)
        async with Client(server.url) as player:
            await player.register("West")
            table = (await player.create_table("east-west")).table
        async with connect(f"ws://127.0.0.1:{server.port}/v1/tables/{table}/socket") as socket:
            await socket.send(json.dumps({"type": "hello", "token": player.token}))
            await socket.recv()
            redis.client_pause(30_000, all=False)
            await socket.send(json.dumps({"type": "join", "id": "in-flight"}))
            await (await socket.ping())  # once this is answered, the join has been read
            server.signal(signal.SIGTERM)
            wait_until(lambda: not is_listening(server.port), "the server to stop listening")
            redis.client_unpause()

            frames = []
            with pytest.raises(ConnectionClosed) as closed:
                while True:
                    frames.append(json.loads(await socket.recv()))
        assert "in-flight" in [frame.get("ack") for frame in frames]
        assert closed.value.rcvd.code == 1012
        assert server.wait() == 0
