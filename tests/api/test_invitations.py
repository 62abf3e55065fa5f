"""Challenges: who hears of them, their limits, who is available, and how long a table waits."""

import asyncio

import pytest

from tests.api.wire import body, command, of_type, refusal
from tests.support.waiting import eventually
from threerows_domain.audit import audit

RATED = {"rated": True, "turn_seconds": 60}


async def invite(door, host, *guests, **settings):
    return await door.post("/v1/tables", {"game": "east-west", "invited": [*guests], **settings}, host)


async def listed(door, who):
    return [table["table"] for table in (await door.read("/v1/tables", who, status="waiting"))["tables"]]


async def test_a_challenge_is_listed_only_to_its_players_until_it_is_declined(near, far):
    host, guest, other, stranger = await near.players(4)
    view = body(await invite(near, host, guest.id, other.id, guest.id, title=" Friday <b> "), 201)
    table = view["table"]
    assert (view["invited"], view["title"]) == ([guest.id, other.id], "Friday <b>")
    assert view["expires"] == view["created"] + 3_600_000
    assert [table in await listed(far, who) for who in (host, guest, stranger, None)] == [True, True, False, False]
    assert refusal(await far.offer(table, stranger, command("join"))) == (409, "table_full")
    assert (await far.send(table, guest, command("decline")))["view"]["status"] == "waiting"
    assert (await near.read("/v1/me", guest))["tables"] == []
    assert refusal(await far.offer(table, other, command("decline", reason="Buy gold"))) == (400, "bad_request")
    ended = (await far.send(table, other, command("decline", reason="too_fast", limit=5)))["view"]
    why = "The clock is too fast for them (at least 5 s a turn)."
    assert (ended["reason"], ended["declined"]) == ("abandoned", [guest.id, other.id])
    assert ended["decline_notes"] == [{"player": other.id, "reason": "too_fast", "message": why}]
    assert (await near.offer(table, host, command("join"))).json()["detail"].endswith(why)
    assert audit(await near.log(table)).fault is None


@pytest.mark.parametrize(
    "settings",
    [{"title": "a\nb"}, {"title": "x" * 81}, {"invited": []}, {"invited": ["x"] * 21}, {"rated": True}],
)
async def test_bad_invitations_make_no_table(near, settings):
    host = await near.player()
    assert refusal(await near.post("/v1/tables", {"game": "east-west", **settings}, host)) == (400, "bad_request")
    assert (await near.read("/v1/me", host))["tables"] == []


async def test_only_a_player_who_exists_and_takes_invitations_can_be_invited(near, stored):
    host, guest = await near.players(2)
    assert refusal(await invite(near, host, "no such\nid")) == (404, "not_found")
    stored.redis.hset(stored.keys.of("player", guest.id), "no_invitations", 1)
    assert refusal(await invite(near, host, guest.id)) == (409, "not_offered")


async def test_unanswered_invitations_to_one_player_are_limited_and_a_resend_is_not_another(tight_node, door):
    node = door(tight_node)
    host, guest, other = await node.players(3)
    sent = {"game": "east-west", "invited": [guest.id]}
    tables = [body(await node.post("/v1/tables", sent, host, idempotency_key=key), 201)["table"] for key in "abb"]
    assert refusal(await invite(node, host, guest.id)) == (429, "rate_limited")
    body(await invite(node, other, guest.id), 201)
    await node.send(tables[0], host, command("cancel"))
    body(await invite(node, host, guest.id), 201)


async def test_friends_who_choose_to_play_rated_are_rated_and_so_is_their_rematch(near, far):
    host, guest = await near.players(2)
    table = await near.seated([host, guest], invited=[guest.id], **RATED)
    mover, _ = await near.next_move(table, [host, guest])
    assert refusal(await near.get(f"/v1/tables/{table}/hint", mover)) == (409, "not_offered")
    await near.send(table, guest, command("resign"))

    async def rating():
        return (await far.read(f"/v1/players/{host.id}"))["records"][0]["rating"]

    assert await eventually(rating) == 1611
    rematch = await near.view((await near.send(table, guest, command("rematch")))["view"]["rematch"])
    assert (rematch["rated"], rematch["rematch_of"], rematch["host"]) == (True, table, guest.id)


async def test_at_a_rated_table_the_clock_first_loses_the_match_and_later_plays_only_the_first_legal_move(near):
    players = await near.players(2)
    absent, slow = [await near.seated(players, "chinese-poker", rated=True, turn_seconds=2, hands=n) for n in (1, 2)]
    await near.move(slow, players, 2)
    await near.move(absent, players)
    offered = (await near.view(slow, players[0]))["legal"][0]
    lost = await near.view_when(absent, lambda view: view["status"] == "ended")
    assert (lost["reason"], lost["winners"]) == ("timeout", [0])
    played = (await near.view_when(slow, lambda view: view["status"] == "ended"))["play"]["settings"][0]
    assert [set(played[row]) for row in ("front", "back")] == [set(offered[row]) for row in ("front", "back")]


async def test_a_rematch_of_four_gives_way_to_one_for_those_who_came(near, far):
    table, players = await near.started("chinese-poker", 4)
    await near.move(table, players, 4)
    rematch = (await near.send(table, players[0], command("rematch")))["view"]["rematch"]
    for player in players[:3]:
        await near.send(rematch, player, command("join"))
    smaller = (await far.send(rematch, players[1], command("rematch")))["view"]["rematch"]
    for player in players[:3]:
        view = (await near.send(smaller, player, command("join")))["view"]
    assert (view["status"], len(view["seats"])) == ("playing", 3)
    assert (await near.read("/v1/me", players[3]))["tables"] == []


async def test_players_are_available_on_every_node_while_a_socket_of_theirs_says_so(near, far):
    ann, bo = await near.players(2)

    async def available(game):
        return {found["id"] for found in (await near.read("/v1/players", available=game))["players"]} & {ann.id, bo.id}

    async def become(game, ids):
        async def seen():
            return await available(game) == ids

        await eventually(seen, f"{ids} at {game}")

    first = await far.online(ann, available=["east-west", "chinese-poker"])
    await near.online(ann, available=["east-west"])
    await near.online(bo)
    await become("chinese-poker", {ann.id})
    await first.connection.close()
    await become("chinese-poker", set())
    assert await available("east-west") == {ann.id}
    assert refusal(await near.get("/v1/players")) == (400, "bad_request")


async def test_a_table_waits_while_its_host_is_there_and_for_as_long_as_its_clock_gives(curt_node, door):
    node = door(curt_node)
    host = await node.player()
    slow, attended = await node.table(host, turn_seconds=600), await node.table(host)
    socket = await node.socket(attended, host)
    first = socket.view["expires"]
    assert (await socket.sees(lambda view: view["expires"] != first))["expires"] > first
    await socket.connection.close()
    await node.view_when(attended, lambda view: view["status"] == "ended")
    log = await node.log(attended)
    assert (bool(of_type(log, "clock_extended")), audit(log).fault) == (True, None)
    assert (await node.view(slow))["status"] == "waiting"


async def test_me_lists_more_than_a_hundred_tables(near):
    host = await near.player()
    tables = await asyncio.gather(*(near.table(host, private=True) for _ in range(105)))
    me = await near.read("/v1/me", host)
    assert ({table["table"] for table in me["tables"]}, me["more"]) == (set(tables), False)
