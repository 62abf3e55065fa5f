"""A node of the last release and a new one serve one table at once."""

import asyncio

from tests.api.wire import first_legal, of_type
from tests.support.release import released_program
from threerows_domain.audit import audit

HANDS = 12
"""Enough to pass two checkpoints."""


async def test_no_move_is_lost_or_doubled_while_old_and_new_nodes_share_a_table(start_server, door, tmp_path):
    servers = start_server(program=released_program(tmp_path)), start_server()
    old, new = doors = [door(server) for server in servers]
    table, players = await old.started(hands=HANDS)
    assert "hands_left" not in await old.view(table), "this is not the last release"
    sockets = [[await each.socket(table, player) for each in doors] for player in players]

    seq, made = 0, []
    while (view := await sockets[0][0].reaches(seq))["status"] == "playing":
        tabs = sockets[view["to_act"][0]]
        move = first_legal(await tabs[0].reaches(seq))
        # To the old node, to the new one, or to both at once.
        ways = (tabs[:1], tabs[1:], tabs)[len(made) % 3]
        (seq,) = {answer["seq"] for answer in await asyncio.gather(*(tab.do(move) for tab in ways))}
        made.append((view["to_act"][0], move, seq))

    for seat, move, reached in made[::29]:
        for each in doors:
            assert (await each.send(table, players[seat], move))["seq"] == reached
    log = await new.log(table)
    placed = [(event["seat"], event["card"], event["row"]) for event in of_type(log, "card_placed")]
    assert placed == [(seat, move["card"], move["row"]) for seat, move, _ in made]
    assert len(made) == 24 * HANDS
    assert audit(log).fault is None
    assert audit(await old.log(table)).fault is None
    for tab in (*sockets[0], *sockets[1]):
        await tab.reaches(seq)
        assert of_type(tab.events, "card_placed") == of_type(log, "card_placed")

    table, players = await new.started()
    assert (await old.move(table, players, 2))["seq"] == (await new.view(table))["seq"]
