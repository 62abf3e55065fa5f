"""Docker hands its proxy settings to every container. A health check that followed them would never pass."""

import json
import re
import subprocess
import sys

import yaml

from tests.support.processes import free_port
from tests.support.shared_redis import ROOT


def test_the_images_check_goes_straight_to_the_server(server):
    dockerfile = (ROOT / "Dockerfile").read_text().replace("\\\n", "")
    _, *arguments = json.loads(re.search(r"^HEALTHCHECK .* CMD (.*)", dockerfile, re.MULTILINE)[1])

    def passes(port):
        variables = {"THREEROWS_PORT": str(port), "http_proxy": f"http://127.0.0.1:{free_port()}"}
        return subprocess.run([sys.executable, *arguments], env=variables, capture_output=True).returncode == 0

    assert passes(server.port)
    assert not passes(free_port())


def test_composes_checks_turn_the_proxy_off():
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"].values()
    checks = [" ".join(map(str, each["healthcheck"]["test"])) for each in services if "healthcheck" in each]
    assert {"-Y off" in check for check in checks if "wget" in check} == {True}
