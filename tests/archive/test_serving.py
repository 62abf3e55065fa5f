"""Servers with an archive: no client can tell, and play goes on while it is away."""

import asyncio
import json
import re
from pathlib import Path
from types import SimpleNamespace

import duckdb
import httpx
import pytest
from msgspec.structs import replace
from redis import Redis
from websockets.asyncio.client import connect

from tests.archive.stores import new_store
from tests.clients.cli.terminals import invoke
from tests.maintenance.room import answers, furnish, store_of, tool
from tests.support.playing import play_out, two_seated
from tests.support.postgresql import PostgreSQL, new_database, postgresql_programs
from tests.support.processes import free_port
from tests.support.waiting import eventually, wait_until
from threerows_client import Client
from threerows_services.errors import SetupError
from threerows_services.ops.opening import prepare_store
from threerows_services.redis.own import running_url

ENDED = {"long", "private", "resigned", "rated", "rated again"}


def tables_in_redis(redis_url, prefix):
    with Redis.from_url(redis_url, protocol=2) as redis:
        return {key.decode().rpartition(":")[2] for key in redis.scan_iter(f"{prefix}:*}}:table:*", 10_000)}


def said(url, tokens, tables):
    """All that `answers` has, and what only an archive could get wrong."""
    found, ann = answers(url, tokens, tables), next(iter(tokens.values()))
    paths = ["/v1/export", "/v1/tables?order=ended&limit=2", "/v1/tables?mine=true&bots=false"]
    paths += [
        f"/v1/tables/{tables['long']}{rest}" for rest in ("/log", "?at=70&reveal=true", "/events?after=299&limit=5")
    ]
    with httpx.Client(base_url=url, headers={"authorization": f"Bearer {ann}"}) as http:
        return found | {path: http.get(path).raise_for_status().text for path in paths}


@pytest.fixture(scope="module")
def room(start_module_server, postgresql_url):
    """A store that was filled with no archive and then given one. Its node caches next to nothing."""
    old = start_module_server(archive_after_seconds=0)
    tokens, tables = asyncio.run(furnish(old.url))
    before = said(old.url, tokens, tables)
    in_redis = tables_in_redis(**store_of(old))
    old.stop()
    with Redis.from_url(old.settings["redis_url"], protocol=2) as redis:
        redis.delete(f"{old.prefix}:{{0}}:nodes")  # its heartbeat would take seconds to lapse
        redis.hdel(f"{old.prefix}:{{0}}:meta", "attached")
    archive = {"archive_url": new_database(postgresql_url)}
    server = start_module_server(**archive, archive_after_seconds=0, cached_tables=1, metrics_port=free_port())
    remaining = {id for name, id in tables.items() if name not in ENDED}
    wait_until(lambda: tables_in_redis(**store_of(server)) == remaining, "the ended tables to move", 60)
    store = store_of(server) | archive
    return SimpleNamespace(
        server=server, old=old, store=store, tokens=tokens, tables=tables, before=before, shared=in_redis
    )


def test_a_node_without_an_archive_says_so_and_no_log_leaves_redis(room):
    assert "--archive-url" in room.old.logs()
    assert room.shared == set(room.tables.values())


def test_every_answer_is_the_same_after_the_move_a_rebuild_and_a_restore(room, start_server, sqlite_url, tmp_path):
    assert said(room.server.url, room.tokens, room.tables) == room.before
    assert tool("rebuild", **room.store).returncode == 0
    assert said(room.server.url, room.tokens, room.tables) == room.before

    assert f"{len(room.tables)} tables and 3 players" in tool("backup", tmp_path / "backup", **room.store).stdout
    store = {"redis_url": room.store["redis_url"], "prefix": f"{room.server.prefix}b", "archive_url": sqlite_url}
    assert tool("restore", tmp_path / "backup", "--keep-deals", **store).returncode == 0
    assert tables_in_redis(store["redis_url"], store["prefix"]) == tables_in_redis(**store_of(room.server))
    assert said(start_server(**store).url, room.tokens, room.tables) == room.before
    assert room.tables["long"] in tool("admin", "tables", "--status", "ended", **room.store).stdout


def test_an_export_verifies_and_the_docs_query_reads_it(room, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("THREEROWS_CONFIG_DIR", str(tmp_path))
    ann, server = next(iter(room.tokens.values())), ("--server", room.server.url)
    assert invoke("export", *server, "--token", ann, "-o", "games.jsonl").output == "Exported 5 logs to games.jsonl\n"
    events = [json.loads(line) for line in Path("games.jsonl").read_text().splitlines()]
    ends = [event["at"] for event in events if event["type"] == "table_ended"]
    assert ends == sorted(ends)
    assert invoke("verify", "games.jsonl").output.startswith("OK: 5 logs verified")

    (query,) = re.findall(
        r"```sql\n(WITH.*?)```", (Path(__file__).parents[2] / "docs/results.md").read_text(), re.DOTALL
    )
    assert {(game, matches) for game, matches, *_ in duckdb.sql(query).fetchall()} == {
        ("east-west", 4),
        ("chinese-poker", 1),
    }

    assert "Exported 4 logs" in invoke("export", *server).output
    assert "Exported 2 logs" in invoke("export", *server, "--rated", "--since", "2020-01-01").output
    assert "Exported 1 log\n" in invoke("export", *server, "--token", ann, "--until", ends[0] + 1).output
    assert "2026-01-31" in invoke("export", *server, "--since", "31/01/2026").output
    refused = invoke("export", *server, "--token", "wrong", "-o", "none.jsonl")
    assert (refused.exit_code, [path.name for path in tmp_path.glob("*none*")]) == (1, [])


async def test_an_archived_table_has_a_socket_an_analysis_a_rematch_and_its_idempotency_key(room):
    async with Client(room.server.url) as ann, Client(room.server.url) as bob:
        await asyncio.gather(ann.register("Ann"), bob.register("Bob"))
        async with httpx.AsyncClient(
            base_url=room.server.url, headers={"authorization": f"Bearer {ann.token}"}
        ) as http:

            async def create():
                body = {"game": "east-west", "private": True}
                return (await http.post("/v1/tables", json=body, headers={"idempotency-key": "k"})).json()["table"]

            async def send(id, type):
                return (await http.post(f"/v1/tables/{table}/commands", json={"type": type, "id": id})).json()

            async def moved():
                return table not in tables_in_redis(**store_of(room.server))

            table = await create()
            await send("a", "join")
            await bob.send(table, {"type": "join"})
            resigned = await send("b", "resign")
            await eventually(moved, "the table to move")
            await ann.view(room.tables["long"])  # so that the node forgets it
            assert (await create(), await send("b", "resign")) == (table, resigned)
            assert (await http.get(f"/v1/tables/{room.tables['long']}/analysis?hand=5")).status_code == 202
            async with connect(f"ws{room.server.url[4:]}/v1/tables/{table}/socket") as socket:
                await socket.send(json.dumps({"type": "hello", "after": 0}))
                assert len(json.loads(await socket.recv())["events"]) == resigned["seq"]
                rematch = (await send("c", "rematch"))["view"]["rematch"]
                while rematch not in await socket.recv():
                    pass
            await eventually(moved, "the offer to follow it")
            assert (await bob.view(table)).rematch == rematch


async def test_a_store_refuses_a_node_with_no_archive_or_with_another(redis_url, tmp_path):
    own, other = (new_store(redis_url, f"sqlite:///{tmp_path / name}") for name in ("own", "other"))
    for settings in (own, other):
        await prepare_store(settings)
    wrong = {
        "": "Name it with --archive-url",
        other.archive_url: "is another archive",
        f"sqlite:///{tmp_path / 'typo'}": "holds no archive",
        f"postgresql://cards:secret@127.0.0.1:{free_port()}/cards": r"Cannot use the archive at postgresql://cards:\*\*\*@",
        "mysql://host/cards": "must be sqlite",
        "sqlite://": "must be sqlite",
    }
    for url, cause in wrong.items():
        with pytest.raises(SetupError, match=cause):
            await prepare_store(replace(own, archive_url=url))
    with pytest.raises(SetupError, match="belongs to another store"):
        await prepare_store(new_store(redis_url, own.archive_url))
    assert not (tmp_path / "typo").exists()
    with Redis.from_url(redis_url, protocol=2) as redis:
        assert redis.hget(f"{own.prefix}:{{0}}:meta", "format") == b"3"  # which earlier releases refuse


async def test_a_server_with_its_own_redis_archives_into_its_folder_though_redis_is_full(start_server):
    server = start_server(redis_url=None, prefix=None, archive_after_seconds=1)
    folder = server.settings["data_dir"]
    async with two_seated(server.url, server.url) as seats:
        await play_out(*seats)
    with Redis.from_url(running_url(folder), protocol=2) as redis:
        redis.config_set("maxmemory", 1)
    wait_until(lambda: not tables_in_redis(running_url(folder), "threerows"), "the table to move")
    assert (folder / "archive" / "archive.sqlite3").stat().st_mode & 0o777 == 0o600
    assert tool("check", data_dir=folder).stdout == "Sound: 1 table\n"
    server.stop()
    assert [path.name for path in (folder / "archive").iterdir()] == ["archive.sqlite3"]  # its log is merged


@pytest.mark.slow
@pytest.mark.skipif(not postgresql_programs(), reason="needs PostgreSQL")
async def test_while_the_archive_is_away_play_goes_on_and_tables_wait(start_server):
    async def play():
        async with two_seated(server.url, server.url) as seats:
            await play_out(*seats)
            return seats[0].id

    def backlog():
        return re.search(r"\nthreerows_archive_backlog (\S+)", httpx.get(f"http://127.0.0.1:{port}/metrics").text)[1]

    with PostgreSQL() as postgresql:
        port = free_port()
        server = start_server(archive_url=postgresql.url, archive_after_seconds=0, metrics_port=port)
        async with Client(server.url) as ann:
            await ann.register("Ann")
            archived, signed_in = (await ann.create_table("east-west")).table, {"authorization": f"Bearer {ann.token}"}
            for command in {"type": "join"}, {"type": "add_bot", "level": "easy"}, {"type": "resign"}:
                await ann.send(archived, command)
        wait_until(lambda: not tables_in_redis(**store_of(server)), "the table to move")
        postgresql.crash()
        server.stop()
        server.start()
        waiting = await play()
        wait_until(lambda: backlog() == "1.0", "the metric to show the backlog")
        with httpx.Client(base_url=server.url) as http:
            assert [http.get(path).json()["code"] for path in (f"/v1/tables/{archived}", "/v1/export")] == [
                "unavailable"
            ] * 2
            assert all(
                http.get(path).is_success for path in (f"/v1/tables/{waiting}", "/v1/tables?status=playing", "/readyz")
            )
            assert http.get("/v1/me", headers=signed_in).json()["records"][0]["played"] == 1
            assert http.post("/v1/quick-match", json={"game": "east-west"}, headers=signed_in).is_success
            assert http.get("/v1/tables/nosuchtable").status_code == 404
            postgresql.start()
            wait_until(lambda: backlog() == "0.0", "the backlog to clear")
            assert [found["table"] for found in http.get("/v1/tables?status=ended").json()["tables"]] == [
                waiting,
                archived,
            ]
