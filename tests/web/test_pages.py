"""How the client's files are served. None of this needs a browser."""

import re
from html import unescape
from http.client import HTTPConnection
from pathlib import Path

import pytest

import threerows_web
from tests.support.waiting import wait_until

STATIC = Path(threerows_web.__file__).parent / "static"


@pytest.mark.parametrize(
    "path",
    ["/", "/t/any", "/p/any", "/new", "/rules", "/leaderboard", "/scorer", "/me", "/docs", "/watch", "/tv", "/replay"],
)
def test_every_page_has_a_strict_policy_and_finds_its_files(room, path):
    page = room.http.get(path)
    assert page.headers["content-type"] == "text/html; charset=utf-8"
    policy = dict(rule.split(" ", 1) for rule in page.headers["content-security-policy"].split("; "))
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert set(policy.values()) == {"'none'", "'self'"}
    assert page.headers["cache-control"] == "no-cache"
    files = re.findall(r'(?:href|src)="/static/(?:[0-9a-f]{12}/)?([^"]+)"', page.text)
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


def test_a_pages_files_are_cached_for_good_and_its_styles_come_as_one(room):
    page = room.http.get("/").text
    (styles,) = re.findall(r'"stylesheet" href="([^"]+)"', page)
    for address in styles, *re.findall(r'"modulepreload" href="([^"]+)"', page):
        file = room.http.get(address)
        assert (file.status_code, file.headers["cache-control"]) == (200, "public, max-age=31536000, immutable")
    joined = room.http.get(styles).text
    assert [sheet.name for sheet in STATIC.glob("css/*") if sheet.read_text("utf-8") not in joined] == ["all.css"]
    assert room.http.get("/static/sdk/threerows.js").headers["cache-control"] == "no-cache"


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


def preview(room, path):
    page = room.http.get(path).text
    title, description = map(unescape, re.findall(r'"og:(?:title|description)" content="([^"<>]*)"', page))
    assert unescape(re.search("<title>([^<>]*)</title>", page)[1]).startswith(title)
    return title, description


def test_a_link_says_who_played_what_and_how_it_ended(room):
    name = '"><script>&'
    players = room.players(name, "Hal")
    table = room.table("east-west", players[:1])
    assert preview(room, f"/t/{table}") == (f"East-West: {name}", "Waiting for players: 1 of 2 seated.")
    room.send(table, players[1], type="join")
    assert preview(room, f"/t/{table}")[1] == f"In play, at hand 1: {name} 0, Hal 0. Watch it live."
    room.send(table, players[0], type="resign")
    title, description = preview(room, f"/t/{table}")
    assert (title, description.split(". ")[0]) == (f"East-West: {name} v Hal", "Hal won by resignation")

    private = room.table("east-west", players, private=True)
    assert preview(room, f"/t/{private}") == ("A private table", "Open the link to join or watch.")
    assert preview(room, "/t/nothing") == preview(room, "/")


def test_a_tournaments_link_says_how_far_it_is(room):
    host = room.players("Host")[0]
    settings = {"name": "Friday", "game": "east-west", "format": "round-robin", "bot_pace": "instant"}
    public, private = (room.ask("tournaments", settings | {"private": on}, host)["tournament"] for on in (False, True))
    assert preview(room, f"/tournaments/{private}")[0] == "A private tournament"
    for number, command in enumerate([{"type": "join"}, {"type": "add_bot", "level": "easy"}]):
        room.ask(f"tournaments/{public}/commands", command | {"id": str(number)}, host)
    page = f"/tournaments/{public}"
    assert preview(room, page) == ("Friday (East-West, round robin)", "Open for entries: 2 entered so far.")
    room.ask(f"tournaments/{public}/commands", {"type": "start", "id": "start"}, host)
    assert preview(room, page)[1].startswith("In round 1 of 1")
    table = wait_until(lambda: room.ask("me", player=host)["tables"])[0]["table"]
    room.send(table, host, type="join")
    room.send(table, host, type="resign")
    wait_until(lambda: preview(room, page)[1] == "Easy bot won; 2 entered.")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_saved_log_is_verified_and_not_stored(room, encoding):
    log = (Path(__file__).parents[1] / "fixtures/format-1/east-west.jsonl").read_text()

    def verify(text):
        return room.http.post("/v1/verify", content=text.encode(encoding))

    found = verify(log + "\n" * 70_000).json()
    assert (found["fault"], len(found["events"]), found["view"]["status"]) == (None, log.count("\n"), "ended")
    assert room.http.get(f"/v1/tables/{found['view']['table']}").status_code == 404
    false = verify("\n" + log.replace('"board":["Ks"', '"board":["As"', 1)).json()
    dealt = next(event["seq"] for event in found["events"] if event["type"] == "board_dealt")
    assert (false["fault"]["seq"], false["fault"]["line"], len(false["events"])) == (dealt, dealt + 1, dealt - 1)
    assert verify("seq,type\n").json()["detail"].startswith("Line 1: an event should start here")
    assert verify(" " * (16 * 2**20 + 1)).json()["code"] == "too_large"
