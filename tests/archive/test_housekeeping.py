"""A node outlives its housekeeper."""

import asyncio

import uvloop

from tests.archive.stores import new_store
from tests.support.waiting import eventually
from threerows_services.node import open_node, prepare_store
from threerows_services.redis.keys import HOME


def test_a_housekeeper_killed_before_it_has_its_settings_gets_a_warning(redis_url, sqlite_url, monkeypatch, caplog):
    """On uvloop, as a node runs: asyncio's own loop ignores a write to a closed pipe."""
    start = asyncio.create_subprocess_exec

    async def start_and_kill(*command, **options):
        process = await start(*command, **options)
        process.kill()
        await process.wait()
        return process

    async def logged():
        return [message for message in caplog.messages if "housekeeper" in message or "failed" in message]

    async def run_node(settings):
        await prepare_store(settings)
        async with open_node(settings) as node:
            await node.store.call(HOME, "HDEL", node.store.keys.shared(HOME, "meta"), "indexed")
            return await eventually(logged, "the node to notice")

    monkeypatch.setattr(asyncio, "create_subprocess_exec", start_and_kill)
    messages = uvloop.run(run_node(new_store(redis_url, sqlite_url)))
    assert messages == ["The housekeeper stopped with status -9. It will be started again."]
