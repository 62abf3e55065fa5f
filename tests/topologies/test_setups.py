"""The same server on one Redis, Sentinel and Cluster, chosen by the URL."""

import os
import shutil
from urllib.parse import quote

import pytest

from tests.maintenance.room import spawned, tool
from tests.support.caddy import caddy, needs_caddy
from tests.support.playing import play_out, two_seated
from tests.support.processes import free_port
from tests.support.redis_node import PASSWORD, redis_programs
from tests.support.topologies import Cluster, OneRedis, Sentinels

SETUPS = [OneRedis, Sentinels, Cluster]
# Counted without finding them, which could mean installing one while tests are being collected.
PROGRAMS = range(os.environ.get("THREEROWS_TEST_REDIS_SERVERS", "").count(os.pathsep) + 1)
needs_openssl = pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl on PATH to make a certificate")

# The default suite runs each set-up on one program, a different one where there are several.
MATRIX = [
    pytest.param(setup, program, marks=[] if program == row % len(PROGRAMS) else [pytest.mark.slow])
    for row, setup in enumerate(SETUPS)
    for program in PROGRAMS
]


@needs_openssl
@pytest.mark.parametrize(("setup", "program"), MATRIX)
async def test_two_nodes_share_a_game_with_passwords_and_tls(setup, program, tmp_path, start_server):
    with setup(tmp_path, redis_programs()[program], secure=True) as store:
        west, east = start_server(redis_url=store.url), start_server(redis_url=store.url)
        async with two_seated(west.url, east.url) as seats:
            await play_out(*seats)
        assert sum(len(node.redis.keys(f"*:table:{seats[0].id}")) for node in store.primaries()) == 1
        printed = west.output() + west.logs()
        assert PASSWORD not in printed
        assert quote(PASSWORD, safe="") not in printed


@pytest.mark.slow
@needs_caddy
@pytest.mark.parametrize("program", PROGRAMS)
@pytest.mark.parametrize("setup", SETUPS)
async def test_behind_caddy_with_replicas(setup, program, tmp_path, start_server):
    hosts, port = ["127.0.0.2", "127.0.0.3"], free_port()
    with setup(tmp_path, redis_programs()[program], replicas=1) as store:
        for host in hosts:
            start_server(redis_url=store.url, host=host, port=port)
        with caddy(tmp_path / "caddy", hosts, port) as url:
            async with two_seated(url, url) as seats:
                await play_out(*seats)


@needs_openssl
def test_a_wrong_password_or_an_unknown_authority_gets_one_plain_line(tmp_path):
    with Sentinels(tmp_path, secure=True) as store:
        for refused, cause in [
            (spawned("serve", port=0, redis_url=store.url.replace("cards:p", "cards:q")), "password"),
            (tool("check", redis_url=store.url.replace("sentinel_password=s", "sentinel_password=t")), "password"),
            (tool("check", redis_url=store.url.replace("ssl_ca_certs", "ssl_certfile")), "certificate"),
        ]:
            assert refused.returncode == 1
            assert refused.stderr.count("\n") == 1
            assert cause in refused.stderr.lower()
