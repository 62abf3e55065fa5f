"""When one store is older than the other, nothing that ended is lost or changed, and the server says what it found."""

import asyncio
import os
import shutil

import httpx
import pytest
from msgspec.structs import replace

from tests.archive.stores import (
    ANN,
    BOB,
    copy_of_redis,
    copy_of_sql,
    feed,
    kinds_of_key,
    move,
    move_all,
    new_store,
    people,
    quiet,
    record,
    record_all,
    redis_of,
    started,
    table,
    whole_log,
)
from tests.maintenance.room import tool
from threerows_client import Client
from threerows_client.messages import Join as JoinTable
from threerows_client.messages import Resign as ResignTable
from threerows_domain.table.commands import Rematch, Resign
from threerows_services.errors import ArchiveUnavailable, SetupError, Unavailable
from threerows_services.eventstore.streams import perform
from threerows_services.ops.backup import back_up
from threerows_services.ops.opening import open_core, prepare_store
from threerows_services.players.player import Ban
from threerows_services.results.lists import Filter

EVERY = Filter(games=("east-west",))


async def new_decks(core, id):
    return sum(b"deck_replaced" in b"".join(fields) for _, fields in await whole_log(core, id))


async def rated(door, winner, loser, table=None):
    """Through the SDK. With no `loser` to resign, the match is left in play."""
    if table is None:
        table = (await winner.create_table("east-west", rated=True, turn_seconds=600)).table
        for player in door:
            await player.send(table, JoinTable())
    if loser:
        await loser.send(table, ResignTable())
    return table


async def test_an_older_copy_of_redis_s_folder_changes_no_result_and_the_tools_find_every_game(start_server, tmp_path):
    server = start_server(redis_url=None, prefix=None, archive_after_seconds=0)
    folder = server.settings["data_dir"]
    async with Client(server.url) as ann, Client(server.url) as bob:
        await asyncio.gather(ann.register("Ann"), bob.register("Bob"))
        finished, still_open = await rated([ann, bob], ann, None), await rated([ann, bob], ann, None)
        server.stop()
        shutil.copytree(folder / "redis", tmp_path / "older", ignore=shutil.ignore_patterns("socket"))
        server.start()
        async with Client(server.url) as late:
            await late.register("Late")
            later = [await rated([ann, late], late, ann) for _ in range(5)]
        await rated([], ann, bob, finished)
        before = [
            httpx.get(server.url + path).json()
            for path in ("/v1/tables?status=ended", "/v1/leaderboard?game=east-west")
        ]
        assert len(before[0]["tables"]) == 6

        server.stop()
        shutil.rmtree(folder / "redis")
        shutil.copytree(tmp_path / "older", folder / "redis")
        server.start()
        assert "Redis is older than the archive" in server.logs() and "6 game(s)" in server.logs()
        assert [
            httpx.get(server.url + path).json()
            for path in ("/v1/tables?status=ended", "/v1/leaderboard?game=east-west")
        ] == before
        again = httpx.post(
            f"{server.url}/v1/tables/{finished}/commands",
            json={"type": "resign", "id": "x"},
            headers={"authorization": f"Bearer {ann.token}"},
        )
        assert (again.json()["code"], (await ann.view(later[0])).status) == ("wrong_status", "ended")
        assert [each.table for each in (await ann.me()).tables] == [still_open]
        assert httpx.get(f"{server.url}/v1/tables/{still_open}/log").text.count("deck_replaced") == 1
    assert tool("check", data_dir=folder).stdout == "Sound: 7 tables\n"
    assert "7 tables and 3 players" in tool("backup", tmp_path / "backup", data_dir=folder).stdout


async def test_a_game_that_ends_again_before_anyone_has_noticed_does_not_replace_its_log(redis_url, archive_url):
    settings = new_store(redis_url, archive_url)
    async with started(settings) as core, open_core(settings) as other:
        live = await table(core, ANN, BOB, end="playing", quick_match=True)
        put_back = copy_of_redis(settings)
        await perform(live, BOB, Resign())
        await record_all(core)
        log = await whole_log(core, live.keys.id)
        put_back()
        await perform(await other.tables.open(live.keys.id), ANN, Resign())
        await other.results.journal.writer.write_due()
        assert (await whole_log(core, live.keys.id), (await record(core, ANN)).won) == (log, 1)
        assert not kinds_of_key(settings) & {"table", "lobby", "clocks", "ended"}


async def test_an_older_redis_is_noticed_though_no_game_has_ended_since_and_a_restart_is_not(redis_url, sqlite_url):
    settings = new_store(redis_url, sqlite_url)
    async with started(settings) as core:
        live = await table(core, ANN, BOB, end="playing")
        put_back = copy_of_redis(settings)
        await move(live, [ANN, BOB])
    async with started(settings) as core:
        assert await new_decks(core, live.keys.id) == 0
    put_back()
    for _ in range(2):
        async with started(settings) as core:
            assert await new_decks(core, live.keys.id) == 1


async def test_a_loss_replaces_a_deck_once_however_long_the_stores_take_to_agree(redis_url, sqlite_url, monkeypatch):
    async def away():
        raise Unavailable("a shard is away")

    settings = new_store(redis_url, sqlite_url)
    async with started(settings) as core:
        id, journal = (await table(core, ANN, BOB, end="playing")).keys.id, core.results.journal
        put_back = copy_of_redis(settings)
        await journal.pulse()
        put_back()
        monkeypatch.setattr("threerows_services.results.results._JUST_NOW_MS", 1)
        monkeypatch.setattr(journal.follower, "follow", away)
        for _ in range(3):
            with pytest.raises(Unavailable):
                await journal.reconcile()
        assert await new_decks(core, id) == 1


async def test_what_sql_has_lost_is_written_again_and_the_feed_misses_nothing(redis_url, archive_url, caplog):
    settings = new_store(redis_url, archive_url)
    async with started(settings) as core:
        ann, bob, cheat = await people(core, "Ann", "Bob", "Cheat")
        kept = [(await table(core, cheat, bob, quick_match=True)).keys.id for _ in range(20)]
        await move_all(core)
        put_back = copy_of_sql(settings)
        await core.accounts.ban(cheat.id, Ban(), void=True)
        await core.results.recorder.rebuild()
        lost = [(await table(core, *pair, quick_match=True)).keys.id for pair in [(ann, bob), (bob, ann), (ann, bob)]]
        await record_all(core)
        (ids, cursor, _), before = await feed(core), await record(core, bob)

        put_back()
        await record_all(core)
        assert (await feed(core), await record(core, bob)) == ((ids, cursor, False), before)
        assert (sorted(ids), "lacks 3 game(s) that Redis still has" in caplog.text) == (sorted(kept + lost), True)

        put_back()  # and this time a newer game takes the first lost one's place
        newer = await table(core, ann, bob)
        with pytest.raises(ArchiveUnavailable):
            await core.results.journal.writer.write_due()
        await move_all(core)
        again, _, resync = await feed(core, cursor)
        assert (resync, {*lost, newer.keys.id} <= {*again}, len(again) < len(ids)) == (True, True, True)


async def test_games_that_are_gone_from_both_stop_a_start_until_the_operator_gives_them_up(
    redis_url, archive_url, tmp_path
):
    settings = new_store(redis_url, archive_url)
    store = {"redis_url": redis_url, "prefix": settings.prefix, "archive_url": archive_url}
    async with started(settings) as core:
        kept = await table(core, ANN, BOB)
        await move_all(core)
        assert "not lost" in tool("admin", "forget-archive", "--yes", **store).stderr
        put_back = copy_of_sql(settings)
        await perform(kept, ANN, Rematch())
        gone = await table(core, ANN, BOB)
        await move_all(core)
        held = await table(core, ANN, BOB)
        await record_all(core)
        put_back()
        with pytest.raises(SetupError, match=f"lacks 1 game.*{gone.keys.id}.*forget-archive"):
            await record_all(core)
        with pytest.raises(ArchiveUnavailable):
            await core.finder.tables(replace(EVERY, status="ended"), None, 10)
    with pytest.raises(SetupError, match="older than Redis"):
        await prepare_store(settings)
    assert tool("backup", tmp_path / "backup", **store).returncode == 1

    assert "Gave up 1 game." in tool("admin", "forget-archive", "--yes", **store).stdout
    async with started(settings) as core:
        assert ((await feed(core))[0], (await record(core, ANN)).won) == ([kept.keys.id, held.keys.id], 2)
        assert (await back_up(core, tmp_path / "backup", quiet)).damaged == []


async def test_a_store_whose_archive_is_lost_altogether_goes_on_with_what_redis_has(redis_url, tmp_path):
    settings = new_store(redis_url, f"sqlite:///{tmp_path / 'folder' / 'archive'}")
    async with started(settings) as core:
        await table(core, ANN, BOB)
        await move_all(core)
        held = await table(core, ANN, BOB)
        await record_all(core)
    shutil.rmtree(tmp_path / "folder")
    with pytest.raises(SetupError, match="admin forget-archive"):
        await prepare_store(settings)
    store = {"redis_url": redis_url, "prefix": settings.prefix, "archive_url": settings.archive_url}
    assert "Gave up 1 game." in tool("admin", "forget-archive", "--yes", **store).stdout
    async with started(settings) as core:
        assert (await feed(core))[0] == [held.keys.id]


async def test_an_archive_that_was_given_up_and_turns_up_brings_its_games_back(redis_url, tmp_path):
    settings = new_store(redis_url, f"sqlite:///{tmp_path / 'folder' / 'archive'}")
    async with started(settings) as core:
        ended = await table(core, ANN, BOB)
        await move_all(core)
    (tmp_path / "folder").rename(tmp_path / "away")
    store = {"redis_url": redis_url, "prefix": settings.prefix, "archive_url": settings.archive_url}
    assert "Gave up 1 game." in tool("admin", "forget-archive", "--yes", **store).stdout
    (tmp_path / "away").rename(tmp_path / "folder")
    async with started(settings) as core:
        assert (await core.tables.open(ended.keys.id)).state.status == "ended"


async def test_the_feed_and_a_backup_give_a_game_of_which_redis_has_lost_all_trace(redis_url, sqlite_url, tmp_path):
    settings = new_store(redis_url, sqlite_url)
    async with started(settings) as core, open_core(settings) as reader, open_core(settings) as tools:
        put_back = copy_of_redis(settings)
        ended = await table(core, ANN, BOB)
        await record_all(core)
        put_back()
        assert (await feed(reader))[0] == [ended.keys.id]
        with redis_of(settings) as redis:
            assert redis.hdel(ended.keys.archived, ended.keys.name)
        assert (await back_up(tools, tmp_path / "backup", quiet)).counts["table"] == 1


async def test_with_no_archive_named_a_lost_file_is_filled_again_and_a_tool_elsewhere_needs_none(redis_url, tmp_path):
    settings = replace(new_store(redis_url), data_dir=str(tmp_path / "data"))
    async with started(settings) as core:
        ann, bob = await people(core, "Ann", "Bob")
        ended = [(await table(core, *pair, quick_match=True)).keys.id for pair in [(ann, bob), (bob, ann)] * 3]
        for id in reversed(ended):
            await core.results.journal.writer.write([("table", id)])
        before = await feed(core), await record(core, ann)
    store = {"redis_url": redis_url, "prefix": settings.prefix}
    assert len(tool("admin", "tables", "--status", "ended", **store).stdout.splitlines()) == 6

    shutil.rmtree(tmp_path / "data")
    assert "6 tables and 2 players" in tool("backup", tmp_path / "backup", **store).stdout
    assert "server's machine" in tool("rebuild", **store).stderr
    with redis_of(settings) as redis:
        redis.hdel(f"{settings.prefix}:{{0}}:meta", "attached")  # or it would wait for a heartbeat
    async with started(settings) as core:
        assert (await feed(core), await record(core, ann)) == before


async def test_a_node_on_another_machine_says_that_it_needs_postgresql(start_server, tmp_path):
    server = start_server()
    (file,) = (server.settings["data_dir"] / "stores").glob("*.sqlite3")
    os.rename(file, file.with_name("out of reach"))
    elsewhere = replace(new_store(server.settings["redis_url"]), prefix=server.prefix, data_dir=str(tmp_path / "other"))
    with pytest.raises(SetupError, match="several machines need PostgreSQL"):
        await prepare_store(elsewhere)
    assert not (tmp_path / "other").exists()
