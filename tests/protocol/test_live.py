"""The documents against the server that serves them."""

import json
import re

import httpx
import pytest
from msgspec import inspect
from websockets.sync.client import connect

from tests.protocol.conformance import ASYNCAPI, OPENAPI, check_answer, validator
from tests.support.waiting import wait_until
from threerows_api import pages
from threerows_api.app import API_ROUTES
from threerows_api.routes import queries
from threerows_protocol.specs.schemas import Schemas

ROUTES = {
    f"{method.upper()} {path}": operation
    for path, methods in OPENAPI["paths"].items()
    for method, operation in methods.items()
}


def test_the_documented_routes_are_exactly_the_apps():
    served = {
        f"{method} {re.sub(r':[a-z]+}', '}', path)}".replace("HEAD", "GET")
        for handler in (*API_ROUTES, pages.docs_page)
        for path in handler.paths
        for method in handler.http_methods
    }
    assert set(ROUTES) == served


@pytest.mark.parametrize(
    ("route", "query"),
    [
        ("GET /v1/tables", queries.LobbyQuery),
        ("GET /v1/tables/{id}", queries.ViewQuery),
        ("GET /v1/tables/{id}/events", queries.EventsQuery),
        ("GET /v1/tables/{id}/analysis", queries.AnalysisQuery),
        ("GET /v1/players/{id}/tables", queries.ListQuery),
        ("GET /v1/leaderboard", queries.ListQuery),
    ],
)
def test_the_documented_query_has_the_names_bounds_and_defaults_that_the_route_reads(route, query):
    documented = {each["name"]: each["schema"] for each in ROUTES[route]["parameters"] if each["in"] == "query"}
    schemas = Schemas()
    read = schemas.resolve(schemas.answer(query))["properties"]
    assert set(documented) == set(read)
    for field in inspect.type_info(query).fields:
        schema = read[field.name].get("anyOf", [read[field.name]])[0]
        assert schema.items() <= documented[field.name].items()
        assert documented[field.name].get("default") == field.default


def test_every_route_answers_as_documented(server):
    succeeded = set()

    def ask(route, id=None, body=None, **query):
        method, path = route.split()
        example = ROUTES[route].get("requestBody", {}).get("content", {}).get("application/json", {}).get("example")
        response = http.request(method, path.format(id=id), json=body or example, params=query)
        check_answer(route, response)
        if response.status_code in (200, 201):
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
        for line in ask("GET /v1/tables/{id}/log", table).text.splitlines():
            validator("Event").validate(json.loads(line))
        # Left, so that no other test on this server is matched with us.
        ask(commands, ask("POST /v1/quick-match").json()["table"], {"type": "leave", "id": "a"})
        ask("GET /v1/leaderboard", game="east-west")
        assert (ask("GET /openapi.json").json(), ask("GET /asyncapi.json").json()) == (OPENAPI, ASYNCAPI)
        for route in sorted(set(ROUTES) - succeeded):
            ask(route, player["id"] if "/players/" in route else table)
    assert succeeded == set(ROUTES)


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

        send(type="hello", token=token, after=0)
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
