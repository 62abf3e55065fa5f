"""What each release stored still opens whole. `tests/fixtures/make.py` makes a release's sample."""

import asyncio
import gzip
import json
import tarfile
from collections import Counter
from pathlib import Path

import pytest

from tests.archive.stores import new_store, quiet
from tests.clients.cli.terminals import invoke
from tests.fixtures.make import ask
from tests.maintenance.room import answers, finish
from tests.support.waiting import eventually
from threerows_client import Client
from threerows_client.messages import Join, Resign
from threerows_domain.audit import audit
from threerows_services.ops.restore import restore

FIXTURES = Path(__file__).parents[1] / "fixtures"


def kept_in(format):
    return json.loads(gzip.decompress((FIXTURES / format / "room.answers.json.gz").read_bytes()))


def holds(now, then):
    """Later releases may add fields, and records for new games, and nothing else."""
    if isinstance(then, dict):
        if "records" in then:
            now = now | {"records": now["records"][: len(then["records"])]}
        return all(name in now and holds(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def changed(found, kept):
    return [asked for asked, answer in kept["answers"].items() if not holds(found[asked], answer)]


async def restored(format, redis_url, archive_url=""):
    """The settings of a new store that holds a format's backup."""
    settings = new_store(redis_url, archive_url)
    assert (await restore(settings, FIXTURES / format / "room.backup", quiet, keep_deals=True)).damaged == []
    return {"prefix": settings.prefix, "archive_url": archive_url}


async def hands_proved_once_played_out(table, *players):
    await asyncio.gather(*(finish(player, table) for player in players))
    checked = audit(list(map(json.loads, (await players[0].log(table)).splitlines())))
    assert (checked.fault, checked.ended) == (None, True)
    return checked.hands_proved


async def check_statistics(url, token):
    """They are filled in for the games that were stored before there were any."""
    async with Client(url, token=token) as client:
        me, points = await client.me(), Counter()
        for table in (await client.history(me.id, limit=100)).tables:
            points[table.game] += table.scores[table.seat] * (table.reason != "abandoned")
        assert any(points.values())
        for game, expected in points.items():
            stats = await client.stats(me.id, game)
            assert stats.hands * (stats.points_per_hand or 0) == pytest.approx(expected)


async def test_the_format_1_backup_opens_whole_and_its_games_carry_on(redis_url, start_server):
    kept = kept_in("format-1")
    url = start_server(**await restored("format-1", redis_url)).url
    assert changed(answers(url, kept["tokens"], kept["tables"]), kept) == []
    _, bob, cho = kept["tokens"].values()
    async with Client(url, token=bob) as first, Client(url, token=cho) as second:
        assert await hands_proved_once_played_out(kept["tables"]["playing"], first, second) == 2


@pytest.mark.parametrize("source", ["data folder", "backup"])
@pytest.mark.parametrize("format", ["format-2", "format-3"])
async def test_a_later_format_opens_whole_and_its_games_and_tournament_carry_on(
    format, source, redis_url, start_server, tmp_path
):
    kept = kept_in(format)
    tokens, tables = kept["tokens"], kept["tables"]
    if source == "backup":
        store = await restored(format, redis_url, f"sqlite:///{tmp_path / 'archive'}")
    else:
        with tarfile.open(FIXTURES / format / "data.tar.gz") as folder:
            folder.extractall(tmp_path, filter="data")
        store = {"redis_url": None, "prefix": None, "data_dir": tmp_path}
    # Its waiting tables expired long ago. They last for as long as the grace after an outage does.
    url = start_server(**store, grace_seconds=600).url
    assert changed(ask(url, tokens, kept["answers"]), kept) == []
    await check_statistics(url, tokens["Ann"])

    async with (
        Client(url, token=tokens["Ann"]) as ann,
        Client(url, token=tokens["Bob"]) as bob,
        Client(url, token=tokens["초"]) as cho,
    ):
        assert await hands_proved_once_played_out(tables["playing"], bob, cho) >= 1  # Fantasyland may add a hand
        for player, command in (ann, Join()), (bob, Join()), (bob, Resign()):
            await player.send(tables["of the tournament in play"], command)

        async def standings():
            view = await ann.tournament(kept["tournaments"]["playing"])
            return view.status == "ended" and [(line.name, line.points) for line in view.standings]

        assert await eventually(standings) == [("Ann", 1), ("Bob", 0)]


def test_the_exported_logs_of_every_format_verify(tmp_path, monkeypatch):
    monkeypatch.setenv("THREEROWS_CONFIG_DIR", str(tmp_path))
    assert invoke("verify", *FIXTURES.glob("*/*.jsonl")).output.startswith("OK: 10 logs verified")
