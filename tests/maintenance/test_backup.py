import asyncio
import gzip
import hashlib
import json
import secrets
from pathlib import Path

import pytest
import redis

from tests.maintenance.room import answers, finish, store_of, tool
from tests.support.topologies import Cluster
from threerows_client import Client
from threerows_domain.audit import audit
from threerows_services.errors import SetupError
from threerows_services.maintenance.restore import restore
from threerows_services.node import open_core
from threerows_services.settings import Settings

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"


@pytest.fixture
def empty(redis_url):
    return {"redis_url": redis_url, "prefix": f"new{secrets.token_hex(4)}"}


async def restore_here(store, path, progress=lambda *_: None):
    async with open_core(Settings(**store), new=True) as core:
        return await restore(core, path, progress)


def keys_in(store):
    with redis.Redis.from_url(store["redis_url"]) as client:
        return client.keys(f"{store['prefix']}:*")


def test_only_its_owner_can_read_a_backup(room):
    assert room.backup.stat().st_mode & 0o777 == 0o600
    assert [path.name for path in room.backup.parent.iterdir()] == [room.backup.name]
    assert not any(token.encode() in gzip.decompress(room.backup.read_bytes()) for token in room.tokens.values())


def test_a_backup_of_one_redis_opens_whole_in_a_cluster_and_comes_back(room, start_server, tmp_path):
    with Cluster(tmp_path) as cluster:
        store = {"redis_url": cluster.url, "prefix": "moved"}
        assert tool("restore", room.backup, **store).returncode == 0
        server = start_server(**store)
        assert answers(server.url, room.tokens, room.tables) == room.answers
        assert tool("backup", tmp_path / "again", **store).returncode == 0
        server.stop()
    first, second = (gzip.decompress(path.read_bytes()).splitlines() for path in (room.backup, tmp_path / "again"))
    assert list(map(json.loads, first[1:-1])) == list(map(json.loads, second[1:-1]))


async def test_abandon_live_ends_the_open_tables_and_no_others(room, start_server, empty):
    assert tool("restore", room.backup, "--abandon-live", **empty).returncode == 0
    async with Client(start_server(**empty).url) as client:
        reasons = {name: (await client.view(table)).reason for name, table in room.tables.items()}
    assert {name for name, reason in reasons.items() if reason == "abandoned"} == {"playing", "waiting", "rematch"}
    assert reasons["long"] == "completed"


def resealed(lines):
    body = b"".join(line + b"\n" for line in lines)
    return gzip.compress(body + json.dumps({"type": "end", "sha256": hashlib.sha256(body).hexdigest()}).encode())


DAMAGE = {
    "empty": (lambda whole, lines: b"", "no header"),
    "text": (lambda whole, lines: b"\n".join(lines), "cannot be decompressed"),
    "cut short": (lambda whole, lines: whole[:-40], "cannot be decompressed"),
    "bad gzip checksum": (lambda whole, lines: whole[:-8] + bytes(8), "cannot be decompressed"),
    "no trailer": (lambda whole, lines: gzip.compress(b"\n".join(lines[:-1])), "stops before its end"),
    "edited": (lambda whole, lines: gzip.compress(b"\n".join(lines).replace(b"Bob", b"Rob")), "checksum is wrong"),
    "twice over": (lambda whole, lines: whole + whole, "checksum is wrong"),
    "not JSON": (lambda whole, lines: resealed([lines[0], b"{"]), "line 2 is not a record"),
    "bad event": (
        lambda whole, lines: resealed([line.replace(b"joined", b"x") for line in lines[:-1]]),
        "--skip-damaged",
    ),
    "newer": (lambda whole, lines: resealed([lines[0].replace(b'"format":2', b'"format":3')]), "Upgrade"),
}


@pytest.mark.parametrize("kind", DAMAGE)
async def test_a_damaged_file_is_refused_before_anything_is_written(room, empty, tmp_path, kind):
    damage, cause = DAMAGE[kind]
    whole = room.backup.read_bytes()
    (tmp_path / "bad").write_bytes(damage(whole, gzip.decompress(whole).splitlines()))
    with pytest.raises(SetupError, match=cause):
        await restore_here(empty, tmp_path / "bad")
    assert keys_in(empty) == []


def test_a_store_that_is_not_empty_is_refused(room):
    done = tool("restore", room.backup, **store_of(room.server))
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("Error: The store is not empty")


def test_a_mistyped_store_is_not_backed_up_as_an_empty_one(empty, tmp_path):
    done = tool("backup", tmp_path / "none", **empty)
    assert done.returncode == 1
    assert "holds no Three Rows store" in done.stderr
    assert list(tmp_path.iterdir()) == []


async def test_a_restore_that_broke_off_blocks_the_server_and_can_be_run_again(room, empty, start_server):
    def break_off(stage, done, size):
        if stage == "Rebuilding tables":
            raise InterruptedError

    with pytest.raises(InterruptedError):
        await restore_here(empty, room.backup, break_off)
    assert "restore into this store has not finished" in tool("serve", port=0, **empty).stderr
    await restore_here(empty, room.backup)
    assert answers(start_server(**empty).url, room.tokens, room.tables) == room.answers


def holds(now, then):
    """Later releases may add fields, and records for new games, and nothing else."""
    if isinstance(then, dict):
        if "records" in then:
            now = now | {"records": now["records"][: len(then["records"])]}
        return all(name in now and holds(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


async def test_the_format_1_backup_opens_whole_and_its_games_carry_on(empty, start_server):
    kept = json.loads(gzip.decompress((FORMAT_1 / "room.answers.json.gz").read_bytes()))
    await restore_here(empty, FORMAT_1 / "room.backup")
    url = start_server(**empty).url
    found = answers(url, kept["tokens"], kept["tables"])
    assert [asked for asked, answer in kept["answers"].items() if not holds(found[asked], answer)] == []

    _, bob, cho = kept["tokens"].values()
    table = kept["tables"]["playing"]
    async with Client(url, token=bob) as first, Client(url, token=cho) as second:
        await asyncio.gather(finish(first, table), finish(second, table))
        checked = audit(list(map(json.loads, (await first.log(table)).splitlines())))
    assert (checked.fault, checked.ended, checked.hands_proved) == (None, True, 2)
