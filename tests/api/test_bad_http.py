"""Malformed, oversized and deeply nested requests: the right code, an unchanged log, other games undisturbed."""

import asyncio
import json
from contextlib import suppress

import pytest

from tests.api.wire import PATIENCE, body, command, play_out, refusal

LIMIT = 64 * 1024
MALFORMED = [
    b"",
    b"{",
    b"null",
    b"[]",
    b'"join"',
    b"{}{}",
    b"\xff\xfe{\x00}\x00",
    b'{"name": "\xc3", "game": "\xc3", "type": "join", "id": "\xc3"}',
    b'{"\\u001b[2J\\n": 1}',
    b"[" * 60_000,
    b'{"game": "east-west", "options": ' + b'{"a":' * 10_000 + b"1" + b"}" * 10_001,
    b'{"game": "east-west", "options": {"ace_low_straight": ' + b"[" * 500 + b"]" * 500 + b"}}",
    b'{"game": "east-west", "seats": ' + b"9" * 10_000 + b"}",
]


def padded(sent, size):
    return json.dumps(sent).encode().ljust(size)


async def in_chunks(content):
    for start in range(0, len(content), 4096):
        yield content[start : start + 4096]


async def raw_answer(node, *pieces):
    """The status of the answer to these bytes; `None` if the server hung up first."""
    reader, writer = await asyncio.open_connection("127.0.0.1", node.port)
    try:
        with suppress(ConnectionError):
            for piece in pieces:
                writer.write(piece)
                await writer.drain()
            line = await asyncio.wait_for(reader.readline(), PATIENCE)
            return int(line.split()[1]) if line else None
    finally:
        writer.close()


async def test_every_route_refuses_what_it_cannot_read(near, stored):
    table, (west, _) = await near.started()
    before, other = stored.entries(table), await near.started()
    playing = asyncio.create_task(play_out(*other, near))
    paths = ["/v1/players", "/v1/tables", "/v1/quick-match", "/v1/rank", "/v1/score", f"/v1/tables/{table}/commands"]
    for path in paths:
        for content in MALFORMED:
            response = await near.post(path, content, west)
            assert refusal(response) == (400, "bad_request"), (path, content[:60])
            assert len(response.content) < 1000
        large = padded({}, LIMIT + 1)
        for content in (large, in_chunks(large)):
            assert refusal(await near.post(path, content, west)) == (413, "too_large"), path
    assert stored.entries(table) == before
    assert sum(map(len, await playing)) == 24


@pytest.mark.parametrize(
    "sent",
    [
        {"type": "join"},
        {"id": "1"},
        command("join", id=""),
        command("join", id="x" * 65),
        command("join", id=1),
        command("join", seat="0"),
        command("join", seat=-1),
        command("join", entropy="x" * 65),
        command("join", player="someone else"),
        command("ping"),
    ],
    ids=range(10),
)
async def test_a_command_of_the_wrong_shape_is_refused(near, sent):
    player = await near.player()
    table = await near.table(player)
    assert refusal(await near.offer(table, player, sent)) == (400, "bad_request")
    assert len(await near.log(table)) == 1


async def test_input_at_the_limits_is_accepted(near, far):
    player = await near.player()
    table, join = await near.table(player), command("join", id='🂡\x00\r\n"{0}: '.ljust(64, "é"), entropy="x" * 64)
    assert body(await near.offer(table, player, in_chunks(padded(join, LIMIT))))["seq"] == 2
    assert body(await far.offer(table, player, padded(join, LIMIT)))["seq"] == 2


async def test_a_request_that_breaks_off_changes_nothing(near, nodes):
    player = await near.player()
    table, join = await near.table(player), json.dumps(command("join"))
    head = f"POST /v1/tables/{table}/commands HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {player.token}\r\n"
    _, writer = await asyncio.open_connection("127.0.0.1", nodes[0].port)
    writer.write(f"{head}Content-Length: {len(join) + 1}\r\n\r\n{join}".encode())
    await near.view(table)
    writer.close()
    assert await raw_answer(nodes[0], f"{head}Content-Length: {10**12}\r\n\r\n".encode()) == 413
    assert await raw_answer(nodes[0], b"\x16\x03\x01 not HTTP\r\n\r\n") == 400
    assert len(await near.log(table)) == 1


@pytest.mark.parametrize("start", [b"GET /healthz HTTP/1.1\r\nHost: x\r\nPadding: ", b"GET /healthz?"])
async def test_an_endless_request_head_is_cut_off(near, nodes, start):
    assert await raw_answer(nodes[0], start, *[b"x" * 16384] * 64) in (413, None)
    assert await near.read("/healthz") == {"status": "ok"}


@pytest.mark.slow
async def test_a_request_that_never_ends_is_hung_up_on(nodes):
    starts = [b"", b"GET /healthz HTTP/1.1\r\n", b"POST /v1/players HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n{"]
    assert await asyncio.gather(*(raw_answer(nodes[0], start) for start in starts)) == [None] * 3


async def test_an_offer_to_upgrade_to_http2_is_ignored(near):
    """Java's HttpClient and `curl --http2` make it with every request."""
    offer = {"connection": "Upgrade, HTTP2-Settings", "upgrade": "h2c", "http2_settings": "AAMAAABkAAQCAAAAAAIAAAAA"}
    for name in ("First", "Second"):
        assert body(await near.post("/v1/players", {"name": name}, **offer), 201)["name"] == name
