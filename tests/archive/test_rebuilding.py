"""A rebuild takes nothing away before it has the replacement."""

import asyncio
import sqlite3
from contextlib import closing
from itertools import count

import pytest

from tests.archive.stores import ANN, BOB, move_all, new_store, quiet, redis_of, started, table
from threerows_domain.refusal import Refusal
from threerows_services.errors import SetupError
from threerows_services.node import open_core, prepare_store
from threerows_services.ops.backup import back_up
from threerows_services.ops.rebuild import rebuild
from threerows_services.ops.restore import restore
from threerows_services.players.records import Tally
from threerows_services.tables.finder import TableFilter

GAME = "east-west"


async def rated_win(core):
    ended = (await table(core, ANN, BOB, quick_match=True)).state
    await core.records.record_results([ended])
    await core.ladder.record([ended])
    return ended.id


async def projections(core):
    return (
        await core.records.tally(ANN.id, GAME),
        await core.ladder.standing(ANN.id, GAME),
        await core.records.history(ANN.id, [GAME], None, 100, private=True),
        await core.finder.page(TableFilter(games=[GAME]), None, 100),
        await core.finder.page(TableFilter(games=[GAME], order="ended", player=BOB.id), None, 100),
    )


async def test_wherever_a_rebuild_is_interrupted_nothing_has_changed(redis_url, sqlite_url):
    async with started(new_store(redis_url, sqlite_url)) as core:
        await rated_win(core)
        await move_all(core)
        await rated_win(core)
        await table(core, ANN, end="waiting")
        before = await projections(core)
        for reports in count():
            seen = count()

            def interrupt(*_, seen=seen, reports=reports):
                if next(seen) == reports:
                    raise InterruptedError

            (outcome,) = await asyncio.gather(rebuild(core, interrupt), return_exceptions=True)
            assert await projections(core) == before
            if not isinstance(outcome, InterruptedError):
                break
    assert (reports > 3, outcome.counts["table"], before[0]) == (True, 3, Tally(won=2))


async def test_matches_that_end_and_move_during_a_rebuild_count_once_and_no_record_ever_falls(redis_url, sqlite_url):
    async with started(new_store(redis_url, sqlite_url)) as core:
        wins = 0
        for _ in range(3):
            rebuilding = asyncio.create_task(rebuild(core, quiet))
            while not rebuilding.done():
                await rated_win(core)
                wins += 1
                if wins % 3 == 0:
                    await move_all(core)
                assert (await core.records.tally(ANN.id, GAME)).won == wins
                assert (await core.ladder.standing(ANN.id, GAME)).matches == wins
            await rebuilding
        assert await core.records.tally(BOB.id, GAME) == Tally(lost=wins)


async def test_every_projection_of_an_archived_table_comes_back(redis_url, sqlite_url):
    settings = new_store(redis_url, sqlite_url)
    async with started(settings) as core:
        await rated_win(core)
        await move_all(core)
        before = await projections(core)
        with redis_of(settings) as redis:
            redis.delete(
                *(key for key in redis.scan_iter(f"{settings.prefix}:*", 10_000) if not key.endswith(b":meta"))
            )
        with closing(sqlite3.connect(sqlite_url.removeprefix("sqlite:///"))) as database, database:
            database.execute("DELETE FROM listings")
        await rebuild(core, quiet)
        assert await projections(core) == before


async def test_when_redis_is_lost_a_restore_can_keep_the_games_archived_since_the_backup(
    redis_url, archive_url, tmp_path
):
    lost, new = new_store(redis_url, archive_url), new_store(redis_url, archive_url)
    async with started(lost) as core:
        await rated_win(core)
        await table(core, ANN, BOB, end="playing")
        await back_up(core, tmp_path / "backup", quiet)
        await rated_win(core)
        await move_all(core)
        before = await projections(core)
    async with open_core(new, new=True) as core:
        with pytest.raises(SetupError, match="--keep-archive"):
            await restore(core, tmp_path / "backup", quiet)
        await restore(core, tmp_path / "backup", quiet, keep_archive=True, keep_deals=True)
        assert await projections(core) == before
        leaders, _ = await core.ladder.page(GAME, "people", None, 10)
        assert [(await core.players.find(rung.player)).name for rung in leaders] == ["Ann", "Bob"]
        with pytest.raises(Refusal, match="not valid"):
            await core.players.authenticate(f"{ANN.id}.")
    with pytest.raises(SetupError, match="another archive"):
        await prepare_store(lost)
