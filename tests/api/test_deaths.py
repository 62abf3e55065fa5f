"""Killing or stopping a server loses nothing."""

import asyncio
import signal
import time

from websockets.exceptions import ConnectionClosed

from tests.api.test_tournaments import Cup
from tests.api.wire import body, command, first_legal, of_type, play_out, refusal
from threerows_domain.audit import audit


async def test_kill_9_in_mid_hand_loses_nothing_and_players_get_time_to_come_back(start_server, door):
    server = start_server(redis_url=None, grace_seconds=60)
    node = door(server)
    table, players = await node.started(hands=7)
    made = body(await node.post("/v1/tables", {"game": "east-west"}, players[0], idempotency_key="k"), 201)
    sockets, acknowledged = [await node.socket(table, player, after=0) for player in players], []
    for _ in range(135):  # past a checkpoint
        seat = sockets[0].view["to_act"][0]
        move = first_legal(sockets[seat].view)
        acknowledged.append((players[seat], move, (await sockets[seat].do(move))["seq"]))
        await sockets[1 - seat].reaches(acknowledged[-1][2])
    clocked = await node.seated(players, turn_seconds=3)
    seat = sockets[0].view["to_act"][0]
    in_doubt = first_legal(sockets[seat].view)
    await sockets[seat].say(in_doubt)
    server.kill()
    killed = time.time()

    await asyncio.sleep(3.1)  # an outage, in which the clock runs out
    node = door(server.start())
    for player, move, seq in acknowledged[::8]:
        assert (await node.send(table, player, move))["seq"] == seq
    assert refusal(await node.offer(table, acknowledged[0][0], acknowledged[0][1] | {"row": 1})) == (409, "id_reused")
    assert (await node.send(table, players[seat], in_doubt))["view"]["seq"] == acknowledged[-1][2] + 2
    assert body(await node.post("/v1/tables", {"game": "east-west"}, players[0], idempotency_key="k"), 201) == made

    last = next(frame for frame in reversed(sockets[0].frames) if "mark" in frame)
    resumed = await node.socket(table, after=last["seq"], mark=last["mark"])
    await play_out(table, players, node)
    await resumed.sees(lambda view: view["status"] == "ended")
    checked = audit(sockets[0].events + resumed.events)
    assert (checked.fault, checked.hands_proved) == (None, 7)

    view = await node.view_when(clocked, lambda view: view["deadline"] > 1000 * (killed + 60))
    since = [event for event in await node.log(clocked) if event["at"] > 1000 * killed]
    assert [(event["type"], event["deadline"]) for event in since] == [("clock_extended", view["deadline"])]
    await node.move(clocked, players)


async def test_clocks_bots_and_presence_outlive_the_node_that_started_them(start_server, door):
    doomed = start_server(grace_seconds=0)
    dying, living = door(doomed), door(start_server(grace_seconds=0))
    table, players = await dying.started()
    await dying.socket(table, players[0])
    await dying.socket(table)
    watcher = await living.socket(table, players[1])
    await watcher.sees_present([0, 1], 1)
    bots = await dying.table(players[0], bot_pace="instant")
    for _ in range(2):
        await dying.send(bots, players[0], command("add_bot", level="easy"))
    clocked = await dying.seated(players, turn_seconds=1)
    doomed.kill()

    await watcher.sees_present([1], 0)
    for id, reason, placed in [(clocked, "timeout", 4), (bots, "completed", 24)]:
        await (await living.socket(id)).sees(lambda view: view["status"] == "ended")
        log = await living.log(id)
        assert (log[-1]["reason"], len(of_type(log, "card_placed")), audit(log).fault) == (reason, placed, None)


async def test_sigterm_acknowledges_every_append_that_it_made_and_closes_with_1012(start_server, nodes, door, near):
    server = start_server(prefix=nodes[0].prefix, grace_seconds=0)
    node, players = door(server), await near.players(2)
    tables = [await node.seated(players, hands=100) for _ in range(10)]
    sockets = [(table, await node.socket(table, player)) for table in tables for player in players]
    silent = await node.dial(tables[0])
    playing = asyncio.gather(*(socket.play_out() for _, socket in sockets), return_exceptions=True)
    await (await node.socket(tables[-1])).reaches(20)
    server.signal(signal.SIGTERM)

    for closed in await playing:
        assert isinstance(closed, ConnectionClosed)
        assert closed.rcvd.code == 1012
    assert await silent.close_code() in (1012, 4400)
    assert await asyncio.to_thread(server.wait) == 0
    for table in tables:
        acks = [frame for id, socket in sockets if id == table for frame in socket.frames if "ack" in frame]
        assert len(of_type(await near.log(table), "card_placed")) == len(acks)


async def test_the_first_player_back_at_a_tournaments_table_leaves_the_other_their_grace(start_server, door):
    server = start_server(grace_seconds=60)
    node = door(server)
    first, second = await node.players(2)
    cup = await Cup.create(node, [first, second], rounds=1, show_seconds=3)
    table = (await cup.send("start"))["pairings"][0]["table"]
    server.kill()

    await asyncio.sleep(3.1)  # an outage, in which the time to sit down runs out
    node = door(server.start())
    await node.send(table, first, command("join"))
    await asyncio.sleep(1)  # several polls of the clocks
    assert (await node.send(table, second, command("join")))["view"]["status"] == "playing"
