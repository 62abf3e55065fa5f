"""With smaller frames, both SDKs keep an outline that agrees with the server's view at every step."""

import asyncio
import json
from contextlib import AsyncExitStack

import pytest
from msgspec import to_builtins

from threerows_client import Client

KEPT = ("seq", "status", "seat", "seats", "hand", "scores", "reason", "winners", "rematch")


async def in_python(url, token, id, detail, shared):
    """As detail.mjs: the views met while sitting down, leaving, playing a hand, resigning and offering a rematch."""
    async with Client(url, token=token) as client, AsyncExitStack() as stack:
        follow = (await stack.enter_async_context(client.socket())).follow if shared else client.connect
        table = await stack.enter_async_context(follow(id, detail=detail))
        views = []

        async def listen():
            async for update in table.updates():
                views.append(to_builtins(update.view))

        listening = asyncio.create_task(listen())
        await client.send(id, {"type": "join", "seat": 1})
        await table.wait_for(lambda view: view.seat == 1)
        await table.leave()
        await table.join()
        await table.add_bot("easy")
        if detail == "legal":
            async for view in table.turns():
                if view.hand == 2:
                    break
                await table.send(view.legal[0])
        await table.resign()
        await table.rematch()
    await listening
    return [*views, to_builtins(table.view)]


@pytest.mark.parametrize(("detail", "shared"), [("legal", False), ("legal", True), ("events", True)])
@pytest.mark.parametrize("language", ["python", "javascript"])
async def test_the_outline_agrees_with_the_view(server, node, language, detail, shared):
    async with Client(server.url) as client:
        await client.register("Ann")
        id = (await client.create_table("pineapple", seats=2, hands=3, bot_pace="instant")).table
        task = (server.url, client.token, id, detail, shared)
        views = (
            await in_python(*task) if language == "python" else json.loads(await node("detail.mjs", json.dumps(task)))
        )
        views = json.loads(json.dumps(views))
        for seen in views:
            whole = json.loads(json.dumps(to_builtins(await client.view(id, at=seen["seq"]))))
            assert [seen[field] for field in KEPT] == [whole[field] for field in KEPT]
    last = views[-1]
    assert (last["reason"], last["hand"], last["play"]) == ("resigned", 2 if detail == "legal" else 1, None)
    assert last["rematch"]
