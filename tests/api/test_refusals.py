"""Every refusal has its code, the same over HTTP and the socket, and leaves no trace."""

import pytest

from tests.api.wire import command, first_legal, refusal


@pytest.fixture
def refused(near, far, stored):
    async def ask_both_ways(table, who, sent):
        before = stored.entries(table)
        status, code = refusal(await near.offer(table, who, sent))
        error = await (await far.socket(table, who)).ask(sent)
        assert error == {"type": "error", "id": sent["id"], "code": code, "message": error["message"], "retry": False}
        assert stored.entries(table) == before
        return status, code

    return ask_both_ways


def arrange(cards):
    return command("arrange", front=cards[:3], middle=cards[3:8], back=cards[8:])


async def test_at_a_waiting_table(near, refused):
    host, seated, stranger = await near.players(3)
    table = await near.table(host)
    await near.send(table, seated, command("join"))
    assert await refused(table, None, command("join")) == (401, "unauthorized")
    assert await refused(table, seated, command("join")) == (409, "already_seated")
    assert await refused(table, stranger, command("join", seat=0)) == (409, "seat_taken")
    assert await refused(table, stranger, command("join", seat=2)) == (400, "bad_request")
    assert await refused(table, stranger, command("join", entropy="a,b")) == (400, "bad_request")
    assert await refused(table, stranger, command("join", entropy="a\n")) == (400, "bad_request")
    assert await refused(table, host, command("leave")) == (403, "not_seated")
    assert await refused(table, stranger, command("add_bot", level="easy")) == (403, "not_host")
    assert await refused(table, host, command("add_bot", level="perfect")) == (400, "bad_request")
    for early in (command("resign"), command("rematch"), command("place", card="As", row=0)):
        assert await refused(table, seated, early) == (409, "wrong_status")


async def test_in_east_west(near, refused):
    table, players = await near.started(hands=2)
    await near.move(table, players, 8)
    mover, move = await near.next_move(table, players)
    other, stranger = players[1 - players.index(mover)], await near.player()
    board = (await near.view(table))["play"]["board"]
    assert await refused(table, other, move) == (409, "not_your_turn")
    assert await refused(table, stranger, move) == (403, "not_seated")
    assert await refused(table, mover, move | {"card": board[0]}) == (409, "wrong_card")
    assert await refused(table, mover, move | {"card": "2s"}) == (400, "bad_card")
    assert await refused(table, mover, move | {"card": "ace"}) == (400, "bad_card")
    assert await refused(table, mover, move | {"row": 0}) == (409, "row_full")
    assert await refused(table, mover, move | {"row": 3}) == (400, "bad_request")
    assert await refused(table, mover, move | {"hand": 2}) == (409, "wrong_status")
    assert await refused(table, mover, command("surrender")) == (400, "bad_request")
    assert await refused(table, mover, command("leave")) == (409, "wrong_status")
    assert await refused(table, stranger, command("join")) == (409, "table_full")
    await near.send(table, mover, move)  # none of the refusals used up its id


async def test_in_chinese_poker(near, refused):
    table, (me, other) = await near.started("chinese-poker", hands=2)
    move = first_legal(await near.view(table, me))
    mine, theirs = move["front"] + move["middle"] + move["back"], (await near.view(table, other))["play"]["cards"][1]
    assert await refused(table, me, move | {"middle": move["back"], "back": move["middle"]}) == (409, "foul")
    assert await refused(table, me, arrange([theirs[0], *mine[1:]])) == (409, "wrong_card")
    assert await refused(table, me, arrange([mine[1], *mine[1:]])) == (400, "bad_card")
    assert await refused(table, me, arrange(mine[:12])) == (400, "bad_card")
    assert await refused(table, me, command("surrender")) == (409, "not_offered")
    assert await refused(table, me, command("declare")) == (409, "not_offered")
    assert await refused(table, me, command("place", card=mine[0], row=0)) == (400, "bad_request")
    await near.send(table, me, move)
    assert await refused(table, me, move | {"id": "again"}) == (409, "already_set")
    assert await refused(table, me, command("resign", id=move["id"])) == (409, "id_reused")
    await near.move(table, [me, other])
    assert await refused(table, me, move | {"id": "late"}) == (409, "wrong_status")


async def test_declaring_without_a_natural(near, refused):
    view = {"legal": [None, "declare"]}
    while len(view["legal"]) > 1:  # one deal in a hundred or so holds a natural
        table, (me, _) = await near.started("chinese-poker", options={"naturals": "classic"})
        view = await near.view(table, me)
    assert await refused(table, me, command("declare")) == (409, "no_natural")


async def test_at_an_ended_table(near, refused):
    table, players = await near.started()
    mover, move = await near.next_move(table, players)
    await near.send(table, mover, command("resign"))
    assert await refused(table, mover, move) == (409, "wrong_status")
    assert await refused(table, mover, command("resign")) == (409, "wrong_status")
    assert await refused(table, await near.player(), command("rematch")) == (403, "not_seated")


async def test_the_servers_own_commands_are_not_for_players(near, refused):
    table, (west, _) = await near.started(turn_seconds=600)
    for sent in (command("abandon"), command("time_out"), command("extend_clock", deadline=2**42)):
        assert await refused(table, west, sent) == (400, "bad_request")


async def test_what_does_not_exist_is_not_found(near):
    player = await near.player()
    for name in ("nosuchtable", "x" * 41, "%7B0%7D", "%00", "%E2%99%A0", "a%20b"):
        for part in ("", "/events", "/log", "/analysis", "/hint"):
            assert refusal(await near.get(f"/v1/tables/{name}{part}", player)) == (404, "not_found")
        assert refusal(await near.offer(name, player, command("join"))) == (404, "not_found")
        assert refusal(await near.get(f"/v1/players/{name}")) == (404, "not_found")
        assert refusal(await near.get(f"/v1/players/{name}/tables")) == (404, "not_found")
    assert refusal(await near.get("/v2/tables")) == (404, "not_found")


async def test_a_wrong_method_is_told_the_right_ones(near):
    response = await near.http.delete("/v1/tables")
    assert refusal(response) == (405, "bad_request")
    assert {"GET", "POST"} <= set(response.headers["allow"].replace(" ", "").split(","))
