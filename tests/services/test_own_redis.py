"""The Redis that `threerows serve` runs when it is given none."""

import os
import signal
import stat
import sys
from contextlib import closing
from pathlib import Path

import pytest
from redis import Redis

from tests.support.processes import Process
from tests.support.waiting import wait_until
from threerows_services.errors import SetupError
from threerows_services.redis.own import find_redis_server, own_redis, running_url

HOLDER = """
import pathlib, signal, sys, redis
from threerows_services.redis.own import own_redis
signal.pthread_sigmask(signal.SIG_SETMASK, [signal.SIGINT])
with own_redis(pathlib.Path(sys.argv[1]), print) as url:
    redis.Redis.from_url(url).set("card", "Ah")
    print("ready", flush=True)
    signal.sigwait([signal.SIGINT])
    print("drained", redis.Redis.from_url(url).ping())
"""


@pytest.fixture
def holder(tmp_path):
    process = Process([sys.executable, "-c", HOLDER, tmp_path / "data"], tmp_path / "holder")
    with closing(process):
        process.launch()
        wait_until(lambda: "ready" in process.output())
        yield process


@pytest.fixture
def bare_machine(tmp_path, monkeypatch):
    """A folder that is the whole PATH, and an empty cache."""
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "bin"


def program_that_says(banner: str, path: Path) -> Path:
    path.write_text(f"#!/bin/sh\necho '{banner}'\n")
    path.chmod(0o755)
    return path


def pid_at(url: str) -> int:
    with Redis.from_url(url) as redis:
        return redis.info("server")["process_id"]


@pytest.mark.parametrize("name", ["d", "with space, é and %41?#", "long" * 40])
def test_data_is_kept_between_runs_whatever_the_folder_is_called(tmp_path, name):
    with own_redis(tmp_path / name, print) as url, Redis.from_url(url) as redis:
        redis.set("card", "Ah")
        assert running_url(tmp_path / name) == url
        address = Path(redis.config_get("unixsocket")["unixsocket"])
    assert running_url(tmp_path / name) is None
    assert not address.exists()
    with own_redis(tmp_path / name, print) as url, Redis.from_url(url) as redis:
        assert redis.get("card") == b"Ah"


def test_it_is_durable_and_private(tmp_path):
    with own_redis(tmp_path / "data", print) as url, Redis.from_url(url) as redis:
        config = redis.config_get("appendonly", "appendfsync", "maxmemory-policy", "port")
        assert config == {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction", "port": "0"}
    modes = {stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "data", tmp_path / "data" / "redis")}
    assert modes == {0o700}


def test_it_dies_with_a_killed_server(tmp_path, holder):
    assert running_url(tmp_path / "data")
    holder.kill()
    wait_until(lambda: running_url(tmp_path / "data") is None, "Redis to go")


def test_a_restart_straight_after_kill_9_finds_the_data(tmp_path, holder):
    holder.signal(signal.SIGKILL)
    with own_redis(tmp_path / "data", print) as url, Redis.from_url(url) as redis:
        assert redis.get("card") == b"Ah"


def test_ctrl_c_leaves_it_up_while_the_server_drains(tmp_path, holder):
    assert os.getpgid(pid_at(running_url(tmp_path / "data"))) != os.getpgid(holder.pid)
    os.killpg(holder.pid, signal.SIGINT)
    assert holder.wait() == 0
    assert "drained True" in holder.output()
    assert running_url(tmp_path / "data") is None


def test_a_second_server_on_the_folder_is_told_so(tmp_path):
    with own_redis(tmp_path, print) as url:
        with pytest.raises(SetupError, match="Another server is using"), own_redis(tmp_path, print):
            pass
        assert running_url(tmp_path) == url


def test_it_is_started_again_however_often_it_dies(tmp_path):
    said = []
    with own_redis(tmp_path, said.append) as url:
        for death in range(1, 7):
            os.kill(pid_at(url), signal.SIGKILL)
            wait_until(lambda death=death: said.count("Redis is running again.") == death)
        assert running_url(tmp_path) == url


def test_a_file_in_place_of_the_folder_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SetupError, match="Cannot keep data in"), own_redis(tmp_path / "file", print):
        pass


def test_a_redis_that_is_too_old_is_passed_over(bare_machine):
    program_that_says("Redis server v=6.2.14", bare_machine / "redis-server")
    valkey = program_that_says("Valkey server v=8.1.0", bare_machine / "valkey-server")
    assert find_redis_server(print) == valkey


def test_with_no_redis_and_no_installer_it_says_what_to_do(bare_machine, monkeypatch):
    monkeypatch.setitem(sys.modules, "rattler", None)
    with pytest.raises(SetupError, match="pass --redis-url"):
        find_redis_server(print)


@pytest.mark.slow
def test_with_no_redis_it_installs_one_once(bare_machine, tmp_path):
    said = []
    for _ in range(2):
        with own_redis(tmp_path / "data", said.append) as url, Redis.from_url(url) as redis:
            assert redis.ping()
    assert len(said) == 1
    assert "conda-forge" in said[0]
