"""The operator's tools outlive a failover, as a node does."""

import asyncio

import pytest

from tests.support.processes import free_port
from tests.support.topologies import OneRedis, Sentinels
from tests.support.waiting import eventually
from threerows_services.errors import Unavailable
from threerows_services.ops.opening import open_core, prepare_store
from threerows_services.redis.keys import HOME
from threerows_services.redis.primaries import ReadOnly
from threerows_services.redis.store import LOOKUP
from threerows_services.settings import Settings


@pytest.mark.slow
async def test_a_tool_finds_the_new_primary_after_a_crash(tmp_path):
    with Sentinels(tmp_path, replicas=1) as redis:
        settings = Settings(redis_url=redis.url)
        await prepare_store(settings)
        async with open_core(settings) as core:
            redis.nodes[0].kill()
            await eventually(core.store.reachable, "the tool to reach the promoted replica", 60)


async def test_a_read_that_must_wait_for_replicas_leaves_a_demoted_primary(tmp_path):
    with OneRedis(tmp_path, replicas=1) as redis:
        settings = Settings(redis_url=redis.url, wait_replicas=1)
        await prepare_store(settings)
        async with open_core(settings) as core:
            store, meta = core.store, core.store.keys.shared(HOME, "meta")
            await asyncio.to_thread(redis.nodes[0].call, "REPLICAOF", "127.0.0.1", free_port())
            with pytest.raises(ReadOnly):
                await store.run_all(LOOKUP, [(HOME, [meta], [[("HGETALL", meta)]])], durable=True)
            assert store.connections.resets > 0


async def test_a_scan_fails_rather_than_take_its_cursor_to_another_primary(tmp_path):
    with OneRedis(tmp_path, replicas=1) as redis:
        primary, replica = redis.nodes
        primary.redis.mset({f"key:{number}": "" for number in range(3000)})
        settings = Settings(redis_url=redis.url)
        await prepare_store(settings)
        async with open_core(settings) as core:
            batches, topology = core.store.scan("key:*"), core.store.topology
            assert await anext(batches)
            topology.primaries = [("127.0.0.1", replica.port)] * len(topology.primaries)
            with pytest.raises(Unavailable) as failure:
                await anext(batches)
            assert "primary changed" in failure.value.cause
