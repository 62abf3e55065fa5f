"""Any node serves any table, so races between nodes have one outcome."""

import asyncio
from collections import Counter

from tests.api.wire import PATIENCE, body, command, first_legal, of_type, refusal
from tests.support.waiting import wait_until
from threerows_domain.audit import audit


async def test_of_twenty_players_racing_for_two_seats_two_sit(near, far):
    players = await near.players(20)
    table = await near.table(players[0])
    doors = [near, far] * 10
    answers = await asyncio.gather(
        *(door.offer(table, player, command("join")) for door, player in zip(doors, players, strict=True))
    )
    seated = {player.id for player, answer in zip(players, answers, strict=True) if answer.is_success}
    assert Counter(refusal(answer) for answer in answers if answer.is_error) == {(409, "table_full"): 18}
    assert {event["player"] for event in of_type(await far.log(table), "player_joined")} == seated


async def test_four_arranging_at_the_same_instant_are_all_accepted(near, far):
    table, players = await near.started("chinese-poker", 4, hands=15)
    sockets = [await door.socket(table, who, after=0) for door, who in zip([near, far] * 2, players, strict=True)]
    for _ in range(15):
        views = [await socket.sees(lambda view: view["legal"]) for socket in sockets]
        await asyncio.gather(*(socket.do(first_legal(view)) for socket, view in zip(sockets, views, strict=True)))
    checked = audit(await near.log(table))
    assert (checked.fault, checked.ended, checked.hands_proved) == (None, True, 15)


async def test_one_command_sent_to_both_nodes_is_applied_once(near, far):
    table, players = await near.started()
    tabs = {player: [await door.socket(table, player) for door in (near, far)] for player in players}
    for _ in range(24):
        mover, move = await near.next_move(table, players)
        answers = await asyncio.gather(*(tab.do(move) for tab in tabs[mover]), far.send(table, mover, move))
        assert len({answer["seq"] for answer in answers}) == 1
    assert len(of_type(await near.log(table), "card_placed")) == 24


async def test_of_two_tabs_sending_different_moves_one_wins(near, far):
    table, players = await near.started()
    tabs = {player: [await door.socket(table, player) for door in (near, far)] for player in players}
    for _ in range(8):
        mover, move = await near.next_move(table, players)
        moves = [move | {"id": f"{move['id']}{row}", "row": row} for row in (0, 1)]
        answers = await asyncio.gather(*(tab.ask(sent) for tab, sent in zip(tabs[mover], moves, strict=True)))
        assert Counter(answer.get("code") for answer in answers) == {None: 1, "not_your_turn": 1}
        winner = next(row for row, answer in enumerate(answers) if "ack" in answer)
        assert of_type(await near.log(table), "card_placed")[-1]["row"] == winner
        assert len({str(await tab.reaches(answers[winner]["seq"])) for tab in tabs[mover]}) == 1


async def test_reconnecting_while_the_old_socket_is_half_open_loses_and_doubles_nothing(near, far):
    table, players = await near.started()
    mover, move = await near.next_move(table, players)
    old = await near.socket(table, mover, after=0)
    old.connection.transport.pause_reading()
    await old.say(move)

    new = await far.socket(table, mover, after=old.welcome["seq"], mark=old.welcome["mark"])
    assert (await new.do(move))["seq"] == old.welcome["seq"] + 2
    other = await near.socket(table, players[1 - players.index(mover)])
    await asyncio.gather(new.play_out(), other.play_out())
    assert old.events + new.events == await near.log(table)


async def test_a_node_whose_copy_is_behind_refuses_nothing_that_is_legal(near, far):
    table, players = await near.started()
    for _ in range(12):
        await near.move(table, players)
        body(await far.offer(table, *await near.next_move(table, players)))
    assert (await near.view(table))["reason"] == "completed"


async def test_a_command_sent_with_the_hello_is_announced_to_other_nodes(near, stored):
    """Without the notification, a socket on another node would wait seconds for the regular check."""
    player = await near.player()
    with stored.redis.pubsub() as other_node:
        for _ in range(10):
            table = await near.table(player)
            other_node.ssubscribe(stored.stream(table))
            assert other_node.get_sharded_message(timeout=PATIENCE)["type"] == "ssubscribe"
            socket = await near.dial(table)
            await socket.say({"type": "hello", "token": player.token}, command("join"))
            await socket.answer()
            other_node.sunsubscribe(stored.stream(table))  # confirmed after all that was published before
            heard = b""
            while (news := other_node.get_sharded_message(timeout=PATIENCE))["type"] == "smessage":
                heard += news["data"]
            assert b"player_joined" in heard


async def test_news_of_a_kind_that_a_later_release_sends_disturbs_nothing(near, far, stored):
    table, players = await near.started()
    socket = await near.socket(table)
    wait_until(lambda: stored.redis.spublish(stored.stream(table), "znewernodesomething new"), "a subscriber")
    moved = await far.move(table, players)
    assert (await socket.reaches(moved["seq"]))["play"] == moved["play"]
