"""`threerows serve` says where it is, or in one plain line why it cannot start."""

import asyncio
import json
import os
import signal
import socket
import subprocess

import httpx
import pytest

from tests.api.stored import Stored
from tests.support.processes import free_port, is_listening
from tests.support.servers import THREEROWS, environment
from tests.support.topologies import OneRedis
from tests.support.waiting import wait_until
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
        stored.redis.hset(meta, mapping={"format": 99, "partitions": 64})
        assert "format 99" in await complaint()
        assert stored.redis.hget(meta, "format") == b"99"
        assert not stored.redis.exists(stored.keys.shared(HOME, "nodes"))


@pytest.mark.slow
def test_a_worker_is_replaced_even_if_redis_is_away_and_none_outlives_the_server(start_server, tmp_path):
    with OneRedis(tmp_path) as store:
        server = start_server(redis_url=store.url, workers=2, log_level="info")
        first, _ = server.children_running("spawn_main")
        store.nodes[0].kill()
        os.kill(first, signal.SIGKILL)
        wait_until(lambda: "stopped with status 1" in server.logs(), "a replacement to fail", 60)
        assert httpx.get(f"{server.url}/healthz").is_success
        store.nodes[0].start()

        def workers_that_answered():
            httpx.get(f"{server.url}/v1/tables")
            return {line["pid"] for line in map(json.loads, server.logs().splitlines()) if line.get("status") == 200}

        wait_until(lambda: len(workers_that_answered()) == 2, "the replacement to serve", 60)
        server.kill()
        wait_until(lambda: not is_listening(server.port), "the workers to stop")


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_to_all_its_processes_stops_it_cleanly(start_server, workers, number):
    server = start_server(redis_url=None, workers=workers)
    os.killpg(server.pid, number)
    assert server.wait() == 0
    assert '"error"' not in server.logs()
