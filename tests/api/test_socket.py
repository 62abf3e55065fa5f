"""The socket: hello, frames, acks and close codes."""

import asyncio
import json
import time

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.api.wire import PATIENCE, command, first_legal


async def test_a_hello_without_after_gets_the_view_and_no_events(near):
    table, (west, _) = await near.started()
    socket, page = await near.socket(table, west), await near.page(table)
    assert socket.welcome == {
        "type": "welcome",
        "seq": page["seq"],
        "head": page["seq"],
        "mark": page["mark"],
        "resync": False,
        "events": [],
        "view": await near.view(table, west),
    }
    assert await socket.read() == {"type": "presence", "online": [0], "spectators": 0}


async def test_only_the_sender_gets_the_ack_on_the_update(near, far):
    table, players = await near.started()
    mover, move = await near.next_move(table, players)
    sender, *tabs = [await door.socket(table, mover) for door in (near, near, far)]
    update = await sender.do(move)
    assert update.keys() == {"type", "seq", "mark", "events", "view", "ack"}
    assert [event["type"] for event in update["events"]] == ["card_placed", "card_drawn"]
    for tab in tabs:
        assert await tab.next("update") | {"ack": move["id"]} == update
        assert "ack" not in tab.frames[-1]


async def test_an_acknowledged_command_is_already_in_redis(near, stored):
    table, players = await near.started()
    mover, move = await near.next_move(table, players)
    update = await (await near.socket(table, mover)).do(move)
    id, fields = stored.entries(table)[-1]
    assert (id, fields["id"]) == (f"{update['seq']}-{update['mark']}", move["id"])


async def test_commands_are_applied_in_the_order_sent_and_each_is_answered_once(near):
    player = await near.player()
    socket = await near.dial(await near.table(player))
    sent = []
    for _ in range(15):  # more than the server reads ahead
        join = command("join")
        sent += [join, command("join"), join, command("leave"), command("leave"), command("fold")]
    await socket.say({"type": "hello", "token": player.token}, *sent)
    await socket.settle()
    answers = [frame for frame in socket.frames if frame["type"] in ("update", "ack", "error")]
    assert [frame.get("ack") or frame["id"] for frame in answers] == [frame["id"] for frame in sent]
    kinds = ["update", "already_seated", "ack", "update", "not_seated", "bad_request"]
    assert [frame.get("code", frame["type"]) for frame in answers] == kinds * 15


async def test_a_socket_sees_from_its_seat_once_its_player_has_joined(near, far):
    me, other = await near.players(2)
    table = await near.table(me, "chinese-poker", seats=2)
    joiner, other_tab = await near.socket(table, me), await far.socket(table, me)
    assert (await joiner.do(command("join", seat=1)))["view"]["seat"] == 1
    await near.send(table, other, command("join"))
    for socket in (joiner, other_tab):
        view = await socket.sees(lambda view: view["status"] == "playing")
        assert view == await near.view(table, me)
        assert [event["cards"] for event in socket.events[-2:]] == [None, view["play"]["cards"][1]]


async def test_a_socket_that_left_sees_nothing_of_its_old_seat(near):
    leaver, *players = await near.players(3)
    table = await near.table(leaver, "chinese-poker", seats=2)
    socket = await near.socket(table, leaver)
    await socket.do(command("join"))
    await socket.do(command("leave"))
    for player in players:
        await near.send(table, player, command("join"))
    view = await socket.sees(lambda view: view["status"] == "playing")
    assert (view["seat"], view["legal"], view["play"]["cards"]) == (None, [], [None, None])
    assert [event["cards"] for event in socket.events[-2:]] == [None, None]


async def test_pings_of_both_kinds_are_answered(near):
    table, _ = await near.started()
    socket, before = await near.socket(table), time.time_ns() // 10**6
    await socket.settle()
    assert before <= socket.frames[-1]["now"] <= time.time_ns() // 10**6
    await asyncio.wait_for(await socket.connection.ping(b"anyone there?"), PATIENCE)


async def test_a_command_may_come_in_fragments(near):
    table, players = await near.started()
    mover, move = await near.next_move(table, players)
    socket = await near.socket(table, mover)

    async def fragments():
        for char in json.dumps(move):
            yield char
            await socket.connection.ping(char.encode() + str(time.time_ns()).encode())

    await socket.connection.send(fragments())
    assert (await socket.answer())["ack"] == move["id"]


async def test_a_command_sent_just_before_closing_is_applied_at_most_once(near, far):
    table, players = await near.started()
    mover = players[(await near.view(table))["to_act"][0]]
    socket = await near.socket(table, mover)
    move, before = first_legal(socket.view), socket.view["seq"]
    await socket.say(move)
    await socket.connection.close()
    assert socket.connection.close_code == 1000
    assert (await far.send(table, mover, move))["view"]["seq"] == before + 2


@pytest.mark.parametrize(
    ("hello", "code"),
    [
        ({"type": "ping"}, 4400),
        (command("join", id="1"), 4400),
        ({}, 4400),
        ("hello", 4400),
        (b'{"type": "hello"}', 4400),
        ({"type": "hello", "after": -1}, 4400),
        ({"type": "hello", "after": 2**64}, 4400),
        ({"type": "hello", "é" * 200: 1}, 4400),
        ({"type": "hello", "token": "nonsense"}, 4401),
        ({"type": "hello", "token": ""}, 4401),
    ],
)
async def test_a_wrong_hello_closes_the_socket(near, hello, code):
    socket = await near.dial(await near.table(await near.player()))
    await socket.say(hello)
    assert (await socket.close_code(), socket.frames) == (code, [])


def test_a_socket_that_says_nothing_is_closed(early_sockets):
    greeted, silent = early_sockets
    with pytest.raises(ConnectionClosed) as closed:
        silent.recv(PATIENCE)
    assert closed.value.rcvd.code == 4400
    greeted.send(json.dumps({"type": "ping"}))
    assert [json.loads(greeted.recv(PATIENCE))["type"] for _ in range(2)] == ["ready", "pong"]


@pytest.mark.parametrize("table", ["nosuchtable", "%7B0%7D", "x" * 300], ids=len)
async def test_a_socket_to_no_table_is_closed(near, table):
    socket = await near.dial(table)
    await socket.say({"type": "hello"})
    assert await socket.close_code() == 4404


async def test_only_a_tables_socket_can_be_opened(near):
    with pytest.raises(InvalidStatus) as refused:
        await near.dial("a/b")
    assert refused.value.response.status_code == 404


@pytest.mark.slow
async def test_a_peer_that_answers_no_pings_goes_offline(near):
    table, (west, east) = await near.started()
    alive, dead = await near.socket(table, west), await near.socket(table, east)
    await alive.sees_present([0, 1], 0)
    dead.connection.transport.pause_reading()
    async with asyncio.timeout(100):
        assert json.loads(await alive.connection.recv())["online"] == [0]
