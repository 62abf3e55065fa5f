"""Moving to the archive loses nothing and counts nothing twice, wherever the mover dies."""

import asyncio
from itertools import count
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tests.archive.stores import ANN, BOB, kinds_of_key, move_all, new_store, quiet, started, table, whole_log
from threerows_domain.refusal import Refusal
from threerows_domain.table.commands import Join, Rematch
from threerows_services.archive import engines, schema
from threerows_services.archive.archive import ArchiveUnavailable
from threerows_services.archive.database import Database
from threerows_services.archive.mover import put_and_read_back, read_whole
from threerows_services.archive.packing import Conflict
from threerows_services.archive.queue import backlog
from threerows_services.errors import SetupError
from threerows_services.eventstore.streams import perform
from threerows_services.node import open_core
from threerows_services.ops.backup import back_up
from threerows_services.ops.rebuild import rebuild
from threerows_services.players.records import Tally

GAME = "east-west"
PER_TABLE = {"table", "checkpoints1", "lobby", "listed", "history", "archiving"}


@pytest.mark.parametrize("made_by", ["the migrations", "a first start"])
def test_an_archive_has_the_schema_that_the_code_uses_and_a_newer_one_is_refused(archive_url, made_by):
    database, url = Database(archive_url), engines.read_archive_url(archive_url)
    if made_by == "a first start":
        database.migrate()
    elif url.drivername == "sqlite":
        engines.create_sqlite_file(Path(url.database))
    engine = engines.engine_for(url)
    with engine.connect() as connection:
        database.run_migrations(connection)
        assert database.revision() == schema.REVISION
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = 'later'")
    with pytest.raises(SetupError, match="newer release"):
        database.migrate()
    engine.dispose()
    database.close()


class Killed(BaseException):
    pass


def die_after(core, steps):
    """Every call to Redis or the archive is a step. After the last has taken effect, the process is gone."""
    taken = count(1)

    def mortal(call):
        async def step(*arguments, **options):
            outcome = await call(*arguments, **options)
            if next(taken) >= steps:
                raise Killed
            return outcome

        return step

    core.store.run_all, core.archive.run = mortal(core.store.run_all), mortal(core.archive.run)


async def test_a_mover_that_dies_at_any_step_loses_and_doubles_nothing(redis_url, archive_url):
    settings = new_store(redis_url, archive_url)
    async with started(settings) as core:
        for steps in count(1):
            live = await table(core, ANN, BOB)
            log = await whole_log(core, live.keys.id)
            async with open_core(settings) as doomed:
                alive = doomed.archive.run
                die_after(doomed, steps)
                (outcome,) = await asyncio.gather(move_all(doomed), return_exceptions=True)
                doomed.archive.run = alive
            assert await whole_log(core, live.keys.id) == log
            await move_all(core)
            await core.records.record_results([live.state])  # the outbox may deliver it as late as this
            assert await whole_log(core, live.keys.id) == log
            assert await core.records.tally(ANN.id, GAME) == Tally(won=steps)
            assert len((await core.records.history(BOB.id, [GAME], None, 100, private=False))[0]) == steps
            assert not kinds_of_key(settings) & PER_TABLE
            if not isinstance(outcome, Killed):
                break
    assert (outcome, steps > 8) == (None, True)


async def test_a_table_that_is_counted_after_a_later_one_has_moved_still_counts(redis_url, sqlite_url):
    async with started(new_store(redis_url, sqlite_url)) as core:
        late = await table(core, ANN, BOB)
        await core.store.call(late.keys.partition, "DEL", core.store.keys.shared(late.keys.partition, "archiving"))
        await table(core, ANN, BOB)
        await move_all(core)
        for _ in range(2):
            await core.records.record_results([late.state])
        assert await core.records.tally(ANN.id, GAME) == Tally(won=2)


async def test_a_long_archived_match_keeps_its_receipts_and_takes_a_rematch(redis_url, archive_url):
    settings = new_store(redis_url, archive_url)
    async with started(settings) as core:
        cached = await table(core, ANN, BOB, hands=9, end="play")
        id, end = cached.keys.id, cached.state.seq
        past = await core.tables.reader.at(cached.head, 300)
        await move_all(core)
        async with open_core(settings) as other:
            fresh = await other.tables.open(id)
            assert (fresh.head.checkpoint, fresh.state) == (1, cached.state)
            assert await other.tables.reader.at(fresh.head, 300) == past
            for live in (cached, fresh):
                assert await perform(live, ANN, Join(id="join")) == 2
            assert await perform(fresh, ANN, Rematch(id="again")) == end + 1
        assert await perform(cached, BOB, Rematch(id="again")) == end + 2
        log = await whole_log(core, id)
        await move_all(core)
        assert await whole_log(core, id) == log
        assert await perform(cached, ANN, Rematch(id="again")) == end + 1
        assert not kinds_of_key(settings) & PER_TABLE
        assert await core.records.tally(ANN.id, GAME) in (Tally(won=1), Tally(drawn=1), Tally(lost=1))


async def test_an_archived_id_is_never_used_again(redis_url, sqlite_url):
    settings = new_store(redis_url, sqlite_url)
    async with started(settings) as core:
        ended = (await table(core, ANN, BOB)).state
        await move_all(core)
    async with open_core(settings) as core:
        assert (await core.tables.create(ended.settings)).state == ended
        with pytest.raises(Refusal, match="Idempotency-Key"):
            await core.tables.create(ended.settings, fingerprint=1)


async def test_a_slow_movers_old_copy_cannot_replace_a_newer_one(redis_url, archive_url):
    async with started(new_store(redis_url, archive_url)) as core:
        live = await table(core, ANN, BOB)
        old = await read_whole(core.tables, live.keys.id)
        await perform(live, ANN, Rematch())
        await move_all(core)
        for expected in ({}, {live.keys.id: old.packed.head}):
            with pytest.raises(Conflict):
                await put_and_read_back(core.archive, [old.packed], expected)
        assert (await core.tables.reader.head(live.keys)).state.rematch


async def test_nothing_leaves_redis_unless_the_archive_gives_it_back(redis_url, sqlite_url, monkeypatch):
    settings = new_store(redis_url, sqlite_url)
    async with started(settings) as core:
        await table(core, ANN, BOB)
        monkeypatch.setattr(Database, "put", lambda *_: None)
        with pytest.raises(ArchiveUnavailable):
            await move_all(core)
        assert ("table" in kinds_of_key(settings), await backlog(core.store, settings)) == (True, 1)


async def test_a_backup_and_a_rebuild_meet_each_table_once_while_they_move(redis_url, sqlite_url, tmp_path):
    async with started(new_store(redis_url, sqlite_url)) as core:
        for rounds, tool in enumerate(
            (lambda: back_up(core, tmp_path / "backup", quiet), lambda: rebuild(core, quiet)), 1
        ):
            await asyncio.gather(*(table(core, ANN, BOB) for _ in range(80)))
            report, _ = await asyncio.gather(tool(), move_all(core))
            assert (report.counts["table"], report.damaged) == (80 * rounds, [])
            await move_all(core)
            assert await core.records.tally(ANN.id, GAME) == Tally(won=80 * rounds)
