"""Following results: both SDKs, the announcer of the docs, `export --cursor` and the operator's export."""

import asyncio
import json
import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.maintenance.room import store_of, tool
from tests.support.processes import Process
from tests.support.servers import THREEROWS, environment
from tests.support.waiting import eventually, wait_until
from tests.web.room import Room
from threerows_client import Client, sync

ROOT = Path(__file__).parents[2]
RESULTS = (ROOT / "docs/results.md").read_text("utf-8")


class Club:
    """A server at which Ann beats Bob whenever she is asked to."""

    def __init__(self, server):
        self.server, self.room = server, Room(server.url)
        self.players = self.room.players("Ann", "Bob")

    def game(self, **settings):
        after = self.room.ask("feed?after=now")["cursor"]
        table = self.room.table("east-west", self.players, **settings)
        self.room.send(table, self.players[1], type="resign")
        assert self.room.ask(f"feed?after={after}&wait=20", player=self.players[0])["items"]
        return table


@pytest.fixture
def club(start_server, tmp_path):
    club = Club(start_server(archive_url=f"sqlite:///{tmp_path / 'archive'}"))
    with club.room:
        yield club


def tables_in(text):
    return [event["table"] for event in map(json.loads, text.splitlines()) if event["type"] == "table_created"]


async def test_both_sdks_follow_the_feed_through_a_restart(club, node, tmp_path):
    club.game()
    async with Client(club.server.url, retries=0) as client:
        after, tables, followed = (await client.feed_page("now")).cursor, [club.game()], []

        async def follow():
            async for item in client.feed(after):
                followed.append(item)
                if len(followed) == 3:
                    return

        async def begun():
            return followed and (tmp_path / "begun").exists()

        both = asyncio.gather(follow(), node("feed.mjs", club.server.url, after, "3", tmp_path / "begun"))
        await eventually(begun)
        club.server.kill()
        await asyncio.to_thread(club.server.start)
        tables += [club.game(), club.game()]
        _, printed = await both
        assert json.loads(printed) == [tables, tables, [4, 0]]
        assert [item.view.table for item in followed] == tables
        assert [(line.name, line.won) for line in (await client.standings("east-west")).players] == [
            ("Ann", 4),
            ("Bob", 0),
        ]
    with sync.Client(club.server.url) as blocking:
        assert list(blocking.feed(followed[0].cursor, follow=False)) == followed[1:]
        with pytest.raises(TypeError, match="no filter 'since'"):
            blocking.feed_page(since=1)


def test_the_announcer_of_the_docs_survives_its_own_restarts(club, tmp_path):
    example = ROOT / "clients/python/examples/announce.py"
    assert example.read_text("utf-8") in RESULTS
    club.game()
    with closing(Process([sys.executable, example, club.server.url], tmp_path / "announcer")) as announcer:
        kept = announcer.folder / "announced.cursor"
        announcer.launch()
        start = wait_until(lambda: kept.exists() and kept.read_text())
        tables = [club.game()]
        wait_until(lambda: kept.read_text() != start)
        announcer.kill()
        tables.append(club.game())
        announcer.launch()
        wait_until(lambda: tables[-1] in announcer.output())
        assert announcer.output() == "".join(f"Ann won at east-west: {club.server.url}/t/{id}\n" for id in tables)


def test_an_export_with_a_cursor_adds_only_what_is_new_and_can_follow(club, tmp_path):
    output, settings = tmp_path / "games.jsonl", {"config_dir": tmp_path}
    export = ["export", "--server", club.server.url, "-o", output, "--cursor", tmp_path / "place"]
    tables = [club.game(), club.game()]
    assert tool(*export, **settings).stderr == f"Exported 2 logs to {output}\n"
    assert tool(*export, **settings).stderr == f"Exported 0 logs to {output}\n"
    tables.append(club.game())
    with closing(Process([*THREEROWS, *export, "--follow"], tmp_path / "follower", environment(settings))) as follower:
        follower.launch()
        tables.append(club.game())
        wait_until(lambda: tables[-1] in output.read_text() and output.read_text().count('"table_ended"') == 4)
    assert tables_in(output.read_text()) == tables
    assert tool("verify", output, **settings).stdout.startswith("OK: 4 logs")

    whole = output.read_bytes()
    first_log = whole.index(b"\n", whole.index(b'"table_ended"')) + 1
    for left_by_a_crash in 7, whole.index(b"\n") + 1, first_log:
        output.write_bytes(whole[:left_by_a_crash])
        (tmp_path / "place").unlink()
        tool(*export, **settings)
        assert output.read_bytes() == whole

    (tmp_path / "place").write_text("not a cursor")
    assert tool(*export, **settings).stderr == "Error: That cursor did not come from the feed.\n"
    assert "leave --until out" in tool(*export, "--until", "2030-01-01", **settings).stderr
    assert tables_in(output.read_text()) == tables


def test_the_operator_exports_private_games_and_asks_in_sql(club, tmp_path):
    tables = [club.game(private=True), club.game(rated=True, turn_seconds=600)]
    store = store_of(club.server) | {"archive_url": club.server.settings["archive_url"]}
    exported = tool("admin", "export", **store).stdout
    assert exported == "".join(club.room.http.get(f"/v1/tables/{table}/log").text for table in tables)
    assert tables_in(tool("admin", "export", "--no-rated", **store).stdout) == tables[:1]
    assert tables_in(tool("export", "--server", club.server.url, config_dir=tmp_path).stdout) == tables[1:]

    with closing(sqlite3.connect(tmp_path / "archive")) as database:
        rows = database.execute(re.findall(r"```sql\n(.*?)```", RESULTS, re.DOTALL)[-1]).fetchall()
    ann, bob = (player["id"] for player in club.players)
    assert set(rows) == {("east-west", ann, 1, 1, 0), ("east-west", bob, 1, 0, 0)}
