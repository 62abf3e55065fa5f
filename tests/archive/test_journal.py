"""Whatever ends enters the journal once and whole, wherever its writer dies and however many there are."""

import asyncio
import os
import subprocess
import sys
from contextlib import suppress
from copy import copy
from itertools import count

import pytest
from sqlalchemy import inspect

from tests.archive.stores import (
    ANN,
    BOB,
    feed,
    kinds_of_key,
    move_all,
    new_store,
    quiet,
    record,
    record_all,
    started,
    table,
    whole_log,
)
from tests.support.release import LAST_RELEASE, released_source
from threerows_domain.refusal import Refusal
from threerows_domain.table.commands import Join, Rematch
from threerows_services.archive import engines, schema
from threerows_services.archive.database import Database
from threerows_services.errors import ArchiveUnavailable, SetupError
from threerows_services.eventstore.streams import perform
from threerows_services.journal import order, release, writer
from threerows_services.ops.backup import back_up
from threerows_services.ops.opening import open_core
from threerows_services.ops.rebuild import rebuild

PER_TABLE = {"table", "checkpoints1", "lobby", "ended", "journaled"}


@pytest.fixture
def no_leases(monkeypatch):
    monkeypatch.setattr(writer, "LEASE_MS", 0)
    monkeypatch.setattr(release, "_LEASE_MS", 0)


def shape_of(url):
    engine = engines.engine_for(engines.read_archive_url(url))
    found = inspect(engine)
    shape = {
        table: (
            [(column["name"], str(column["type"]), column["nullable"]) for column in found.get_columns(table)],
            [(index["name"], index["column_names"]) for index in found.get_indexes(table)],
        )
        for table in found.get_table_names()
    }
    engine.dispose()
    return shape


def test_a_migrated_archive_has_the_schema_of_a_new_one_and_a_newer_one_is_refused(archive_url, tmp_path):
    source = released_source(tmp_path, LAST_RELEASE)
    making = f"from threerows_services.archive.database import Database; Database({archive_url!r}).migrate()"
    subprocess.run([sys.executable, "-c", making], env={"PYTHONPATH": os.pathsep.join(source)}, check=True)
    database = Database(archive_url)
    assert database.revision() == "1"
    database.migrate()
    migrated = shape_of(archive_url)
    database.write(schema.metadata.drop_all)
    assert shape_of(archive_url) == {}
    database.migrate()
    assert migrated == shape_of(archive_url)

    database.write(lambda sql: sql.exec_driver_sql("UPDATE alembic_version SET version_num = 'later'"))
    with pytest.raises(SetupError, match="newer release"):
        database.migrate()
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

    core.results.journal.follower._store = core.results.journal.writer._store = core.store = copy(core.store)
    core.store.run, core.archive.run = mortal(core.store.run), mortal(core.archive.run)


async def test_a_writer_that_dies_at_any_step_loses_and_doubles_nothing(redis_url, archive_url, no_leases):
    settings, ids = new_store(redis_url, archive_url), []
    async with started(settings) as core:
        for steps in count(1):
            async with open_core(settings) as doomed:
                live = await table(core, ANN, BOB, quick_match=True)
                log, alive = await whole_log(core, live.keys.id), doomed.archive.run
                die_after(doomed, steps)
                (outcome,) = await asyncio.gather(move_all(doomed), return_exceptions=True)
                doomed.archive.run = alive
            assert await whole_log(core, live.keys.id) == log
            await move_all(core)
            ids.append(live.keys.id)
            counted = await record(core, ANN)
            assert (await whole_log(core, ids[-1]), counted.won, counted.rating.matches) == (log, steps, steps)
            assert not kinds_of_key(settings) & PER_TABLE
            if not isinstance(outcome, Killed):
                break
        assert (outcome, steps > 10, (await feed(core))[0]) == (None, True, ids)


async def test_writers_that_race_number_each_game_once_and_a_reader_misses_none(redis_url, archive_url, no_leases):
    async def write(core):
        while not playing.done():
            with suppress(ArchiveUnavailable):  # another got there first
                await core.results.journal.writer.write_due()

    async def play():
        return [
            live.keys.id for _ in range(15) for live in await asyncio.gather(*(table(core, ANN, BOB) for _ in "abcd"))
        ]

    settings, seen, cursor = new_store(redis_url, archive_url), [], None
    async with started(settings) as core, open_core(settings) as second, open_core(settings) as third:
        playing = asyncio.create_task(play())
        writing = asyncio.gather(write(second), write(third))
        while not writing.done():
            ids, cursor, resync = await feed(core, cursor)
            seen += ids
            assert not resync
        await record_all(core)
        seen += (await feed(core, cursor))[0]
        rows = await core.archive.read(order.rows_after, 0, 100)
        assert ([row.position for row in rows], [row.id for row in rows]) == (list(range(1, 61)), seen)
        assert (sorted(seen), (await record(core, ANN)).won) == (sorted(playing.result()), 60)


async def test_a_long_archived_match_keeps_its_receipts_and_takes_a_rematch(redis_url, archive_url):
    settings = new_store(redis_url, archive_url)
    async with started(settings) as core:
        cached = await table(core, ANN, BOB, hands=9, end="play")
        id, end = cached.keys.id, cached.state.seq
        past = await core.tables.reader.at(cached.head, 300)
        await move_all(core)
        async with open_core(settings) as other:
            fresh = await other.tables.open(id)
            assert (fresh.head.receipts.skipped // 256, fresh.state) == (1, cached.state)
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
        assert (await feed(core))[0] == [id]


async def test_an_archived_id_is_never_used_again(redis_url, sqlite_url):
    settings = new_store(redis_url, sqlite_url)
    async with started(settings) as core:
        ended = (await table(core, ANN, BOB)).state
        await move_all(core)
    async with open_core(settings) as core:
        assert (await core.tables.create(ended.settings)).state == ended
        with pytest.raises(Refusal, match="Idempotency-Key"):
            await core.tables.create(ended.settings, fingerprint=1)


async def test_a_slow_writers_old_copy_cannot_replace_a_newer_one(redis_url, archive_url):
    async with started(new_store(redis_url, archive_url)) as core:
        live = await table(core, ANN, BOB)
        old = await anext(core.results.journal.writer.read([("table", live.keys.id)]))
        await perform(live, ANN, Rematch())
        await move_all(core)
        await core.results.recorder.record(old, False)
        assert (await core.tables.reader.head(live.keys)).state.rematch


@pytest.mark.parametrize(
    "spoil", ["DELETE FROM chunks WHERE seq < 150", "UPDATE chunks SET entries = substr(entries, 1, 9) WHERE seq < 150"]
)
async def test_nothing_leaves_redis_until_the_archive_gives_it_back_whole(redis_url, archive_url, no_leases, spoil):
    settings = new_store(redis_url, archive_url)
    async with started(settings) as core:
        id = (await table(core, ANN, BOB, hands=4, end="play")).keys.id
        log = await whole_log(core, id)
        await record_all(core)
        assert await release.release_due(core.store, core.archive, 600) == 0
        assert await core.archive.write(lambda sql: sql.exec_driver_sql(spoil).rowcount)
        await release.release_due(core.store, core.archive, -1)
        assert "table" in kinds_of_key(settings)
        await move_all(core)
        assert ("table" in kinds_of_key(settings), await whole_log(core, id)) == (False, log)


async def test_a_backup_and_a_rebuild_meet_each_table_once_while_they_move(redis_url, sqlite_url, tmp_path):
    async with started(new_store(redis_url, sqlite_url)) as core:
        for rounds, tool in enumerate(
            (lambda: back_up(core, tmp_path / "backup", quiet), lambda: rebuild(core, quiet)), 1
        ):
            await asyncio.gather(*(table(core, ANN, BOB) for _ in range(80)))
            report, _ = await asyncio.gather(tool(), move_all(core))
            assert (report.counts["table"], report.damaged) == (80 * rounds, [])
            await move_all(core)
            assert (await record(core, ANN)).won == 80 * rounds
