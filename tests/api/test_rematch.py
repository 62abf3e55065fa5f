"""One new table, with the same settings, for the same players."""

import asyncio

from tests.api.wire import command, of_type, refusal

SETTINGS = {"hands": 3, "turn_seconds": 600, "options": {"scoring": "1-6"}, "bot_pace": "instant"}


async def finished(door, **settings):
    table, players = await door.started("chinese-poker", **SETTINGS | settings)
    await door.send(table, players[0], command("resign", id="used"))
    return table, players


async def test_offers_made_at_once_on_two_nodes_name_one_table_with_the_same_settings(near, far):
    table, players = await finished(near, private=True)
    socket = await far.socket(table, players[1])
    await asyncio.gather(near.send(table, players[0], command("rematch")), socket.do(command("rematch")))
    log = await near.log(table)
    rematch = (await far.view(table))["rematch"]
    assert sorted((event["seat"], event["table"]) for event in of_type(log, "rematch_offered")) == [
        (0, rematch),
        (1, rematch),
    ]
    (created,) = await far.log(rematch)
    assert all(created[name] == log[0][name] for name in ("game", "seats", "private", *SETTINGS))
    assert created["commitment"] != log[0]["commitment"]
    assert refusal(await near.offer(table, players[0], command("rematch"))) == (409, "wrong_status")


async def test_the_seats_are_kept_for_the_same_players(near, far):
    table, players = await finished(near)
    rematch = (await near.send(table, players[0], command("rematch")))["view"]["rematch"]
    assert [found["table"] for found in (await far.read("/v1/me", players[1]))["tables"]] == [rematch]
    assert refusal(await far.offer(rematch, await far.player(), command("join"))) == (409, "table_full")
    assert refusal(await far.offer(rematch, players[0], command("add_bot", level="easy"))) == (409, "table_full")
    for player in players:
        view = (await far.send(rematch, player, command("join", entropy="fresh")))["view"]
    assert view["status"] == "playing"


async def test_a_waiting_rematch_is_not_offered_to_strangers(near):
    table, players = await finished(near)
    rematch = (await near.send(table, players[0], command("rematch")))["view"]["rematch"]

    async def listed(who):
        return rematch in [found["table"] for found in (await near.read("/v1/tables", who, limit=3))["tables"]]

    assert (await listed(players[1]), await listed(None)) == (True, False)
    for player in players:
        await near.send(rematch, player, command("join"))
    assert await listed(None)


async def test_a_refused_rematch_lays_no_table(near):
    table, players = await finished(near)
    assert refusal(await near.offer(table, players[0], command("rematch", id="used"))) == (409, "id_reused")
    assert (await near.read("/v1/me", players[0]))["tables"] == []


async def test_nobody_waits_at_a_rematch_for_a_player_who_has_been_deleted(near):
    table, (stays, goes) = await near.started()
    await near.http.delete("/v1/me", headers={"authorization": f"Bearer {goes.token}"})
    rematch = await near.view((await near.send(table, stays, command("rematch")))["view"]["rematch"])
    assert (rematch["reason"], rematch["declined"]) == ("abandoned", [goes.id])
