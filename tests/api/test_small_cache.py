"""Dropping a table from a node's memory loses nothing."""

import asyncio

from tests.api.wire import play_out
from threerows_domain.audit import audit


async def test_a_node_that_keeps_one_table_plays_many(tight_node, door):
    node = door(tight_node)
    players = await node.players(2)
    tables = [await node.seated(players) for _ in range(6)]
    mover, move = await node.next_move(tables[0], players)
    seq = (await node.send(tables[0], mover, move))["seq"]

    async def watched_while_played_over_http(table):
        _, watcher = await asyncio.gather(node.move(table, players, 24), node.socket(table, after=0))
        await watcher.sees(lambda view: view["status"] == "ended")
        assert watcher.events == await node.log(table)

    await asyncio.gather(
        node.move(tables[0], players, 23),
        *map(watched_while_played_over_http, tables[1:3]),
        *(play_out(table, players, node) for table in tables[3:]),
    )
    assert [audit(await node.log(table)).hands_proved for table in tables] == [1] * 6
    assert (await node.send(tables[0], mover, move))["seq"] == seq
    assert len((await node.read("/v1/tables", status="ended", player=players[0].id))["tables"]) == 6
