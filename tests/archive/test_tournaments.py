"""Tournaments go through the archive, backups, `rebuild` and `check` as tables do."""

import pytest

from tests.archive.stores import (
    ANN,
    BOB,
    CHO,
    kinds_of_key,
    move_all,
    new_store,
    people,
    quiet,
    record_all,
    redis_of,
    rewrite,
    started,
    table,
)
from tests.support.waiting import eventually
from threerows_domain.table.commands import Join, Resign
from threerows_domain.tournament.commands import AddBotEntrant, JoinTournament, StartTournament
from threerows_domain.tournament.events import TournamentCreated
from threerows_services.background import Background
from threerows_services.eventstore.streams import perform
from threerows_services.ids import new_id
from threerows_services.limits.hosts import Hosts
from threerows_services.limits.quotas import OpenStreams
from threerows_services.limits.rates import Limits
from threerows_services.ops.backup import back_up
from threerows_services.ops.check import check
from threerows_services.ops.opening import open_core
from threerows_services.ops.rebuild import rebuild
from threerows_services.ops.restore import restore
from threerows_services.players.player import Ban
from threerows_services.players.players import CHANGED
from threerows_services.process_pool import ProcessPool
from threerows_services.results.lists import Filter
from threerows_services.tournaments.director import Director
from threerows_services.tournaments.indexes import LISTS, SCHEDULE

GAME = "east-west"


async def direct(core, id, until):
    """Run a director, which knows of the tournament only through the schedule."""
    limits, tasks = Limits(core.settings, core.store), core.store.background
    core.store.background = Background()  # so that the director can be stopped alone
    listeners = [list(streams.after_append) for streams in core.streams.values()]
    open_tables = OpenStreams(core.store, limits, Hosts(core.store, limits), core.tables)
    Director(core.store, core.tournaments, core.tables, open_tables, ProcessPool(1))
    own, core.store.background = core.store.background, tasks

    async def reached():
        return until((await core.tournaments.open(id)).state)

    await eventually(reached)
    await own.close()
    for streams, before in zip(core.streams.values(), listeners, strict=True):
        streams.after_append[:] = before
    return (await core.tournaments.open(id)).state


async def in_play(core):
    """One round, which Cho hosts. Bob has resigned, and nobody has counted that yet."""
    settings = TournamentCreated(tournament=new_id(20), name="Cup", game=GAME, host=CHO.id, options={})
    live = await core.tournaments.create(settings)
    for actor, command in (ANN, JoinTournament()), (BOB, JoinTournament()), (CHO, StartTournament()):
        await perform(live, actor, command)
    tournament = await direct(core, settings.tournament, lambda state: state.round)
    table = await core.tables.open(tournament.tables[0][0])
    for actor, command in (ANN, Join()), (BOB, Join()), (BOB, Resign()):
        await perform(table, actor, command)
    return tournament.id


async def listed(core, player):
    await record_all(core)
    return (await core.finder.tournaments(Filter(games=(GAME,), viewer=player.id, mine=True), None, 10))[0]


@pytest.fixture(autouse=True)
def no_pause_between_checks(monkeypatch):
    monkeypatch.setattr("threerows_services.tournaments.indexes.CHECK_MS", 0)


async def test_one_in_play_goes_on_after_a_restore_or_is_ended_on_request(redis_url, tmp_path):
    async with started(new_store(redis_url)) as core:
        id = await in_play(core)
        assert (await back_up(core, tmp_path / "backup", quiet)).counts["tournament"] == 1
    await restore(settings := new_store(redis_url), tmp_path / "backup", quiet)
    async with open_core(settings) as core:
        ended = await direct(core, id, lambda state: state.status == "ended")
        assert [(line.name, line.points) for line in ended.podium] == [("Ann", 1), ("Bob", 0)]
        assert await listed(core, CHO) == [ended]
    await restore(settings := new_store(redis_url), tmp_path / "backup", quiet, abandon_live=True)
    async with open_core(settings) as core:
        assert [each.reason for each in await listed(core, CHO)] == ["abandoned"]


async def test_a_rebuild_brings_back_its_lists_and_schedule_and_the_archive_keeps_it(redis_url, sqlite_url):
    settings = new_store(redis_url, sqlite_url)
    async with started(settings) as core:
        id = await in_play(core)
        with redis_of(settings) as redis:
            redis.delete(
                *(key for name in (LISTS, SCHEDULE) for key in redis.scan_iter(f"{settings.prefix}:*:{name}", 10_000))
            )
        await rebuild(core, quiet)
        ended = await direct(core, id, lambda state: state.status == "ended")
        await move_all(core)
    assert not {"tournament", LISTS} & kinds_of_key(settings)
    async with open_core(settings) as core:
        assert [await listed(core, player) for player in (ANN, CHO)] == [[ended]] * 2
        report = await check(core, quiet)
        assert (report.counts["tournament"], report.damaged) == (1, [])


async def test_a_ban_ends_the_tournaments_that_a_player_hosts_unless_people_are_playing(redis_url):
    async with started(new_store(redis_url)) as core:
        host = (await core.players.register("Host"))[0].actor

        async def hosted(*commands):
            settings = TournamentCreated(tournament=new_id(20), name="Cup", game=GAME, host=host.id, options={})
            live = await core.tournaments.create(settings)
            for actor, command in commands:
                await perform(live, actor, command)
            if live.state.status == "playing":
                await direct(core, settings.tournament, lambda state: state.round)
            return live

        bot, start = (host, AddBotEntrant(level="easy")), (host, StartTournament())
        waiting, bots = await hosted((ANN, JoinTournament())), await hosted(bot, bot, start)
        people = await hosted((host, JoinTournament()), (ANN, JoinTournament()), bot, start)
        await core.accounts.ban(host.id, Ban())
        assert [live.state.reason for live in (waiting, bots, people)] == ["abandoned", "abandoned", None]
        playing = await core.tables.open(bots.state.tables[0][0])
        await direct(core, bots.state.id, lambda _: playing.state.reason == "abandoned")  # as after `admin end`
        assert [entrant.name for entrant in people.state.active] == ["Ann", "Easy bot"]


async def test_a_deletion_that_breaks_off_is_finished_by_any_node(redis_url, monkeypatch):
    monkeypatch.setattr("threerows_services.players.players._CALLERS_TURN_MS", 0)
    async with started(new_store(redis_url)) as core:
        (player,) = await people(core, "Gone")
        live = await core.tournaments.create(
            TournamentCreated(tournament=new_id(20), name="Cup", game=GAME, host=CHO.id, options={})
        )
        await perform(live, player, JoinTournament())
        playing = await table(core, player, BOB, end="playing")
        await core.players.delete(player.id)  # and then the node dies

        async def finished():
            await core.accounts.poll()
            return CHANGED not in kinds_of_key(core.settings)

        await eventually(finished)
        assert (live.state.entrants, playing.state.reason) == ((), "resigned")
        assert core.withdrawn.shown(player.id, "Gone") == "Deleted player"


async def test_check_names_a_damaged_one_and_lists_go_on_without_it(redis_url):
    settings = new_store(redis_url)
    async with started(settings) as core:
        id = await in_play(core)
        with redis_of(settings) as redis:
            rewrite(redis, core.tournaments.keys_of(id).stream, b"round_paired", b"round_pared")
    async with open_core(settings) as core:
        assert [(error.keys.kind, error.keys.id) for error in (await check(core, quiet)).damaged] == [
            ("tournament", id)
        ]
        assert await listed(core, CHO) == []
