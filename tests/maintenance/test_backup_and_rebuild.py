import gzip
import hashlib
import json
import secrets

import pytest
import redis

from tests.maintenance.room import answers, spawned, store_of, tool
from tests.support.topologies import Cluster
from threerows_services.errors import SetupError
from threerows_services.ops.opening import open_core
from threerows_services.ops.restore import restore
from threerows_services.redis.keys import partition_of
from threerows_services.settings import Settings


@pytest.fixture
def empty(redis_url):
    return {"redis_url": redis_url, "prefix": f"new{secrets.token_hex(4)}"}


async def restore_here(store, path, progress=lambda *_: None):
    return await restore(Settings(**store), path, progress, keep_deals=True)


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
        assert tool("restore", room.backup, "--keep-deals", **store).returncode == 0
        server = start_server(**store)
        assert answers(server.url, room.tokens, room.tables) == room.answers
        assert tool("backup", tmp_path / "again", **store).returncode == 0
        server.stop()
    first, second = (gzip.decompress(path.read_bytes()).splitlines() for path in (room.backup, tmp_path / "again"))
    assert list(map(json.loads, first[1:-1])) == list(map(json.loads, second[1:-1]))


async def test_abandon_live_ends_the_open_tables_and_no_others(room, empty):
    assert tool("restore", room.backup, "--abandon-live", **empty).returncode == 0
    async with open_core(Settings(**empty)) as core:
        reasons = {name: (await core.tables.open(table)).state.reason for name, table in room.tables.items()}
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
    "newer": (lambda whole, lines: resealed([lines[0].replace(b'"format":3', b'"format":4')]), "Upgrade"),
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
        if stage == "Counting results":
            raise InterruptedError

    with pytest.raises(InterruptedError):
        await restore_here(empty, room.backup, break_off)
    assert "restore into this store has not finished" in spawned("serve", port=0, **empty).stderr
    await restore_here(empty, room.backup)
    assert answers(start_server(**empty).url, room.tokens, room.tables) == room.answers


def projections(client, prefix):
    """The contents of every key that a rebuild recreates."""
    found = {}
    for kind in ("lobby", "record:*", "checkpoints1:*"):
        for key in client.keys(f"{prefix}:*}}:{kind}"):
            found[key] = client.hgetall(key) if client.type(key) == b"hash" else client.zrange(key, 0, -1)
    return found


def test_a_rebuild_from_the_streams_alone_equals_the_live_projections(room, redis_url):
    prefix = room.server.prefix
    with redis.Redis.from_url(redis_url) as client:
        live = projections(client, prefix)
        assert {key.split(b":")[2] for key in live} == {b"lobby", b"record", b"checkpoints1"}
        client.delete(*live, *client.keys(f"{prefix}:*:clocks"))
        client.zadd(f"{prefix}:{{{partition_of('nothing')}}}:lobby", {"*|east-west|waiting|0000000000001|nothing": 0})

        done = tool("rebuild", **store_of(room.server))
        assert done.returncode == 0, done.stderr
        assert "100%" in done.stderr
        assert projections(client, prefix) == live
        timed = {table.decode() for key in client.keys(f"{prefix}:*:clocks") for table in client.zrange(key, 0, -1)}
    assert timed >= {room.tables[name] for name in ("playing", "waiting", "rematch")}
    assert answers(room.server.url, room.tokens, room.tables) == room.answers
