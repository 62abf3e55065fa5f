"""Malformed, oversized and deeply nested frames: the right code, an unchanged log, other games undisturbed."""

import asyncio
import json
import sys
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode

from benchmarks import usage
from tests.api.wire import command, play_out

LIMIT = 64 * 1024
MALFORMED = [
    "",
    "{",
    "null",
    "[]",
    "{}",
    '{"type": "resign"}',
    '{"type": "resign", "id": 7}',
    '{"type": "resign", "id": "\\ud800"}',
    '{"type": "hello"}',
    '{"type": "ping", "\\u001b[2J": 1}',
    "[" * 60_000,
    '{"a":' * 10_000 + "1" + "}" * 10_000,
    json.dumps(command("resign")).encode(),
    [b'{"type": "resign",', b'"id": "binary fragments"}'],
]


async def test_a_frame_that_cannot_be_read_gets_an_error_and_the_socket_stays_open(near, stored):
    table, players = await near.started()
    mover, move = await near.next_move(table, players)
    socket, before = await near.socket(table, mover), stored.entries(table)
    playing = asyncio.create_task(play_out(*await near.started(), near))
    for frame in MALFORMED:
        error = await socket.ask(frame)
        assert (error["id"], error["code"], error["retry"]) == (None, "bad_request", False), frame[:60]
        assert error["message"].isprintable()
    assert stored.entries(table) == before
    assert (await socket.ask(json.dumps(move).ljust(LIMIT)))["ack"] == move["id"]
    assert sum(map(len, await playing)) == 24


@pytest.mark.parametrize("sizes", [[LIMIT + 1], [LIMIT * 8], [LIMIT // 2] * 3], ids=str)
async def test_a_message_over_the_limit_closes_only_its_own_socket(near, stored, sizes):
    table, (west, east) = await near.started()
    socket, other, before = await near.socket(table, west), await near.socket(table, east), stored.entries(table)
    parts = [json.dumps(command("resign")).ljust(sizes[0]), *(" " * size for size in sizes[1:])]
    with suppress(ConnectionClosed):
        await socket.say(parts if len(parts) > 1 else parts[0])
    assert await socket.close_code() == 1009
    await other.settle()
    assert stored.entries(table) == before


@pytest.mark.parametrize(
    "frames",
    [
        [Frame(Opcode.CONT, b"{}")],
        [Frame(Opcode.TEXT, b"{", fin=False), Frame(Opcode.TEXT, json.dumps(command("resign")).encode())],
    ],
    ids=["no start", "no end"],
)
async def test_a_fragment_out_of_turn_is_a_protocol_error(near, stored, frames):
    table, (west, _) = await near.started()
    socket, before = await near.socket(table, west), stored.entries(table)
    socket.connection.transport.write(b"".join(frame.serialize(mask=True) for frame in frames))
    assert await socket.close_code() == 1002
    assert stored.entries(table) == before


async def test_a_frame_may_arrive_a_byte_at_a_time(near):
    table, players = await near.started()
    mover, move = await near.next_move(table, players)
    socket = await near.socket(table, mover)
    for byte in Frame(Opcode.TEXT, json.dumps(move).encode()).serialize(mask=True):
        socket.connection.transport.write(bytes([byte]))
        await asyncio.sleep(0)
    assert (await socket.answer())["ack"] == move["id"]


@pytest.fixture
async def watched(start_server, door):
    """A server of its own, whose memory no other test moves, and twelve sockets on it."""
    if sys.platform != "linux":
        pytest.skip("The server's memory is read from /proc")
    server = start_server()
    way = door(server)
    table, _ = await way.started()
    return server, [await way.socket(table) for _ in range(12)]


async def test_sockets_that_send_faster_than_they_are_read_do_not_grow_the_server(watched):
    server, sockets = watched
    before = usage.status_kib(server.pid, "VmRSS")
    for socket in sockets:
        socket.connection.transport.write(Frame(Opcode.PONG, bytes(125)).serialize(mask=True) * 100_000)
    for socket in sockets:
        await socket.say({"type": "ping"})
        await socket.next("pong")
    assert usage.status_kib(server.pid, "VmRSS") - before < 1024 * len(sockets)


async def test_what_follows_a_frame_that_is_far_too_large_is_not_kept(watched):
    server, sockets = watched
    frame, before = Frame(Opcode.TEXT, bytes(256 * LIMIT)).serialize(mask=True), usage.status_kib(server.pid, "VmHWM")
    for socket in sockets:
        socket.connection.transport.write(frame)
        await socket.connection.wait_closed()
    assert usage.status_kib(server.pid, "VmHWM") - before < 2048
