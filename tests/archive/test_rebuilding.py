"""A rebuild takes nothing away before it has the replacement."""

import asyncio
from itertools import count

import pytest

from tests.archive.stores import (
    ANN,
    BOB,
    TABLES,
    feed,
    move_all,
    new_store,
    people,
    quiet,
    record,
    record_all,
    redis_of,
    started,
    table,
)
from threerows_domain.refusal import Refusal
from threerows_domain.table.commands import Resign
from threerows_services.errors import SetupError
from threerows_services.eventstore.streams import perform
from threerows_services.ops.backup import back_up
from threerows_services.ops.opening import open_core, prepare_store
from threerows_services.ops.rebuild import rebuild
from threerows_services.ops.restore import restore
from threerows_services.players.player import Ban
from threerows_services.results import projection
from threerows_services.results.lists import Filter

GAME = "east-west"
READ_MODELS = {"results", "seats", "records", "months", "checkpoints", "accounts"}


@pytest.fixture(autouse=True)
def small_steps(monkeypatch):
    monkeypatch.setattr(projection, "_ROWS_AT_ONCE", 2)


async def rated_win(core, winner=ANN, loser=BOB):
    await table(core, winner, loser, quick_match=True)
    await record_all(core)


async def projections(core):
    rows = await core.archive.read(lambda sql: {each.name: set(sql.execute(each.select())) for each in TABLES})
    return {name: rows[name] for name in READ_MODELS}, await core.finder.tables(Filter(games=(GAME,)), None, 100)


async def test_wherever_a_rebuild_is_interrupted_nothing_has_changed(redis_url, sqlite_url):
    async with started(new_store(redis_url, sqlite_url)) as core:
        for _ in range(2):
            await move_all(core)
            await asyncio.gather(table(core, ANN, end="waiting"), rated_win(core))
            await rated_win(core)
        before = await projections(core)
        for reports in count():
            seen = count()

            def interrupt(*_, seen=seen, reports=reports):
                if next(seen) == reports:
                    raise InterruptedError

            (outcome,) = await asyncio.gather(rebuild(core, interrupt), return_exceptions=True)
            await record_all(core)
            assert await projections(core) == before
            if not isinstance(outcome, InterruptedError):
                break
        assert (reports > 4, outcome.counts["table"], (await record(core, ANN)).won) == (True, 6, 4)


async def test_matches_that_end_and_move_during_a_rebuild_count_once_and_no_record_ever_falls(redis_url, archive_url):
    settings = new_store(redis_url, archive_url)
    async with started(settings) as core, open_core(settings) as tool:
        wins = 0
        for _ in range(3):
            rebuilding = asyncio.create_task(tool.results.recorder.rebuild())
            while not rebuilding.done() or wins % 4:
                await rated_win(core)
                wins += 1
                if wins % 3 == 0:
                    await move_all(core)
                counted = await record(core, ANN)
                assert (counted.won, counted.rating.matches) == (wins, wins)
            await rebuilding
        live = await projections(core)
        await rebuild(tool, quiet)
        assert await projections(core) == live


async def test_every_projection_comes_back_from_the_logs_and_the_accounts(redis_url, archive_url):
    settings = new_store(redis_url, archive_url)
    async with started(settings) as core:
        ann, bob, cheat = await people(core, "Ann", "Bob", "Cheat")
        await core.accounts.ban(cheat.id, Ban(), void=True)
        await table(core, ann, bob, hands=7, end="play")
        await asyncio.gather(rated_win(core, ann, bob), table(core, ann, end="waiting"))
        await rated_win(core, cheat, ann)
        await move_all(core)
        before = await projections(core)
        with redis_of(settings) as redis:
            redis.delete(*redis.scan_iter(f"{settings.prefix}:*:lobby", 10_000))
        for name in READ_MODELS:
            await core.archive.write(lambda sql, name=name: sql.exec_driver_sql(f"DELETE FROM {name}"))
        await rebuild(core, quiet)
        assert (await projections(core), all(before[0].values())) == (before, True)
        assert (await record(core, ann)).rating.skill.rating == 1611


async def test_a_backup_carries_the_journals_order_so_a_cursor_outlives_a_restore(redis_url, sqlite_url, tmp_path):
    async with started(new_store(redis_url)) as core:
        ended = [(await table(core, *pair, quick_match=True)).keys.id for pair in [(ANN, BOB), (BOB, ANN)] * 2]
        for id in reversed(ended):
            await core.results.journal.writer.write([("table", id)])
        before = await feed(core), await record(core, ANN)
        await back_up(core, tmp_path / "backup", quiet)
    await restore(settings := new_store(redis_url, sqlite_url), tmp_path / "backup", quiet)
    async with open_core(settings) as core:
        assert (await feed(core), await record(core, ANN)) == before
        assert (before[0][0], await feed(core, before[0][1])) == (ended[::-1], ([], before[0][1], False))


async def test_when_redis_is_lost_a_restore_can_keep_the_games_that_ended_since(redis_url, archive_url, tmp_path):
    lost, new = new_store(redis_url, archive_url), new_store(redis_url, archive_url)
    async with started(lost) as core:
        await rated_win(core)
        playing = await table(core, ANN, BOB, end="playing")
        await back_up(core, tmp_path / "backup", quiet)
        await perform(playing, ANN, Resign())
        await rated_win(core)
        before = await projections(core)
    with pytest.raises(SetupError, match="--keep-archive"):
        await restore(new, tmp_path / "backup", quiet)
    await restore(new, tmp_path / "backup", quiet, keep_archive=True)
    async with open_core(new) as core:
        assert await projections(core) == before
        leaders, _ = await core.results.records.leaders(GAME, "people", None, 10)
        assert [(await core.players.find(each.player)).name for each in leaders] == ["Ann", "Bob"]
        with pytest.raises(Refusal, match="not valid"):
            await core.tokens.authenticate(f"{ANN.id}.")
    with pytest.raises(SetupError, match="another archive"):
        await prepare_store(lost)
