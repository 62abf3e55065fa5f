"""A damaged log is refused by its own code, and stops nothing else."""

import asyncio
import sqlite3
from contextlib import closing

import httpx
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.archive.stores import (
    ANN,
    BOB,
    move,
    move_all,
    new_store,
    quiet,
    record,
    record_all,
    redis_of,
    rewrite,
    started,
    table,
)
from tests.clients.cli.terminals import invoke
from tests.support.waiting import eventually
from threerows_services.errors import SetupError
from threerows_services.eventstore.errors import DamagedLog
from threerows_services.ops.backup import back_up
from threerows_services.ops.check import check
from threerows_services.ops.opening import open_core
from threerows_services.ops.rebuild import rebuild
from threerows_services.ops.restore import restore
from threerows_services.ops.set_aside import put_back, set_aside
from threerows_services.results.lists import Filter

GAME = "east-west"


def delete(place):
    return lambda redis, stream: redis.xdel(stream, redis.xrange(stream)[place][0])


def copy_without_one(redis, stream):
    entries = redis.xrange(stream)
    redis.delete(stream)
    for id, fields in entries[:5] + entries[6:]:
        redis.xadd(stream, fields, id)


IN_REDIS = {
    "a changed byte": lambda redis, stream: rewrite(redis, stream, b"card_placed", b"card_plbced"),
    "a byte that is not text": lambda redis, stream: rewrite(redis, stream, b"Ann", b"A\xffn"),
    "a seat that does not exist": lambda redis, stream: rewrite(redis, stream, b'placed","seat":', b'placed","seat":7'),
    "an unknown game": lambda redis, stream: rewrite(redis, stream, b"east-west", b"east-wesd"),
    "a gap": copy_without_one,
    "the first entry deleted": delete(0),
    "an entry deleted": delete(5),
    "the last entry deleted": delete(-1),
    "every entry deleted": lambda redis, stream: redis.xtrim(stream, 0, approximate=False),
    "a key of another type": lambda redis, stream: redis.set(stream, "oops"),
}
IN_ARCHIVE = {
    "a spoilt chunk": "UPDATE chunks SET entries = substr(entries, 1, 200) WHERE id = ?",
    "a lost chunk": "DELETE FROM chunks WHERE id = ?",
}


@pytest.mark.parametrize("damage", [*IN_REDIS, *IN_ARCHIVE])
async def test_every_tool_names_a_damaged_log_and_finishes_the_rest(redis_url, tmp_path, damage):
    settings = new_store(redis_url, f"sqlite:///{tmp_path / 'archive'}")
    async with started(settings) as core:
        bad, good = (await table(core, ANN, BOB, end="play")).keys, (await table(core, ANN, BOB)).keys
        if damage in IN_REDIS:
            with redis_of(settings) as redis:
                IN_REDIS[damage](redis, bad.stream)
        await move_all(core)
        if damage in IN_ARCHIVE:
            with closing(sqlite3.connect(tmp_path / "archive")) as database, database:
                database.execute(IN_ARCHIVE[damage], [bad.id])

    async with open_core(settings) as core:
        with pytest.raises(DamagedLog):
            await core.tables.open(bad.id)
        for report in (
            await check(core, quiet),
            await rebuild(core, quiet),
            await back_up(core, tmp_path / "file", quiet),
        ):
            assert (report.counts["table"], [found.keys.id for found in report.damaged]) == (1, [bad.id])
        assert [found.id for found in (await core.finder.tables(Filter(games=(GAME,)), None, 1))[0]] == [good.id]
        assert (await record(core, ANN)).won == 1

        with pytest.raises(SetupError, match="is sound"):
            await set_aside(core, good.id)
        await set_aside(core, bad.id)
        assert (await rebuild(core, quiet)).damaged == (await check(core, quiet)).damaged == []
        await put_back(core, bad.id)
        assert len((await check(core, quiet)).damaged) == 1

    with pytest.raises(SetupError, match=f"table {bad.id}.*--skip-damaged"):
        await restore(new_store(redis_url), tmp_path / "file", quiet)
    report = await restore(new_store(redis_url), tmp_path / "file", quiet, skip_damaged=True)
    assert (report.counts["table"], [found.keys.id for found in report.damaged]) == (1, [bad.id])


async def test_a_rebuild_mends_a_log_that_is_damaged_in_redis_from_the_journal(redis_url, sqlite_url):
    settings = new_store(redis_url, sqlite_url)
    async with started(settings) as core:
        live = await table(core, ANN, BOB, end="play")
        await record_all(core)
        with redis_of(settings) as redis:
            IN_REDIS["a changed byte"](redis, live.keys.stream)
        assert len((await check(core, quiet)).damaged) == 1
        assert (await rebuild(core, quiet)).damaged == (await check(core, quiet)).damaged == []
        assert (await core.tables.reader.head(live.keys)).state == live.state


async def test_a_server_refuses_a_damaged_table_logs_it_once_and_goes_on(redis_url, start_server, tmp_path):
    settings = new_store(redis_url)
    async with started(settings) as core:
        (ann, token), (bob, _) = [await core.players.register(name) for name in ("Ann", "Bob")]
        players = ann.actor, bob.actor
        ended = [(await table(core, *players, end="play")).keys for _ in range(4)]
        filling = await table(core, bob.actor, end="waiting", quick_match=True)
        timed = await table(core, *players, end="playing", turn_seconds=1)
        await move(timed, players)
    with redis_of(settings) as redis:
        for keys in (ended[0], timed.keys):
            rewrite(redis, keys.stream, b"card_placed", b"card_plbced")
        rewrite(redis, filling.keys.stream, b"player_joined", b"player_jpined")
        redis.hset(f"{settings.prefix}:{{0}}:quick", f"{GAME}|2", filling.keys.id)
    server = start_server(prefix=settings.prefix)

    async with httpx.AsyncClient(base_url=server.url, headers={"authorization": f"Bearer {token}"}) as http:

        async def counted():
            return (await http.get("/v1/me")).json()["records"][0]["played"] == 3

        await eventually(counted, "the sound tables to be counted")
        sound = [keys.id for keys in reversed(ended[1:])]
        for path in ("/v1/tables", f"/v1/players/{ann.id}/tables"):
            assert [found["table"] for found in (await http.get(path)).json()["tables"]] == sound
        assert (await http.get("/v1/export")).text.count('"table_ended"') == 3
        for rest in ("", "/events", "/log", "/analysis"):
            answer = await http.get(f"/v1/tables/{ended[0].id}{rest}")
            assert (answer.status_code, answer.json()["code"], answer.json()["retry"]) == (410, "damaged", False)
        assert (await http.post("/v1/quick-match", json={"game": GAME})).json()["table"] != filling.keys.id
    async with connect(f"ws{server.url[4:]}/v1/tables/{timed.keys.id}/socket") as socket:
        await socket.send('{"type": "hello"}')
        with pytest.raises(ConnectionClosed) as closed:
            while True:
                await socket.recv()
    assert (closed.value.rcvd.code, "damaged" in closed.value.rcvd.reason) == (4404, True)
    assert server.logs().count(f"table {ended[0].id} is damaged") == 1

    async def run(*words):
        return await asyncio.to_thread(invoke, *words, "--redis-url", redis_url, "--prefix", settings.prefix)

    checked, listed, refused = (
        await run("check"),
        await run("admin", "tables"),
        await run("admin", "end", timed.keys.id),
    )
    assert (checked.exit_code, f"Damaged: table {ended[0].id}: entry " in checked.output) == (3, True)
    assert (listed.exit_code, timed.keys.id in listed.stdout) == (0, False)
    assert (refused.exit_code, "set-aside" in refused.output) == (1, True)
    assert (await run("admin", "set-aside", timed.keys.id)).exit_code == 0
    assert httpx.get(f"{server.url}/v1/tables/{timed.keys.id}").status_code == 404
