"""The compose file as compose itself reads it, and the Redis configuration as Redis does. No Docker engine needed."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.servers import environment
from tests.support.shared_redis import ROOT
from tests.support.topologies import OneRedis
from threerows_services.settings import Settings


@pytest.fixture(scope="module")
def services():
    """`services(**settings)`: every service, with the variables filled in."""
    for compose in (["docker-compose"], ["docker", "compose"]):
        if shutil.which(compose[0]) and subprocess.run([*compose, "version"], capture_output=True).returncode == 0:
            break
    else:
        pytest.skip("needs docker compose")
    command = [*compose, "--env-file", "/dev/null", "--profile", "monitoring", "config", "--format", "json"]
    return lambda **settings: json.loads(subprocess.check_output(command, cwd=ROOT, env=environment(settings)))[
        "services"
    ]


def published(service):
    return {(port.get("host_ip"), port["published"]) for port in service.get("ports", []) if "published" in port}


def test_only_caddy_faces_the_world_and_only_once_there_is_a_domain(services):
    private = services()
    assert published(private["caddy"]) == {("127.0.0.1", "8000")}
    assert published(private["grafana"]) == {("127.0.0.1", "3000")}
    assert [name for name, service in private.items() if "ports" in service] == ["caddy", "grafana"]
    public = services(domain="cards.example.com")["caddy"]
    assert published(public) == {("127.0.0.1", "8000"), (None, "80"), (None, "443")}
    assert public["environment"]["THREEROWS_DOMAIN"] == "cards.example.com"


def test_caddy_alone_is_on_the_network_that_can_have_ipv6(services):
    assert [name for name, service in services(ipv6="true").items() if "edge" in service["networks"]] == ["caddy"]


def test_images_are_pinned_and_checked_and_their_files_exist(services):
    every = services()
    assert re.search(r"^ARG BASE=python:\d+\.\d+-", (ROOT / "Dockerfile").read_text(), re.MULTILINE)
    for service in [every[name] for name in every if name != "api"]:
        # A tag may follow patch releases, which in PostgreSQL are the second part.
        assert re.search(r"^postgres:\d+|:v?\d+\.\d+", service["image"])
        assert service["healthcheck"]["test"]
        assert all(Path(volume["source"]).exists() for volume in service["volumes"] if volume["type"] == "bind")
    assert [volume["type"] for volume in every["redis"]["volumes"] if volume["target"] == "/data"] == ["volume"]


def test_every_setting_can_reach_the_nodes(services):
    passed = services(workers=4)["api"]["environment"]
    fixed_by_the_image = {"host", "port", "data_dir"}
    assert set(passed) == {f"THREEROWS_{name.upper()}" for name in {*Settings.__struct_fields__} - fixed_by_the_image}
    assert passed["THREEROWS_WORKERS"] == "4"


def test_composes_redis_is_durable(tmp_path):
    with OneRedis(tmp_path, config=[f'include "{ROOT / "deploy" / "redis.conf"}"']) as store:
        config = store.nodes[0].redis.config_get("appendonly", "appendfsync", "maxmemory-policy")
    assert config == {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}
