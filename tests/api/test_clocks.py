"""Deadlines live in Redis: with any number of nodes each fires once."""

import asyncio
import time
from itertools import pairwise

from tests.api.wire import command, first_legal, of_type, refusal
from threerows_domain.audit import audit


def ended(view):
    return view["status"] == "ended"


async def test_each_decision_gets_a_clock_of_its_own(near):
    table, players = await near.started(turn_seconds=600)
    for _ in range(2):
        assert (await near.view(table))["deadline"] == (await near.log(table))[-1]["at"] + 600_000
        await near.move(table, players)
    assert (await near.send(table, players[0], command("resign")))["view"]["deadline"] is None


async def test_each_deadline_fires_once_and_the_third_in_a_row_resigns(near, far):
    players = await near.players(3)
    alone = [await door.seated(players[:2], turn_seconds=1) for door in (near, far) * 3]
    together = await far.seated(players, "chinese-poker", hands=5, turn_seconds=1)
    comes_back = await near.seated(players[:2], "chinese-poker", hands=5, turn_seconds=2)

    async def miss_two_then_move():
        socket = await far.socket(comes_back, players[0], after=0)
        view = await socket.sees(lambda view: view["hand"] >= 3)
        await socket.ask(first_legal(view))
        await socket.sees(ended)
        return socket.events

    events = await miss_two_then_move()
    moved = any(not event.get("auto") for event in of_type(events, "hand_set"))
    assert [event["seat"] for event in of_type(events, "player_resigned")] == ([1] if moved else [0, 1])

    for table in alone:
        view, log = await (await far.socket(table)).sees(ended), await near.log(table)
        first = of_type(log, "card_drawn")[0]
        steps = [event for event in log if event.get("auto")]
        assert [event["type"] for event in steps] == ["card_placed"] * 4 + ["player_resigned"]
        assert all(later["at"] - earlier["at"] >= 1000 for earlier, later in pairwise([first, *steps]))
        assert (view["reason"], view["winners"]) == ("timeout", [1 - first["seat"]])
        assert audit(log).fault is None

    view, log = await (await near.socket(together)).sees(ended), await near.log(together)
    assert (view["reason"], view["winners"], view["hand"]) == ("timeout", [], 3)
    assert len({event["at"] for event in of_type(log, "player_resigned")}) == 1


async def test_a_move_racing_its_deadline_has_one_outcome(near, far):
    players = await near.players(2)

    async def race(late):
        table = await near.seated(players, turn_seconds=1)
        first = of_type(await near.log(table), "card_drawn")[0]
        move = command("place", card=first["card"], row=2, hand=1)
        await asyncio.sleep(first["at"] / 1000 + 1 + late - time.time())
        answer = await far.offer(table, players[first["seat"]], move)
        log = await near.log(table)
        (placed,) = [event for event in of_type(log, "card_placed") if event["card"] == first["card"]]
        assert answer.is_success != placed.get("auto", False)
        assert answer.is_success or refusal(answer)[1] in ("not_your_turn", "wrong_card", "wrong_status")
        assert audit(log).fault is None

    await asyncio.gather(*(race(milliseconds / 1000) for milliseconds in range(-40, 280, 20)))


async def test_idle_tables_end_and_leave_the_lobby(curt_node, door):
    node = door(curt_node)
    players = await node.players(2)
    clocked = await node.seated(players, turn_seconds=600)
    waiting, playing = await node.table(players[0]), await node.seated(players)
    await node.move(playing, players)
    for table, seconds in [(waiting, 1), (playing, 2)]:
        view, log = await (await node.socket(table)).sees(ended), await node.log(table)
        last_sign_of_life = [event for event in log if not event["type"].endswith("_ended")][-1]
        assert (view["reason"], view["winners"], len(of_type(log, "table_ended"))) == ("abandoned", [], 1)
        assert log[-1]["at"] - last_sign_of_life["at"] >= 1000 * seconds
        assert audit(log).fault is None
    assert waiting not in (await node.get("/v1/tables", status="waiting")).text
    assert [table["table"] for table in (await node.read("/v1/tables", status="playing"))["tables"]] == [clocked]
    assert refusal(await node.offer(waiting, players[0], command("join"))) == (409, "wrong_status")
