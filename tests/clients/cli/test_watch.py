"""`threerows watch`."""

import asyncio
import re

from tests.clients.cli.terminals import invoke
from threerows_client import Client
from threerows_client.messages import Join


async def test_a_spectator_sees_no_card_before_the_showdown_and_all_at_it(terminal, server):
    async with Client(server.url) as ann, Client(server.url) as bo:
        await ann.register("Ann")
        await bo.register("Bo")
        table = (await ann.create_table("chinese-poker", seats=2, turn_seconds=600)).table
        await ann.send(table, Join())
        on_screen = terminal("watch", f"{server.url}/t/{table}")
        printed = terminal("watch", table, "--server", server.url, script="")
        empty = (await bo.create_table("east-west")).table
        for watcher in (on_screen, printed):
            watcher.expect("Ann takes seat 1")
        await bo.send(table, Join())
        listed = (await asyncio.to_thread(invoke, "watch", "--server", server.url)).output
        assert table in listed and empty not in listed
        await ann.send(table, (await ann.view(table)).legal[0])
        on_screen.expect(r"Ann 0 \(away, ready\).*\d:\d\d left +2 watching")
        printed.expect("Ann is ready")
        assert not re.search("[♣♦♥♠]", on_screen.text + printed.text)
        result = (await bo.send(table, (await bo.view(table)).legal[0])).view.result
    for watcher in (on_screen, printed):
        assert watcher.exit_status() == 0
        assert len(set(re.findall(r"\w+[♣♦♥♠]", watcher.text))) == 26
        assert result.seats[1].back.label in watcher.text


def test_a_table_that_does_not_exist_gets_one_line(server):
    result = invoke("watch", f"{server.url}/t/nothing")
    assert (result.exit_code, result.output.count("\n")) == (1, 1)
