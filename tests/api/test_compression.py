"""Reads are compressed for the clients that ask. Moves and tokens never are."""

import asyncio
import gzip
import random
from pathlib import Path

import pytest

from tests.api.wire import first_legal
from threerows_api.compression import Compressed
from threerows_api.endpoints import ROUTE_GROUPS, openapi

LOG = (Path(__file__).parents[1] / "fixtures/format-1/east-west.jsonl").read_bytes()


async def test_answers_logs_and_exports_are_the_same_with_gzip_and_smaller(near):
    table, players = await near.started("pineapple")
    mover = players[(await near.view(table))["to_act"][0]]
    moved = await near.offer(table, mover, first_legal(await near.view(table, mover)))
    assert (moved.status_code, moved.headers.get("content-encoding")) == (200, None)
    await near.send(table, mover, {"type": "resign", "id": "last"})

    for method, path, sent in [
        ("GET", f"/v1/tables/{table}/events", None),
        ("GET", f"/v1/tables/{table}/log", None),
        ("GET", "/openapi.json", None),
        ("POST", "/v1/verify", LOG),
    ]:
        plain, packed = [
            await near.http.request(method, path, content=sent, headers={"Accept-Encoding": accepted})
            for accepted in ("gzip;q=0, identity", "br, GZip;q=0.5")
        ]
        assert (plain.status_code, plain.headers.get("content-encoding")) == (200, None), path
        assert (packed.headers["content-encoding"], packed.content) == ("gzip", plain.content), path
        assert "Accept-Encoding" in packed.headers["vary"]
        assert packed.num_bytes_downloaded < 0.6 * plain.num_bytes_downloaded, path
    assert (await near.get("/v1/export", player=mover.id)).headers["content-encoding"] == "gzip"
    assert "content-encoding" not in (await near.get("/healthz")).headers


def test_no_command_and_no_answer_with_a_token_is_compressed():
    document = openapi()

    def holds_token(part):
        if isinstance(part, dict) and "$ref" in part:
            return holds_token(document["components"]["schemas"].get(part["$ref"].split("/")[-1]))
        if isinstance(part, dict):
            return "token" in part.get("properties", ()) or holds_token([*part.values()])
        return isinstance(part, list) and any(map(holds_token, part))

    routes = {route.operation_id: route for group in ROUTE_GROUPS for route in group.routes}
    operations = [operation for methods in document["paths"].values() for operation in methods.values()]
    secret = {operation["operationId"] for operation in operations if holds_token(operation["responses"])}
    moves = {name for name, route in routes.items() if route.path.endswith("/commands")}
    assert secret >= {"createPlayer", "rotateToken"}
    assert moves
    assert [name for name in secret | moves if routes[name].handler().middleware] == []


@pytest.mark.parametrize("streamed", [False, True])
async def test_other_work_goes_on_while_a_long_answer_is_compressed(streamed):
    whole = random.Random(0).randbytes(2**19).hex().encode()
    sent, turns = [], 0

    async def answer(scope, receive, send):
        headers = [] if streamed else [(b"content-length", str(len(whole)).encode())]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        assert bool(sent) == streamed, "a stream's head must not wait for its first line"
        await send({"type": "http.response.body", "body": whole, "more_body": False})

    async def send(message):
        sent.append(message)

    scope = {"type": "http", "headers": [(b"accept-encoding", b"gzip")], "state": {}}
    answering = asyncio.create_task(Compressed(answer)(scope, None, send))
    while not answering.done():
        turns += 1
        await asyncio.sleep(0)
    await answering
    assert turns >= len(whole) / 2**16
    assert b"content-length" not in dict(sent[0]["headers"])
    assert gzip.decompress(b"".join(message["body"] for message in sent[1:])) == whole
