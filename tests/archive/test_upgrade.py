"""The migration, from stores that the released programs themselves have just written."""

import random
import signal
import subprocess
import sys

import pytest

from tests.maintenance.room import tool
from tests.support.release import LAST_RELEASE, RELEASE, released_program
from tests.support.servers import environment
from tests.support.waiting import wait_until
from tests.web.room import Room

DIES_AT_A_STAGE = """
import asyncio, os, sys
from threerows_services.ops.opening import prepare_store
from threerows_services.settings import Settings

stage, redis_url, prefix, archive_url = sys.argv[1:]
settings = Settings(redis_url=redis_url, prefix=prefix, archive_url=archive_url)
asyncio.run(prepare_store(settings, lambda at, done, size: at == stage and done == size and os.kill(os.getpid(), 9)))
"""


def rated_matches(room, players, count):
    """One after another, each counted before the next begins. Returns the tables."""
    chance, tables = random.Random(count), []
    for _ in range(count):
        pair = chance.sample(players, 2)
        before = played(room, pair)
        table, _ = (room.ask("quick-match", {"game": "east-west"}, player)["table"] for player in pair)
        room.send(table, pair[0], type="resign")
        wait_until(lambda: played(room, pair) == before + 2)  # noqa: B023
        tables.append(table)
    return tables


def played(room, players):
    return sum(room.ask(f"players/{player['id']}")["records"][0]["rated"] for player in players)


def ratings(room):
    lines = room.ask("leaderboard?game=east-west")["players"]
    return {line["name"]: (line["record"]["rating"], line["record"]["deviation"]) for line in lines}


def test_the_last_releases_store_migrates_once_its_nodes_stop_however_often_that_is_killed(
    start_server, archive_url, tmp_path
):
    program = released_program(tmp_path, LAST_RELEASE)
    old = start_server(program=program, archive_url=archive_url, archive_after_seconds=0)
    store = {"redis_url": old.settings["redis_url"], "prefix": old.prefix, "archive_url": archive_url}
    with Room(old.url) as room:
        players = room.players("Ann", "Bob", "Cho")
        tables, playing = rated_matches(room, players, 6), room.table("east-west", players[:2])
        refused = tool("check", **store)
        assert (refused.returncode, "Stop all its nodes" in refused.stderr) == (1, True)
        tables += rated_matches(room, players, 2)  # the refusal changed nothing
        before = ratings(room)
    old.stop()

    for stage in "Numbering", "Counting results":
        died = subprocess.run([sys.executable, "-c", DIES_AT_A_STAGE, stage, *store.values()], env=environment({}))
        assert died.returncode == -signal.SIGKILL
    with pytest.raises(RuntimeError, match="format 3"):
        old.start()

    with Room(start_server(archive_url=archive_url).url) as room:
        assert ratings(room) == before
        assert [item["view"]["table"] for item in room.ask("feed")["items"]] == tables
        assert room.play(playing, players, 3)["status"] == "playing"
    assert tool("rebuild", **store).returncode == tool("check", **store).returncode == 0


def test_the_first_releases_store_migrates_with_no_setting(start_server, tmp_path):
    old = start_server(program=released_program(tmp_path, RELEASE))
    with Room(old.url) as room:
        tables = rated_matches(room, room.players("Ann", "Bob", "Cho"), 5)
        before = ratings(room)
    old.stop()
    with Room(start_server().url) as room:
        assert ratings(room) == before
        assert [item["view"]["table"] for item in room.ask("feed")["items"]] == tables
