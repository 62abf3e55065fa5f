"""A private club, and what its moderators can do."""

import asyncio
import re
import time
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from tests.api.wire import Player, body, command, refusal
from tests.maintenance.room import store_of, tool
from tests.protocol.conformance import OPENAPI, check_answer
from tests.support.waiting import eventually
from threerows_domain.audit import audit

ROUTES = [(method.upper(), path) for path, methods in OPENAPI["paths"].items() for method in methods]
OPEN_TO_ALL = {
    *("/healthz", "/readyz", "/openapi.json", "/asyncapi.json", "/docs", "/v1/server"),
    *("/v1/games", "/v1/rank", "/v1/score", "/v1/verify"),
    *("/v1/sign-in", "/v1/sign-in/preview", "/v1/sign-in/passkey-options", "/v1/sign-in/sso"),
}


def admin(server, *words):
    done = tool("admin", *words, **store_of(server))
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.fixture(scope="module")
def private_node(start_module_server):
    return start_module_server(members_only=True, public_url="https://Cards.example:443/", rate_limits=True)


@pytest.fixture
async def club(private_node, door):
    """A moderator and three members, who came in by one code."""
    near, code = door(private_node), admin(private_node, "signup-code", "--uses", 4)
    sent = [{"name": name, "signup_code": code} for name in ("Mod", "Ann", "Bob", "Cho")]
    mod, ann, bob, cho = [Player(**body(await near.post("/v1/players", each), 201)) for each in sent]
    admin(private_node, "grant", mod.id)

    async def moderate(route, id="", sent=None, status=None, **query):
        method, path = route.split()
        answer = await near.ask(method, f"/v1/moderation/{path}".format(id=id), mod, sent, **query)
        check_answer(f"{method} /v1/moderation/{path}", answer)
        assert answer.status_code == status if status else answer.is_success, answer.text
        return answer.json() if answer.content else None

    return SimpleNamespace(near=near, mod=mod, ann=ann, bob=bob, cho=cho, moderate=moderate, server=private_node)


async def say(club, who, table, text):
    return body(await club.near.post(f"/v1/tables/{table}/chat", {"id": text, "text": text}, who), 201)


async def test_no_route_socket_or_page_tells_an_outsider_anything(club):
    near, table = club.near, await club.near.seated([club.ann, club.bob], title="Secret title")
    cup = body(await near.post("/v1/tournaments", {"name": "Secret cup", "game": "east-west"}, club.ann), 201)[
        "tournament"
    ]
    for method, path in ROUTES:
        if path not in OPEN_TO_ALL and (method, path) != ("POST", "/v1/players"):
            id = cup if "tournaments" in path else club.ann.id if "players" in path else table
            answer = await near.ask(method, re.sub(r"{\w+}", id, path), None, {}, game="east-west")
            assert refusal(answer) == (401, "unauthorized"), path
    for path in f"/v1/tables/{table}/socket", "/v1/socket":
        socket = await near.dial(table, path=path)
        await socket.say({"type": "hello"})
        assert (await socket.close_code(), socket.frames) == (4401, [])
    for path, nowhere in (
        (f"/t/{table}", "/t/none"),
        (f"/t/{table}/embed", "/t/none/embed"),
        (f"/tournaments/{cup}", "/tournaments/none"),
    ):
        assert (await near.get(path)).text.replace(path, nowhere) == (await near.get(nowhere)).text
    assert (await near.view(table, club.cho))["title"] == "Secret title"


async def test_every_moderators_route_and_all_true_refuse_a_member_and_one_whose_powers_were_revoked(club):
    admin(club.server, "grant", club.bob.id)
    admin(club.server, "grant", club.bob.id, "--revoke")
    theirs = [(method, path, {}) for method, path in ROUTES if path.startswith("/v1/moderation")]
    with_all = [
        path
        for path, each in OPENAPI["paths"].items()
        if any(p["name"] == "all" for p in each.get("get", {}).get("parameters", []))
    ]
    assert (len(theirs), len(with_all)) >= (16, 5)
    for method, path, query in theirs + [("GET", path, {"all": True}) for path in with_all]:
        for who in club.ann, club.bob:
            answer = await club.near.ask(method, re.sub(r"{\w+}", club.cho.id, path), who, {}, **query)
            assert refusal(answer) == (403, "not_moderator"), path


async def test_a_sign_up_code_lets_in_exactly_as_many_as_it_says_and_can_be_ended(club):
    async def register(code, name="New"):
        return await club.near.post("/v1/players", {"name": name, "signup_code": code})

    made, spare = [await club.moderate("POST signup-codes", sent={"uses": 3}) for _ in range(2)]
    assert made["url"] == f"https://cards.example/join#{made['code']}"
    assert refusal(await register(made["code"], "Easy bot")) == (400, "bad_request")
    answers = await asyncio.gather(*(register(made["code"]) for _ in range(10)))
    assert sorted(answer.status_code for answer in answers) == [201] * 3 + [403] * 7
    assert (await club.moderate("GET signup-codes"))["codes"] == [spare | {"code": None, "url": None}]
    await club.moderate("DELETE signup-codes/{id}", spare["id"])
    for code in None, "", "wrong", spare["code"]:
        assert refusal(await register(code)) == (403, "registration_closed")


async def test_a_report_keeps_the_chat_that_a_ban_wipes_and_the_banned_player_is_told_why_and_until_when(club):
    near, ann, bob, moderate = club.near, club.ann, club.bob, club.moderate
    table = await near.seated([ann, bob])
    await say(club, bob, table, "Insult")
    assert (await say(club, club.mod, table, "Behave"))["moderator"]
    report = body(await near.post("/v1/reports", {"player": bob.id, "text": "Rude", "table": table}, ann), 201)
    await say(club, bob, table, "Another")
    until = int(time.time() * 1000) + 2000
    await moderate("PUT players/{id}/ban", bob.id, {"reason": "Abuse", "until": until})

    told = (await near.get("/v1/me", bob)).json()
    assert (told["reason"], told["until"], told["detail"].endswith("Reason: Abuse")) == ("banned", until, True)
    assert bob.id in [each["id"] for each in (await moderate("GET players", banned=True))["players"]]
    assert [line["text"] for line in (await near.read(f"/v1/tables/{table}/chat", ann))["lines"]] == ["Behave"]
    (queued,) = (await moderate("GET reports", player=bob.id, closed=False))["reports"]
    assert (queued["id"], queued["by"], [line["text"] for line in queued["chat"]]) == (report["id"], ann.id, ["Insult"])
    await moderate("POST reports/{id}/close", report["id"], {"reason": "Banned"})
    assert (await moderate("GET reports", player=bob.id, closed=False))["reports"] == []
    log = await moderate("GET log", player=bob.id)
    assert [(each["action"], log["names"][each["by"]], each["reason"]) for each in log["actions"]] == [
        ("close_report", "Mod", "Banned"),
        ("ban", "Mod", "Abuse"),
    ]
    assert [line["text"] for line in log["actions"][1]["chat"]] == ["Insult", "Another"]

    async def back():
        return (await near.get("/v1/me", bob)).is_success

    await eventually(back)
    assert bob.id not in [each["id"] for each in (await moderate("GET players", banned=True))["players"]]
    await near.ask("DELETE", "/v1/me", bob)
    assert (await moderate("GET reports", player=bob.id))["reports"] == []
    assert [each["chat"] for each in (await moderate("GET log", player=bob.id))["actions"]] == [[], []]


async def test_voiding_takes_results_out_of_ratings_and_a_ban_that_runs_out_puts_its_player_back_on_the_board(club):
    near, ann, bob, cho = club.near, club.ann, club.bob, club.cho
    for pair in (ann, bob), (cho, bob):
        await near.send(await near.seated(pair, "pineapple", rated=True, turn_seconds=600), bob, command("resign"))

    async def board_is(**rated):
        async def look():
            lines = (await near.read("/v1/leaderboard", club.mod, game="pineapple"))["players"]
            return {line["name"]: line["record"]["rated"] for line in lines} == rated

        await eventually(look)

    await board_is(Ann=1, Bob=2, Cho=1)
    await club.moderate("PUT players/{id}/ban", ann.id, {"reason": "Cheat", "void": True})
    await board_is(Bob=1, Cho=1)
    assert (await club.moderate("DELETE players/{id}/ban", ann.id))["ban"] is None
    await club.moderate("PUT players/{id}/ban", cho.id, {"reason": "Cool off", "until": int(time.time() * 1000) + 1500})
    await board_is(Ann=1, Bob=2)
    await board_is(Ann=1, Bob=2, Cho=1)
    await club.moderate("PUT players/{id}/ban", club.mod.id, {"reason": "Coup"}, 409)
    await club.moderate("PUT players/{id}/ban", cho.id, {"reason": "In seconds", "until": int(time.time()) + 60}, 400)


async def test_a_moderators_link_is_logged_and_shown_and_never_leads_into_a_game_or_to_a_moderator(club):
    near, ann, route = club.near, club.ann, "POST players/{id}/sign-in-links"
    code = (await club.moderate(route, ann.id))["code"]
    assert (await near.read("/v1/me", ann))["link_made"]
    table = await near.seated([ann, club.bob], "chinese-poker")
    assert (await club.moderate(route, ann.id, status=409))["code"] == "wrong_status"
    assert (await club.moderate(route, club.mod.id, status=409))["code"] == "not_offered"
    assert refusal(await near.post("/v1/sign-in", {"code": code})) == (409, "wrong_status")
    await near.send(table, ann, command("resign"))
    assert body(await near.post("/v1/sign-in", {"code": code, "label": "Phone"}), 201)["id"] == ann.id
    assert (await club.moderate("GET players/{id}", ann.id))["tokens"][0]["label"] == "Phone (by a moderator's link)"
    unwanted = (await club.moderate(route, ann.id))["code"]
    await near.read("/v1/me", Player(**(await near.post("/v1/me/token", {}, ann)).json()))
    assert (await near.post("/v1/sign-in", {"code": unwanted})).status_code == 401

    printed = urlsplit(admin(club.server, "sign-in-link", ann.id))
    assert printed.geturl().startswith("https://cards.example/sign-in#")
    assert body(await near.post("/v1/sign-in", {"code": printed.fragment}), 201)["id"] == ann.id
    log = (await club.moderate("GET log", player=ann.id))["actions"]
    assert [(each["action"], each["by"]) for each in log] == [
        ("sign_in_link", by) for by in (None, club.mod.id, club.mod.id)
    ]


async def test_a_moderator_finds_private_games_and_sees_no_hidden_card(club):
    near, mod, ann = club.near, club.mod, club.ann
    start = (await near.read("/v1/feed", mod, after="now"))["cursor"]
    playing, ended = [await near.seated([ann, club.bob], "chinese-poker", private=True) for _ in range(2)]
    await near.send(ended, ann, command("resign"))
    new = {"name": "Quiet", "game": "east-west", "private": True}
    cup = body(await near.post("/v1/tournaments", new, ann), 201)["tournament"]
    fed = await near.read("/v1/feed", mod, after=start, player=ann.id, all=True, wait=20)
    assert [item["view"]["table"] for item in fed["items"]] == [ended]
    for everything, tables in (False, []), (True, [ended, playing]):
        assert [
            each["table"] for each in (await near.read("/v1/tables", mod, player=ann.id, all=everything))["tables"]
        ] == tables
        assert len((await near.read(f"/v1/players/{ann.id}/tables", mod, all=everything))["tables"]) == everything
        assert (cup in (await near.get("/v1/tournaments", mod, all=everything)).text) == everything
        assert (ended in (await near.get("/v1/export", mod, all=everything)).text) == everything
    assert (await near.view(playing, mod, reveal=True, all=True))["play"]["cards"] == [None, None]
    state = await club.moderate("GET state")
    assert (state["nodes"], state["playing"] > 0, state["archive_up"]) == (1, True, True)


async def test_a_title_a_name_and_a_line_are_taken_down_everywhere_and_a_backup_keeps_it_all(
    club, start_server, door, tmp_path
):
    near, ann, bob, moderate = club.near, club.ann, club.bob, club.moderate
    table = await near.seated([ann, bob], title="Slur one")
    cup = body(await near.post("/v1/tournaments", {"name": "Slur two", "game": "east-west"}, ann), 201)["tournament"]
    for who, sent in (ann, "join"), (bob, "join"), (ann, "start"):
        view = body(await near.post(f"/v1/tournaments/{cup}/commands", command(sent), who))["view"]
    watching = await near.socket(table, club.cho)
    for text in "Slur", "Fine":
        await say(club, bob, table, text)
    for id in table, cup:
        await moderate("PUT games/{id}/title", id, {"title": "A game"})
    await moderate("DELETE games/{id}/chat", table, player=bob.id, line="Slur")
    await moderate("PUT players/{id}/name", bob.id, {"name": "Robert"})
    await watching.sees(lambda view: view["title"] == "A game")
    assert [line["text"] for line in (await near.read(f"/v1/tables/{table}/chat", ann))["lines"]] == ["Fine"]
    await moderate("POST games/{id}/end", table, {})
    await moderate("POST games/{id}/end", table, {}, 409)
    await near.post("/v1/reports", {"player": bob.id, "text": "Rude"}, ann)
    await near.ask("PUT", f"/v1/me/blocks/{bob.id}", ann)
    code = (await moderate("POST signup-codes", sent={}))["code"]

    paths = [f"/v1/tables/{id}{rest}" for id in (table, view["tables"][0][0]) for rest in ("", "/log", "?at=1")]
    paths += [f"/v1/tournaments/{cup}", f"/v1/tournaments/{cup}/events", "/v1/tables?all=true", "/v1/tournaments"]
    records = [
        "/v1/moderation/log",
        "/v1/moderation/reports",
        "/v1/moderation/players?q=ROBÉ",
        "/v1/moderation/signup-codes",
    ]
    assert tool("backup", tmp_path / "backup", **store_of(club.server)).returncode == 0
    store = store_of(club.server) | {"prefix": f"{club.server.prefix}-restored"}
    assert tool("restore", tmp_path / "backup", "--keep-deals", **store).returncode == 0
    restored = door(start_server(**store, registration="closed"))
    for each in near, restored:
        assert not any(
            "Slur" in text for text in [(await each.get(path, club.mod)).raise_for_status().text for path in paths]
        )
    assert [await restored.read(path, club.mod) for path in records] == [
        await near.read(path, club.mod) for path in records
    ]
    assert [each["id"] for each in (await restored.read(records[2], club.mod))["players"]] == [bob.id]
    assert (await restored.read("/v1/me", ann))["blocks"] == [bob.id]
    assert (await restored.post("/v1/players", {"name": "New", "signup_code": code})).status_code == 201
    assert audit(await restored.log(table)).fault is None


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"public_url": "cards.example"}, "a scheme and a host"),
        ({"public_url": "https://example.com/cards"}, "no path"),
        ({"oidc_issuer": "https://id.example"}, "needs --oidc-issuer, --oidc-client-id and --public-url"),
        ({"oidc_issuer": "http://id.example", "oidc_client_id": "a", "public_url": "https://a.example"}, "https://"),
    ],
)
def test_a_wrong_setting_is_named(settings, cause):
    done = tool("serve", **settings)
    assert (done.returncode, cause in done.stderr) == (1, True)
