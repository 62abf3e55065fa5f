"""`threerows serve` says where it is, or in one plain line why it cannot start."""

import asyncio
import socket
import subprocess

import pytest

from tests.api.stored import Stored
from tests.support.processes import free_port
from tests.support.servers import THREEROWS, environment
from threerows_services.redis.keys import HOME


@pytest.fixture
def complaint(redis_url, tmp_path):
    async def serve(**settings):
        env = environment({"port": 0, "redis_url": redis_url, "data_dir": tmp_path, "prefix": tmp_path.name} | settings)
        run = await asyncio.to_thread(
            subprocess.run, [*THREEROWS, "serve"], env=env, capture_output=True, text=True, timeout=100
        )
        assert (run.returncode, run.stdout) == (1, "")
        (line,) = run.stderr.splitlines()
        return line

    return serve


def test_it_prints_the_address_and_where_the_data_is(nodes):
    address, data = nodes[0].output().splitlines()
    assert nodes[0].url in address
    assert "Redis at" in data


async def test_a_busy_port(complaint):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in await complaint(port=port)


async def test_a_url_that_is_not_redis(complaint):
    line = await complaint(redis_url="http://:hunter2@127.0.0.1")
    assert "redis://HOST:PORT" in line
    assert "hunter2" not in line


async def test_a_url_where_nothing_listens(complaint):
    where = f"127.0.0.1:{free_port()}"
    line = await complaint(redis_url=f"redis://:hunter2@{where}")
    assert f"Cannot reach Redis at {where}" in line
    assert "hunter2" not in line


async def test_a_store_in_a_newer_format_is_left_alone(complaint, redis_url, tmp_path):
    with Stored(redis_url, tmp_path.name) as stored:
        meta = stored.keys.shared(HOME, "meta")
        stored.redis.hset(meta, mapping={"format": 2, "partitions": 64})
        assert "format 2" in await complaint()
        assert stored.redis.hget(meta, "format") == b"2"
        assert not stored.redis.exists(stored.keys.shared(HOME, "nodes"))
