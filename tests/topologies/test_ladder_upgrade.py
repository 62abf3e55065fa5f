"""Ratings that the last release counted outlast an upgrade on Cluster, and a rebuild equals what was counted live."""

import asyncio
from contextlib import aclosing

import pytest

from tests.api.wire import Door, body, command
from tests.maintenance.room import store_of, tool
from tests.support.redis_node import redis_programs
from tests.support.release import released_program
from tests.support.topologies import Cluster
from tests.support.waiting import eventually


async def overlap(door, winner, loser, count):
    """Both sit down at many quick matches, the winner by id, before the loser resigns them all."""
    tables = []
    for _ in range(count):
        scout = await door.player()
        tables.append(body(await door.post("/v1/quick-match", {"game": "east-west"}, scout))["table"])
        await door.send(tables[-1], scout, command("leave"))
        for player in (winner, loser):
            await door.send(tables[-1], player, command("join"))
    await asyncio.gather(*(door.send(table, loser, command("resign")) for table in tables))


async def rating(door, player, rated):
    async def counted():
        record = (await door.read(f"/v1/players/{player.id}"))["records"][0]
        return record["rated"] == rated and record["rating"]

    return await eventually(counted, f"{rated} rated matches", 60)


@pytest.mark.slow
async def test_old_ratings_keep_their_values_and_new_overlapping_matches_are_capped(tmp_path, start_server):
    (release := tmp_path / "release").mkdir()
    with Cluster(tmp_path, redis_programs()[0]) as store:
        old = Door(start_server(program=released_program(release), redis_url=store.url, prefix="up").url, {})
        ann, bo, cy, di = await old.players(4)
        await overlap(old, ann, bo, 10)
        assert await rating(old, ann, 10) == 2610

        server = start_server(redis_url=store.url, prefix="up")
        async with aclosing(old.http), aclosing((new := Door(server.url, {})).http):
            leaders = (await new.read("/v1/leaderboard", game="east-west"))["players"]
            assert [line["record"]["rating"] for line in leaders] == [2610, 390]
            await overlap(old, bo, ann, 1)  # either node may count these
            await overlap(new, cy, di, 30)
            assert (await rating(new, cy, 30), await rating(new, di, 30)) == (1900, 1100)
            assert await rating(new, ann, 11) < 2610

            live = await new.read("/v1/leaderboard", game="east-west")
            assert (await asyncio.to_thread(tool, "rebuild", **store_of(server))).returncode == 0
            assert await new.read("/v1/leaderboard", game="east-west") == live
