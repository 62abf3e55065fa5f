"""How the client's files are served. None of this needs a browser."""

import re
from http.client import HTTPConnection
from pathlib import Path

import pytest

import threerows_web

STATIC = Path(threerows_web.__file__).parent / "static"


@pytest.mark.parametrize("path", ["/", "/t/any", "/p/any", "/new", "/rules", "/leaderboard", "/scorer", "/me", "/docs"])
def test_every_page_has_a_strict_policy_and_finds_its_files(room, path):
    page = room.http.get(path)
    assert page.headers["content-type"] == "text/html; charset=utf-8"
    policy = dict(rule.split(" ", 1) for rule in page.headers["content-security-policy"].split("; "))
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert set(policy.values()) == {"'none'", "'self'"}
    files = re.findall(r'(?:href|src)="/static/([^"]+)"', page.text)
    assert files
    assert [name for name in files if not (STATIC / name).is_file()] == []


@pytest.mark.parametrize(
    ("name", "kind"), [("app/main.js", "text/javascript"), ("css/base.css", "text/css"), ("icon.svg", "image/svg+xml")]
)
def test_a_file_is_compressed_if_wanted_and_sent_only_once(room, name, kind):
    for accepted, coding in ("br, gzip;q=0.5", "gzip"), ("identity", None), ("gzip;q=0", None):
        file = room.http.get(f"/static/{name}", headers={"Accept-Encoding": accepted})
        assert file.headers.get("content-encoding") == coding
        assert file.content == (STATIC / name).read_bytes()
        assert file.headers["content-type"].startswith(kind)
    again = room.http.get(f"/static/{name}", headers={"If-None-Match": file.headers["etag"]})
    assert (again.status_code, again.content) == (304, b"")
    assert room.http.get(f"/static/{name}", headers={"If-None-Match": '"other"'}).status_code == 200


def test_any_site_may_import_the_sdk(room):
    sdk = room.http.get("/static/sdk/threerows.js", headers={"Origin": "https://elsewhere.example"})
    assert sdk.headers["access-control-allow-origin"] == "*"


@pytest.mark.parametrize(
    "name", ["../../package.json", "%2e%2e/%2e%2e/package.json", "..%2f..%2fpackage.json", "app", "a%00.js", "none.js"]
)
def test_nothing_but_the_clients_files_is_served(server, name):
    connection = HTTPConnection("127.0.0.1", server.port)  # httpx would tidy the dots away
    connection.request("GET", f"/static/{name}")
    assert connection.getresponse().status == 404
    connection.close()
