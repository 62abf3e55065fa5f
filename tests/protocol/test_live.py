"""The documents against the server that serves them."""

import json
import re

import httpx
import pytest
from websockets.sync.client import connect

from tests.protocol.conformance import ASYNCAPI, OPENAPI, check_answer, validator
from tests.support.waiting import wait_until

ROUTES = {
    f"{method.upper()} {path}": operation
    for path, methods in OPENAPI["paths"].items()
    for method, operation in methods.items()
}


def test_head_works_wherever_get_does_and_allow_names_every_method(server):
    with httpx.Client(base_url=server.url, timeout=60) as http:
        player = http.post("/v1/players", json={"name": "Ann"}).json()
        http.headers["Authorization"] = f"Bearer {player['token']}"
        table = http.post("/v1/tables", json={"game": "east-west"}).json()["table"]
        for template, operations in (OPENAPI["paths"] | {"/": ["get"], "/static/icon.svg": ["get"]}).items():
            path = template.format(id=player["id"] if "/players/" in template else table, player="p", line="l")
            allowed = {"OPTIONS", *map(str.upper, operations), *(["HEAD"] if "get" in operations else [])}
            for method, status in [("OPTIONS", 204), ("TRACE", 405)]:
                answer = http.request(method, path)
                assert (answer.status_code, set(answer.headers["allow"].split(", "))) == (status, allowed), path
            if "get" in operations:
                got, head = http.get(path), http.head(path)
                assert (head.status_code, head.content) == (got.status_code, b""), path
                for header in ("content-type", "cache-control", "content-disposition"):
                    assert head.headers.get(header) == got.headers.get(header), path


def test_the_token_is_checked_before_the_input_and_the_input_before_the_table(server):
    with httpx.Client(base_url=server.url, timeout=60) as http:
        wrong = {"Authorization": "Bearer wrong"}
        assert http.post("/v1/tables/nowhere/commands", content="{").json()["code"] == "unauthorized"
        assert http.get("/v1/tables/nowhere?at=x", headers=wrong).json()["code"] == "unauthorized"
        assert http.get("/v1/tables/nowhere?at=x").json()["code"] == "bad_request"
        assert http.get("/v1/tables/nowhere?at=").json()["code"] == "not_found"


def test_every_route_answers_as_documented(server):
    succeeded = set()

    def ask(route, id=None, body=None, **query):
        method, path = route.split()
        example = ROUTES[route].get("requestBody", {}).get("content", {}).get("application/json", {}).get("example")
        response = http.request(method, path.format(id=id, player=id), json=body or example, params=query)
        check_answer(route, response)
        if response.status_code in (200, 201, 204):
            succeeded.add(route)
        return response

    with httpx.Client(base_url=server.url, timeout=60) as http:
        assert ask("GET /v1/me").status_code == 401
        player = ask("POST /v1/players").json()
        http.headers["Authorization"] = f"Bearer {player['token']}"
        assert ask("GET /v1/tables/{id}", "nowhere").status_code == 404
        assert ask("GET /v1/tables", limit=0).status_code == 400
        assert ask("POST /v1/players", body={"name": "x" * 70_000}).status_code == 413

        ask("POST /v1/tables").raise_for_status()
        table = ask("POST /v1/tables", body={"game": "chinese-poker", "seats": 2, "bot_pace": "instant"}).json()[
            "table"
        ]
        commands = "POST /v1/tables/{id}/commands"
        assert ask(commands, table, {"type": "leave", "id": "a"}).status_code == 403
        ask(commands, table)
        assert ask(commands, table, {"type": "resign", "id": "a"}).status_code == 409
        ask(commands, table, {"type": "add_bot", "id": "a", "level": "easy"})
        ask(commands, table, ask("GET /v1/tables/{id}/hint", table).json()["move"] | {"id": "b"})
        wait_until(lambda: ask("GET /v1/players/{id}/tables", player["id"]).json()["tables"])
        wait_until(lambda: ask("GET /v1/tables/{id}/analysis", table).status_code == 200)
        wait_until(lambda: ask("GET /v1/tables/{id}/review", table).status_code == 200)
        for line in ask("GET /v1/tables/{id}/log", table).text.splitlines():
            validator("Event").validate(json.loads(line))
        log = ask("GET /v1/tables/{id}/log", table).content
        check_answer("POST /v1/verify", http.post("/v1/verify", content=log).raise_for_status())
        succeeded.add("POST /v1/verify")
        # Left, so that no other test on this server is matched with us.
        ask(commands, ask("POST /v1/quick-match").json()["table"], {"type": "leave", "id": "a"})
        ask("GET /v1/leaderboard", game="east-west")
        ask("GET /v1/standings", game="east-west")
        ask("GET /v1/players/{id}/stats", player["id"], game="chinese-poker")
        wait_until(lambda: ask("POST /v1/analyse").status_code == 200)
        ask("GET /v1/players", available="east-west")
        assert (ask("GET /openapi.json").json(), ask("GET /asyncapi.json").json()) == (OPENAPI, ASYNCAPI)
        ids = {"players": player["id"], "tournaments": ask("POST /v1/tournaments").json()["tournament"]}
        code = ask("POST /v1/me/sign-in-links").json()["code"]
        for route in "POST /v1/sign-in/preview", "POST /v1/sign-in":
            ask(route, body={"code": code})
        ask(
            "DELETE /v1/me/tokens/{id}",
            next(t["id"] for t in ask("GET /v1/me/tokens").json()["tokens"] if not t["current"]),
        )
        other = ask("POST /v1/players").json()["id"]
        for route in "PUT /v1/me/blocks/{player}", "DELETE /v1/me/blocks/{player}":
            ask(route, other)
        ask("POST /v1/reports", body={"player": other, "text": "Rude"})
        for route in sorted(set(ROUTES) - succeeded, reverse=True):  # DELETE comes last
            ask(route, next((id for kind, id in ids.items() if f"/{kind}/" in route), table))
    # tests/api/test_club.py holds the moderators' routes to the document. Passkeys and sign-on need a browser.
    assert succeeded >= {route for route in ROUTES if not re.search("moderation|passkey|sso|PUT /v1/me/push", route)}


@pytest.mark.parametrize("game", ["east-west", "chinese-poker"])
def test_every_kind_of_frame_is_as_documented(server, game):
    token = httpx.post(f"{server.url}/v1/players", json={"name": "Ann"}).json()["token"]
    settings = {"game": game, "seats": 2, "turn_seconds": 600, "bot_pace": "instant"}
    table = httpx.post(f"{server.url}/v1/tables", json=settings, headers={"Authorization": f"Bearer {token}"}).json()
    address = ASYNCAPI["channels"]["table"]["address"].format(id=table["table"])
    unseen = {message["$ref"].rpartition("/")[2] for message in ASYNCAPI["operations"]["fromServer"]["messages"]}

    with connect(server.url.replace("http", "ws") + address) as socket:

        def send(**frame):
            validator("ClientFrame").validate(frame)
            socket.send(json.dumps(frame))

        send(type="hello", token=token, after=0, chat=True)
        send(type="ping")
        for kind, id in [("join", "a"), ("join", "a"), ("join", "b")]:
            send(type=kind, id=id)
        send(type="add_bot", id="c", level="easy")
        view = table
        while unseen or view["status"] != "ended":
            frame = json.loads(socket.recv(60))
            validator("ServerFrame").validate(frame)
            unseen.discard(frame["type"])
            view = frame.get("view", view)
            if "view" in frame and view["legal"]:
                send(**view["legal"][0], id=str(view["seq"]))
    assert view["reason"] == "completed"
