"""`unavailable` leaves the outcome unknown, so the same commands can be sent again, in the same order."""

import asyncio

from tests.api.wire import command, refusal
from tests.support.proxy import Network
from tests.support.topologies import OneRedis


async def test_when_redis_stored_a_command_but_its_reply_was_lost(start_server, door, tmp_path):
    network = Network()
    redis = OneRedis(tmp_path, proxy=network.proxy)
    await asyncio.to_thread(redis.__enter__)
    try:
        node = door(await asyncio.to_thread(start_server, redis_url=redis.url))
        player = await node.player()
        table = await node.table(player)
        socket = await node.socket(table, player)
        await socket.do(command("join"))

        sent = [command("leave"), command("join"), command("leave")]
        network.lose_reply_to, network.delay = sent[0]["id"].encode(), 0.2
        await socket.say(*sent)
        errors = [await socket.answer() for _ in sent]
        network.delay = 0
        assert [(error["id"], error["code"], error["retry"]) for error in errors] == [
            (frame["id"], "unavailable", True) for frame in sent
        ]
        assert (await node.view(table))["seq"] == 3
        assert [(await socket.do(frame))["seq"] for frame in sent] == [3, 4, 5]

        join = command("join")
        network.lose_reply_to = join["id"].encode()
        assert refusal(await node.offer(table, player, join)) == (503, "unavailable")
        assert (await node.send(table, player, join))["view"]["seq"] == 6

        settings, network.lose_reply_to = {"game": "east-west"}, b"table_created"
        answers = [await node.post("/v1/tables", settings, player, idempotency_key="k") for _ in range(2)]
        assert [answer.status_code for answer in answers] == [503, 201]
        assert len((await node.read("/v1/me", player))["tables"]) == 2
    finally:
        await network.close()
        redis.__exit__()
