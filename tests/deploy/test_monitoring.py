"""Every query of the Grafana dashboard, against a real Prometheus that scrapes a real node."""

import json
import shutil
import subprocess
from contextlib import closing

import httpx
import pytest
import yaml

from tests.support.playing import play_out, two_seated
from tests.support.processes import Process, free_port, is_listening
from tests.support.shared_redis import ROOT
from tests.support.waiting import wait_until

DEPLOY = ROOT / "deploy"
PANELS = json.loads((DEPLOY / "grafana" / "dashboards" / "threerows.json").read_text())["panels"]


def test_the_dashboard_uses_the_provisioned_data_source():
    provisioned = yaml.safe_load((DEPLOY / "grafana/provisioning/datasources/prometheus.yml").read_text())
    assert {panel["datasource"]["uid"] for panel in PANELS} == {source["uid"] for source in provisioned["datasources"]}


@pytest.mark.skipif(not shutil.which("promtool") or not shutil.which("prometheus"), reason="needs Prometheus on PATH")
async def test_every_panel_has_data(tmp_path, start_server):
    subprocess.run(["promtool", "check", "config", DEPLOY / "prometheus.yml"], check=True)
    metrics_port, port = free_port(), free_port()
    config = yaml.safe_load((DEPLOY / "prometheus.yml").read_text())
    config["global"]["scrape_interval"] = "200ms"
    (job,) = config["scrape_configs"]
    del job["dns_sd_configs"]
    job["static_configs"] = [{"targets": [f"127.0.0.1:{metrics_port}"]}]
    (tmp_path / "prometheus.yml").write_text(yaml.safe_dump(config))

    def has_data(query):
        parameters = {"query": query.replace("$__rate_interval", "1m")}
        answer = httpx.get(f"http://127.0.0.1:{port}/api/v1/query", params=parameters)
        return answer.is_success and answer.json()["data"]["result"]

    # Debian's build defaults to the system's configuration and data.
    flags = ["--config.file=prometheus.yml", "--storage.tsdb.path=data", f"--web.listen-address=127.0.0.1:{port}"]
    flags.append("--scrape.discovery-reload-interval=100ms")  # or the first scrape comes after five seconds
    with closing(Process(["prometheus", *flags], tmp_path)) as prometheus:
        prometheus.launch()
        server = start_server(metrics_port=metrics_port)
        async with two_seated(server.url, server.url) as seats:
            await play_out(*seats)
        wait_until(lambda: is_listening(port), "Prometheus to listen")
        for query in [target["expr"] for panel in PANELS for target in panel["targets"]]:
            assert wait_until(lambda query=query: has_data(query), query)
