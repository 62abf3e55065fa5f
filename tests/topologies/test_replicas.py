"""What waiting for replicas promises, and what is lost without it."""

import asyncio
import signal

import httpx
import pytest

from tests.support.playing import play_out, two_seated
from tests.support.topologies import OneRedis, Sentinels
from tests.support.waiting import wait_until
from threerows_client import Client
from threerows_domain.messages import tag_of


@pytest.mark.parametrize("wait_replicas", [None, pytest.param(1, marks=pytest.mark.slow)])
async def test_nothing_is_acknowledged_or_shown_until_a_replica_has_it(wait_replicas, tmp_path, start_server):
    with OneRedis(tmp_path, replicas=1) as store:
        primary, replica = store.nodes
        near, far = (start_server(redis_url=store.url, wait_replicas=wait_replicas) for _ in range(2))
        async with Client(near.url) as player, Client(far.url) as spectator, httpx.AsyncClient(timeout=30) as http:
            await player.register("West")
            table = (await player.create_table("east-west")).table
            join = {
                "json": {"type": "join", "id": "1", "entropy": "luck"},
                "headers": {"Authorization": f"Bearer {player.token}"},
            }
            await player.me()
            async with spectator.connect(table, after=0) as watching:
                replica.signal(signal.SIGSTOP)
                sent = await http.post(f"{near.url}/v1/tables/{table}/commands", **join)
                # A resend finds its work done, and must wait all the same.
                later = await asyncio.gather(
                    http.post(f"{far.url}/v1/tables/{table}/commands", **join),
                    http.get(f"{far.url}/v1/tables/{table}/events"),
                    http.post(f"{far.url}/v1/players", json={"name": "East"}),
                )
                for answer in (sent, *later):
                    assert (answer.status_code, answer.json()["code"]) == (503, "unavailable")
                assert primary.redis.xlen(primary.redis.keys(f"*:table:{table}")[0]) == 2
                assert len(watching.events) == 1

                replica.signal(signal.SIGCONT)
                assert (await player.send(table, join["json"])).seq == 2
                await watching.wait_for(lambda view: view.seq == 2)


@pytest.mark.slow
async def test_without_waiting_a_failover_can_take_a_move_back_and_clients_are_resynced(tmp_path, start_server):
    with Sentinels(tmp_path, replicas=1) as store:
        primary, replica = store.nodes
        server = start_server(redis_url=store.url, wait_replicas=0)
        async with two_seated(server.url, server.url) as seats:
            mover = next(seat for seat in seats if seat.view.legal)
            before = mover.view.seq
            key = primary.redis.keys(f"*:table:{mover.id}")[0]
            wait_until(lambda: replica.redis.xlen(key) == primary.redis.xlen(key))
            replica.redis.config_set("masterauth", "wrong")  # so that it cannot connect again
            replica.redis.config_set("masteruser", "nobody")
            primary.redis.client_kill_filter(_type="replica")

            assert await mover.send(mover.view.legal[0]) > before
            await asyncio.gather(*(seat.wait_for(lambda view: view.seq > before) for seat in seats))
            primary.kill()

            await asyncio.gather(*(seat.wait_for(lambda view: view.hand == 2) for seat in seats))
            assert [tag_of(event) for event in mover.events[before : before + 2]] == ["hand_ended", "deck_replaced"]
            await play_out(*seats)
