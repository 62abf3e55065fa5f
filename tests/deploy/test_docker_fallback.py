"""The tests' own Redis, on a machine whose Docker answers but reaches no registry."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from redis import Redis

from tests.support.shared_redis import shared_redis


class OfflineDocker(BaseHTTPRequestHandler):
    """Answers as an engine that holds no image and fails every pull."""

    def do_GET(self):
        if "/images/" in self.path:
            self.answer(404, b'{"message": "No such image"}')
        else:
            self.answer(200, b"OK" if self.path.endswith("_ping") else b'{"ApiVersion": "1.47"}')

    def do_POST(self):
        self.server.pulls += 1
        self.answer(500, b'{"message": "no such host"}')

    def answer(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body)


def test_a_docker_that_cannot_pull_gives_way_to_a_local_redis(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), OfflineDocker) as engine:
        engine.pulls = 0
        threading.Thread(target=engine.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("DOCKER_HOST", f"tcp://127.0.0.1:{engine.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        with shared_redis(tmp_path) as url, Redis.from_url(url) as redis:
            assert url.startswith("unix://")
            assert redis.ping()
        engine.shutdown()
    assert engine.pulls == 1
