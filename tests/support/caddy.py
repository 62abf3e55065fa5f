"""Caddy on the real Caddyfile, with only its addresses changed, and a stand-in for compose's DNS."""

import json
import os
import shutil
import socket
import struct
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from socketserver import BaseRequestHandler, UDPServer

import pytest

from tests.support.processes import Process, free_port, is_listening
from tests.support.shared_redis import ROOT
from tests.support.waiting import wait_until

needs_caddy = pytest.mark.skipif(
    not shutil.which("caddy") or sys.platform != "linux", reason="needs caddy on PATH, and Linux's 127.0.0.0/8"
)
_A = b"\0\1"


@contextmanager
def name_server(hosts: list[str]) -> Iterator[str]:
    """The loopback address of a DNS server that answers any name with `hosts`, as they are at that moment."""

    class Answer(BaseRequestHandler):
        def handle(self) -> None:
            query, connection = self.request
            question = query[12 : query.index(b"\0", 12) + 5]
            found = list(hosts) if question[-4:-2] == _A else []
            header = query[:2] + struct.pack("!5H", 0x8580, 1, len(found), 0, 0)
            records = [struct.pack("!3HIH", 0xC00C, 1, 1, 0, 4) + socket.inet_aton(host) for host in found]
            connection.sendto(b"".join([header, question, *records]), self.client_address)

    with UDPServer(("127.0.0.1", 0), Answer) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"udp/127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


@contextmanager
def caddy(folder: Path, hosts: list[str], port: int, *, tls: bool = False, alternate: bool = False) -> Iterator[str]:
    """The URL of a Caddy in front of the nodes at `hosts` and `port`. With `tls`, the domain is localhost, for which
    Caddy is its own authority: see `authority_of`. With `alternate`, every request goes to the next node."""
    env = os.environ | dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    env["THREEROWS_DOMAIN"] = "localhost" if tls else ""
    adapt = ["caddy", "adapt", "--config", ROOT / "deploy" / "Caddyfile"]
    ports = {":8000": free_port(), ":443": free_port()}
    with name_server(hosts) as resolver:

        def readdress(part: dict) -> dict:
            if part.get("source") == "a":
                assert (part["name"], part["port"]) == ("api", "8000")
                part |= {"port": str(port), "resolver": {"addresses": [resolver]}}
            if alternate and "policy" in part:
                part["policy"] = "round_robin"
            if "listen" in part:
                part["listen"] = [f"127.0.0.1:{ports[address]}" for address in part["listen"]]
            return part

        config = json.loads(subprocess.check_output(adapt, env=env), object_hook=readdress)
        config["apps"]["http"] |= {"http_port": free_port(), "https_port": ports[":443"]}
        for server in config["apps"]["http"]["servers"].values():
            server["automatic_https"] = {"disable_redirects": True}
        config["apps"]["pki"] = {"certificate_authorities": {"local": {"install_trust": False}}}
        with closing(Process(["caddy", "run", "--config", "caddy.json"], folder, env)) as process:
            (folder / "caddy.json").write_text(json.dumps(config))
            process.launch()
            wait_until(lambda: is_listening(ports[":8000"]) or not process.alive, "Caddy to listen")
            assert process.alive, process.logs()
            if tls:
                wait_until(lambda: "certificate obtained successfully" in process.logs(), "a certificate")
            yield f"https://localhost:{ports[':443']}" if tls else f"http://127.0.0.1:{ports[':8000']}"


def authority_of(folder: Path) -> Path:
    return folder / "caddy" / "pki" / "authorities" / "local" / "root.crt"
