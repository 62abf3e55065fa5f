"""The blocking client, and the asyncio client outside a single event loop."""

import asyncio
import inspect
import re

import pytest

import threerows_client
from tests.support.shared_redis import ROOT
from threerows_client import sync


def public(kind):
    return {name: member for name, member in inspect.getmembers(kind) if not name.startswith("_")}


@pytest.mark.parametrize("name", ["Client", "Table", "Socket", "Tournament"])
def test_each_class_has_the_asyncio_ones_members_and_arguments(name):
    blocking, awaited = public(getattr(sync, name)), public(getattr(threerows_client, name))
    assert set(blocking) - {"token"} == set(awaited) - {"receipts"}
    for member, method in awaited.items():
        if inspect.isfunction(method):
            assert not inspect.iscoroutinefunction(blocking[member])
            assert inspect.signature(blocking[member]).parameters == inspect.signature(method).parameters


def test_the_manuals_script_plays_a_match(server):
    program = {}
    exec(re.findall(r"```python\n(.*?)```", (ROOT / "docs/sdks.md").read_text("utf-8"), re.DOTALL)[2], program)
    ours, theirs = program["play_pineapple"](server.url)
    assert ours == -theirs


async def test_it_works_where_an_event_loop_runs_as_in_a_notebook(server):
    with sync.Client(server.url) as client:
        player = client.register("Ann").id
        socket = client.socket()
        id = client.create_table("east-west").table
        assert (socket.player, next(socket.tables())) == (player, id)
        table = socket.follow(id)
        table.join()
        assert (table.view.seat, client.receipts[id].player) == (0, player)
        with pytest.raises(sync.ThreeRowsError) as refusal:
            table.join()
        assert refusal.value.code == "already_seated"
        with pytest.raises(RuntimeError, match="blocking call"):
            table.wait_for(lambda view: client.me())
        socket.close()
        with pytest.raises(sync.ThreeRowsError, match="closed"):
            table.leave()
        assert list(socket.tables()) == []


def test_one_asyncio_client_outlives_each_asyncio_run(server):
    client = threerows_client.Client(server.url)
    player = asyncio.run(client.register("Ann")).id
    assert [asyncio.run(client.me()).id for _ in range(2)] == [player, player]
    asyncio.run(client.close())
