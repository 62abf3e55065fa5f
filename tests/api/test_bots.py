"""Bots at the table, hints and analysis."""

import asyncio
from itertools import pairwise

from tests.api.wire import body, command, of_type, play_out, refusal
from tests.support.waiting import eventually
from threerows_domain.audit import audit


async def against(door, levels, game="east-west", **settings):
    """A table with a person in seat 0 and these bots beside them."""
    person = await door.player()
    table = await door.table(person, game, seats=len(levels) + 1, **{"bot_pace": "instant"} | settings)
    await door.send(table, person, command("join", entropy="mine"))
    for level in levels:
        await door.send(table, person, command("add_bot", level=level))
    return table, person


async def analysis(door, table, **query):
    async def worked_out():
        response = await door.get(f"/v1/tables/{table}/analysis", **query)
        return response.status_code != 202 and body(response)

    return (await eventually(worked_out, "the analysis", 100))["moves"]


async def test_bots_of_every_level_finish_a_game_and_follow_to_its_rematch(near, far):
    levels = ["easy", "medium", "strong"]
    options = {"naturals": "classic", "surrender": 1, "royalties": "casino"}
    table, person = await against(near, levels, "chinese-poker", hands=2, options=options)
    await play_out(table, [person], far)
    rematch = (await far.send(table, person, command("rematch")))["view"]["rematch"]
    await near.send(rematch, person, command("join"))
    await play_out(rematch, [person], near)
    for log in (await near.log(table), await near.log(rematch)):
        bots = [(event["seat"], event["bot"], event["entropy"]) for event in log if event.get("bot")]
        assert bots == [(seat, level, "") for seat, level in enumerate(levels, start=1)]
        assert (of_type(log, "table_ended")[0]["reason"], audit(log).fault) == ("completed", None)
        assert not any(event.get("auto") for event in log)


async def test_a_host_can_watch_two_bots_play(near, far):
    host = await near.player()
    table = await near.table(host, bot_pace="instant")
    for seat in (1, 0):
        await near.send(table, host, command("add_bot", level="easy", seat=seat))
    assert refusal(await near.offer(table, host, command("add_bot", level="easy"))) == (409, "table_full")
    view = await (await far.socket(table)).sees(lambda view: view["status"] == "ended")
    assert (view["reason"], audit(await far.log(table)).fault) == ("completed", None)


async def test_by_default_a_bot_pauses_before_each_move(near):
    table, person = await against(near, ["medium"], bot_pace="human")
    socket = await near.socket(table, person, after=0)
    for _ in range(3):
        await socket.do(command(**(await socket.sees(lambda view: view["legal"]))["legal"][0]))
    await socket.do(command("resign"))
    moves = [pair for pair in pairwise(socket.events) if pair[1]["type"] == "card_placed" and pair[1]["seat"] == 1]
    assert len(moves) >= 2
    assert all(placed["at"] - drawn["at"] >= 300 for drawn, placed in moves)


async def test_a_hint_is_a_move_for_the_seat_to_act_and_changes_nothing(near):
    table, (me, other) = await near.started("chinese-poker")
    path, before = f"/v1/tables/{table}/hint", await near.view(table)
    move = (await near.read(path, me))["move"]
    assert (await near.view(table), move["hand"], "id" in move) == (before, 1, False)
    await near.send(table, me, command(**move))
    assert refusal(await near.get(path, me)) == (409, "not_your_turn")
    assert refusal(await near.get(path, await near.player())) == (403, "not_seated")
    await near.send(table, other, command("resign"))
    assert refusal(await near.get(path, me)) == (409, "wrong_status")


async def test_an_analysis_is_worked_out_once_and_then_any_node_has_it(near, far):
    table, players = await near.started()
    await play_out(table, players, near)
    first = await near.get(f"/v1/tables/{table}/analysis")
    assert (body(first, 202), first.headers["retry-after"]) == ({"status": "working"}, "1")
    moves = await analysis(near, table)
    assert await far.read(f"/v1/tables/{table}/analysis", hand=1) == {"moves": moves}
    placed = of_type(await near.log(table), "card_placed")
    assert [(move["seq"], move["seat"], move["best"]["card"]) for move in moves] == [
        (event["seq"], event["seat"], event["card"]) for event in placed
    ]
    assert all(-1 <= move["value"] <= move["best_value"] <= 1 for move in moves)
    assert [move["exact"] for move in (moves[0], *moves[-6:])] == [False] + [True] * 6


async def test_only_ended_hands_are_analysed_however_long_the_match(near):
    table, players = await near.started("chinese-poker", hands=100)
    path = f"/v1/tables/{table}/analysis"
    assert refusal(await near.get(path)) == (409, "wrong_status")
    sockets = [await near.socket(table, player) for player in players]
    for _ in range(95):
        for socket in sockets:
            await socket.do(command(**(await socket.sees(lambda view: view["legal"]))["legal"][0]))
    assert refusal(await near.get(path, hand=96)) == (409, "wrong_status")
    assert refusal(await near.get(path, hand=101)) == refusal(await near.get(path, hand=0)) == (400, "bad_request")
    seqs = [event["seq"] for event in of_type(await near.log(table), "hand_set")]
    for hand, query in [(1, {"hand": 1}), (43, {"hand": 43}), (44, {"hand": 44}), (95, {})]:
        assert [move["seq"] for move in await analysis(near, table, **query)] == seqs[2 * hand - 2 : 2 * hand]


async def test_a_hand_that_was_cut_short_is_analysed_as_far_as_it_went(near):
    async def cut_short(game, moves):
        table, players = await near.started(game)
        if moves:
            await near.move(table, players, moves)
        await near.send(table, players[0], command("resign"))
        assert len(await analysis(near, table)) == moves

    await asyncio.gather(*(cut_short(game, moves) for game in ("east-west", "chinese-poker") for moves in (0, 1)))
