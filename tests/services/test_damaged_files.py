"""The files of the server's own Redis, cut short, lost or overwritten."""

import os
import shutil

import pytest
from click.testing import CliRunner
from redis import Redis

from tests.support.waiting import wait_until
from threerows_cli.ops.repair import repair
from threerows_services.errors import SetupError
from threerows_services.redis.own import own_redis

KEYS = 100


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("filled")
    with own_redis(folder, print) as url, Redis.from_url(url) as redis, redis.pipeline(transaction=False) as calls:
        for number in range(KEYS):
            calls.set(f"key{number:03}", "Ah")
        calls.execute()
    return folder


@pytest.fixture
def data(filled, tmp_path):
    return shutil.copytree(filled, tmp_path / "data")


def increment(data):
    return next(data.glob("redis/appendonlydir/*.incr.aof"))


def cut_in_half(data):
    os.truncate(increment(data), increment(data).stat().st_size // 2)


def cut_between_commands(data):
    os.truncate(increment(data), increment(data).read_bytes().rindex(b"*3"))


def lose_the_manifest(data):
    next(data.glob("redis/appendonlydir/*.manifest")).unlink()


def lose_the_manifest_of_an_older_release(data):
    lose_the_manifest(data)
    (data / "redis" / "lengths.json").unlink()


def lose_every_file(data):
    shutil.rmtree(data / "redis" / "appendonlydir")


def add_zeros(data):
    os.truncate(increment(data), increment(data).stat().st_size + 4096)


@pytest.mark.parametrize(
    ("damage", "cause", "kept"),
    [
        (cut_in_half, "bytes, and had", KEYS // 2 - 1),
        (cut_between_commands, "bytes, and had", KEYS - 1),
        (lose_the_manifest, "manifest is missing", KEYS),
        (lose_the_manifest_of_an_older_release, "manifest is missing", KEYS),
        (lose_every_file, "manifest is missing", 0),
        (add_zeros, "append only file", KEYS),
    ],
)
def test_damage_is_refused_with_a_step_that_keeps_the_rest(data, damage, cause, kept):
    damage(data)
    with pytest.raises(SetupError, match=f"{cause}.*threerows repair --data-dir"), own_redis(data, print):
        pass
    mended = CliRunner().invoke(repair, ["--data-dir", data])
    assert mended.exit_code == 0, mended.output
    assert ("are lost" in mended.output) == (0 < kept < KEYS)
    with own_redis(data, print) as url, Redis.from_url(url) as redis:
        assert redis.dbsize() == kept


def test_half_a_write_that_was_never_acknowledged_is_only_a_warning(data):
    with increment(data).open("ab") as file:
        file.write(b"*3\r\n$3\r\nSET\r\n$4\r\nca")
    said = []
    with own_redis(data, said.append) as url, Redis.from_url(url) as redis:
        assert redis.dbsize() == KEYS
    assert "middle of a write" in said[0]


def test_a_rewrite_that_shortens_the_files_is_no_damage(data):
    with own_redis(data, print) as url, Redis.from_url(url) as redis:
        redis.flushall()
        redis.bgrewriteaof()
        wait_until(lambda: redis.info("persistence")["aof_rewrite_in_progress"] == 0)
    with own_redis(data, print) as url, Redis.from_url(url) as redis:
        assert redis.dbsize() == 0


def test_repair_leaves_a_running_server_alone(data):
    with own_redis(data, print):
        assert "Another server is using" in CliRunner().invoke(repair, ["--data-dir", data]).output
