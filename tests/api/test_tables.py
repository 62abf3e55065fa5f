"""Making tables and playing at them over HTTP."""

import pytest

from tests.api.wire import body, command, first_legal, of_type, play_out, refusal
from threerows_domain.audit import audit

VIEW = {"table", "game", "options", "seq", "status", "host", "seat", "seats", "hand", "hands", "scores", "to_act"}
VIEW |= {"deadline", "play", "legal", "result", "reason", "winners"}
EVENTS = {
    "table_created": {"format", "table", "game", "seats", "hands", "options", "host", "commitment", "turn_seconds"},
    "player_joined": {"seat", "player", "name", "entropy", "bot"},
    "player_left": {"seat"},
    "player_resigned": {"seat"},
    "hand_started": {"hand"},
    "dealer_cut": {"cuts"},
    "board_dealt": {"dealer", "board"},
    "card_drawn": {"seat", "card"},
    "card_placed": {"seat", "card", "row"},
    "cards_dealt": {"seat", "cards"},
    "hand_set": {"seat", "setting"},
    "hand_ended": {"hand", "seed", "shown", "result"},
    "table_ended": {"reason", "scores", "winners"},
    "rematch_offered": {"seat", "table"},
}


async def test_the_service_describes_itself(near):
    games = (await near.read("/v1/games"))["games"]
    assert {game["id"]: game["seats"] for game in games} == {
        "east-west": [2],
        "chinese-poker": [2, 3, 4],
        "pineapple": [2, 3],
        "open-face": [2, 3, 4],
    }
    assert all(game["name"] and game["options"]["properties"] for game in games)
    assert await near.read("/healthz") == await near.read("/readyz") == {"status": "ok"}
    assert [(await near.http.head(path)).status_code for path in ("/healthz", "/readyz")] == [200, 200]
    assert "/v1/tables/{id}/commands" in (await near.read("/openapi.json"))["paths"]
    assert "asyncapi" in await near.read("/asyncapi.json")
    docs = await near.get("/docs")
    assert docs.headers["content-type"].startswith("text/html")
    assert "https://" not in docs.text


async def test_the_host_sits_only_by_joining(near, far):
    host = await near.player()
    response = await near.post("/v1/tables", {"game": "chinese-poker"}, host)
    view = body(response, 201)
    empty = {"seat": None, "seats": [None] * 4, "hand": 0, "hands": 1, "play": None, "legal": [], "to_act": []}
    assert view.items() >= (empty | {"status": "waiting", "host": host.id, "seq": 1, "deadline": None}).items()
    assert view["options"]["scoring"] == "per-row"
    assert await far.read(response.headers["location"], host) == view


@pytest.mark.parametrize(
    "settings",
    [
        {"game": "bridge"},
        {"seats": 3},
        {"game": "chinese-poker", "seats": 1},
        {"hands": 0},
        {"hands": 1001},
        {"hands": "2"},
        {"turn_seconds": 0},
        {"turn_seconds": 604801},
        {"bot_pace": "fast"},
        {"colour": "green"},
        {"options": {"scoring": "2-4"}},
        {"options": {"ace_low_straight": 1}},
        {"game": "chinese-poker", "options": {"surrender": 101}},
    ],
    ids=str,
)
async def test_wrong_settings_make_no_table(near, settings):
    host = await near.player()
    assert refusal(await near.post("/v1/tables", {"game": "east-west"} | settings, host)) == (400, "bad_request")
    assert (await near.read("/v1/me", host))["tables"] == []


async def test_the_last_seat_filled_starts_the_hand(near):
    first, second, third = await near.players(3)
    table = await near.table(first, "chinese-poker", seats=3)
    assert (await near.send(table, first, command("join", seat=1, entropy="abc")))["view"]["seat"] == 1
    assert (await near.send(table, second, command("join")))["view"]["seat"] == 0
    accepted = await near.send(table, third, command("join"))
    log = await near.log(table)
    assert [event["type"] for event in log[3:]] == ["player_joined", "hand_started", *["cards_dealt"] * 3]
    assert [event["entropy"] for event in of_type(log, "player_joined")] == ["abc", "", ""]
    assert (accepted["seq"], accepted["view"]["status"], accepted["view"]["to_act"]) == (8, "playing", [0, 1, 2])


@pytest.mark.parametrize(("game", "seats", "moves"), [("east-west", 2, 24), ("chinese-poker", 4, 4)])
async def test_a_client_that_knows_no_rules_finishes_a_game(near, far, game, seats, moves):
    table, players = await near.started(game, seats)
    view = await near.move(table, players, moves)
    log = await far.log(table)
    assert (view["status"], view["reason"], view["legal"], view["to_act"]) == ("ended", "completed", [], [])
    assert view["scores"] == view["result"]["points"] == log[-1]["scores"]
    assert (audit(log).fault, audit(log).hands_proved) == (None, 1)


async def test_fixed_fields_are_always_present(near):
    seen = set()
    for game in ("east-west", "chinese-poker"):
        players = await near.players(2)
        table = await near.table(players[0], game, seats=2, hands=2)
        for player, type in [(players[1], "join"), (players[1], "leave"), (players[0], "join"), (players[1], "join")]:
            await near.send(table, player, command(type))
        await near.move(table, players, 2)
        await near.send(table, players[0], command("resign"))
        await near.send(table, players[0], command("rematch"))
        for event in await near.log(table):
            seen.add(event["type"])
            assert event.keys() >= EVENTS[event["type"]] | {"seq", "at"}
            view = await near.view(table, at=event["seq"])
            assert view.keys() >= VIEW
            assert all(seat.keys() >= {"player", "name", "bot", "resigned"} for seat in view["seats"] if seat)
    assert seen == EVENTS.keys()


async def test_a_result_is_shown_until_the_next_hands_first_move(near):
    table, players = await near.started("chinese-poker", hands=2)
    between = await near.move(table, players, 2)
    assert (between["hand"], between["result"]["points"]) == (2, between["scores"])
    assert (await near.move(table, players))["result"] is None


async def test_resigning_heads_up_ends_the_table_with_the_hand_unscored(near):
    table, (west, _) = await near.started()
    await near.send(table, west, command("resign"))
    resigned, hand, ended = (await near.log(table))[-3:]
    assert (resigned["type"], resigned["seat"], hand["result"]) == ("player_resigned", 0, None)
    assert (ended["reason"], ended["scores"], ended["winners"]) == ("resigned", [0, 0], [1])


async def test_while_two_others_remain_the_server_moves_for_a_resigned_seat(near):
    table, players = await near.started("chinese-poker", 3, hands=3)
    await near.send(table, players[0], command("resign"))
    await play_out(table, players[1:], near)
    log = await near.log(table)
    assert [event["seat"] for event in log if event.get("auto")] == [0, 0, 0]
    assert log[-1]["reason"] == "completed"
    assert 0 not in log[-1]["winners"]
    assert audit(log).fault is None


async def test_cards_are_read_as_people_write_them(near):
    table, players = await near.started()
    mover, move = await near.next_move(table, players)
    rank, suit = move["card"]
    written = f" {rank.replace('T', '10').lower()}{'♠♥♦♣'['shdc'.index(suit)]}\ufe0f "
    await near.send(table, mover, move | {"card": written})
    assert of_type(await near.log(table), "card_placed")[0]["card"] == move["card"]


async def test_only_the_seat_to_act_is_offered_moves(near):
    table, players = await near.started()
    (seat,) = (await near.view(table))["to_act"]
    view = await near.view(table, players[seat])
    assert view["legal"] == [
        {"type": "place", "hand": 1, "card": view["play"]["drawn"], "row": row} for row in range(3)
    ]
    assert (await near.view(table, players[1 - seat]))["legal"] == (await near.view(table))["legal"] == []
    assert (await near.send(table, players[seat], first_legal(view)))["view"]["legal"] == []
