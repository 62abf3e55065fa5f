"""The faults. Each breaks something in the harness's own processes, holds it a moment, and puts it back."""

import signal
from asyncio import sleep, to_thread
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from random import Random

from redis import RedisError

from tests.chaos.archive_faults import crash_archive, kill_worker, lose_commit, promote_standby, stall_archive
from tests.chaos.history import History
from tests.support.postgresql import PostgreSQL
from tests.support.proxy import Network
from tests.support.redis_node import RedisNode
from tests.support.servers import Server
from tests.support.topologies import SETTLE_SECONDS, Cluster, OneRedis, Sentinels
from tests.support.waiting import eventually, wait_until


@dataclass
class Rig:
    servers: list[Server]
    store: OneRedis
    network: Network
    random: Random
    postgresql: PostgreSQL | None
    archive_network: Network
    history: History
    stack: AsyncExitStack
    """Ends, with the run, whatever a fault starts."""

    async def any_primary(self) -> RedisNode:
        return self.random.choice(await to_thread(self.store.primaries))

    async def hold(self, longest: float) -> None:
        await sleep(self.random.uniform(0.2, 1) * longest)


Fault = Callable[[Rig], Awaitable[None]]


async def kill_node(rig: Rig) -> None:
    server = rig.random.choice(rig.servers)
    await to_thread(server.kill)
    await to_thread(_bring_back, server)


async def restart_node(rig: Rig) -> None:
    server = rig.random.choice(rig.servers)
    await to_thread(server.stop)
    await to_thread(_bring_back, server)


async def freeze_node(rig: Rig) -> None:
    """Often long enough for its clients to leave, so that it wakes with stale tables and commands in hand."""
    server = rig.random.choice(rig.servers)
    server.signal(signal.SIGSTOP)
    await rig.hold(9)
    server.signal(signal.SIGCONT)


async def kill_redis(rig: Rig) -> None:
    node = rig.random.choice(rig.store.nodes)
    await to_thread(node.kill)
    await rig.hold(1)
    await to_thread(node.start)


async def drop_connections(rig: Rig) -> None:
    for _ in range(3):
        rig.network.drop_connections()
        await rig.hold(0.3)


async def delay_connections(rig: Rig) -> None:
    rig.network.delay = rig.random.uniform(0.05, 0.4)
    await rig.hold(2)
    rig.network.delay = 0


async def stall_connections(rig: Rig) -> None:
    """Often past the nodes' timeouts, so that writes arrive after they were given up on."""
    rig.network.flowing.clear()
    await rig.hold(5)
    rig.network.flowing.set()


async def lose_replies(rig: Rig) -> None:
    for _ in range(3):
        lost = rig.network.replies_lost
        rig.network.lose_reply_to = b"card_placed"

        async def struck(lost: int = lost) -> bool:
            if rig.network.lose_reply_to is None:  # the marked connection may have closed by itself
                await sleep(0.2)
                rig.network.lose_reply_to = None if rig.network.replies_lost > lost else b"card_placed"
            return rig.network.replies_lost > lost

        await eventually(struck, "an append whose reply could be lost", SETTLE_SECONDS)
    rig.network.lose_reply_to = None


async def flush_scripts(rig: Rig) -> None:
    for node in rig.store.nodes:
        await to_thread(node.redis.script_flush)


async def out_of_memory(rig: Rig) -> None:
    redis = (await rig.any_primary()).redis

    def refuse_writes() -> None:
        before = redis.info("errorstats").get("errorstat_OOM")
        redis.config_set("maxmemory", 1)
        wait_until(lambda: redis.info("errorstats").get("errorstat_OOM") != before, "a refused write", SETTLE_SECONDS)

    await to_thread(refuse_writes)
    await rig.hold(1)
    await to_thread(redis.config_set, "maxmemory", 0)


async def failover_after_crash(rig: Rig) -> None:
    """The old primary stays down until play has resumed on the new one, which has no replica."""
    primary = await rig.any_primary()
    replica = await to_thread(rig.store.replica_of, primary)
    await to_thread(primary.kill)
    await to_thread(wait_until, lambda: _is_primary(replica), "the replica's promotion", SETTLE_SECONDS)
    await _play_resumes_on(rig, replica)
    await to_thread(primary.start)


async def failover_on_request(rig: Rig) -> None:
    """With Sentinel, the old primary goes on taking writes for some seconds, which must not be acknowledged."""
    replica = await to_thread(rig.store.replica_of, await rig.any_primary())

    def promoted() -> bool:
        if _is_primary(replica):
            return True
        with suppress(RedisError):  # one is under way, or the replica is not ready yet
            if isinstance(rig.store, Sentinels):
                rig.store.sentinels[0].call("SENTINEL", "FAILOVER", Sentinels.NAME)
            else:
                replica.call("CLUSTER", "FAILOVER")
        with suppress(TimeoutError):
            wait_until(lambda: _is_primary(replica), timeout=6)
        return _is_primary(replica)

    await to_thread(wait_until, promoted, "the replica's promotion", SETTLE_SECONDS)


async def lose_replica(rig: Rig) -> None:
    """For long enough that its primary goes on without it."""
    primary = await rig.any_primary()
    replica = await to_thread(rig.store.replica_of, primary)
    await to_thread(replica.kill)
    await _play_resumes_on(rig, primary)
    await to_thread(replica.start)


async def migrate_slots(rig: Rig) -> None:
    """Moves slots that have tables in play, a few keys at a time, so that for a while each is split in two."""
    primaries = await to_thread(rig.store.primaries)

    def busy_slots(node: RedisNode) -> list[int]:
        return sorted({node.call("CLUSTER", "KEYSLOT", channel) for channel in node.redis.pubsub_shardchannels()})

    async def source_and_slots() -> tuple[RedisNode, list[int]] | None:
        source = rig.random.choice(primaries)
        slots = await to_thread(busy_slots, source)
        return (source, slots) if slots else None

    source, slots = await eventually(source_and_slots, "a slot with a table in play")
    target = rig.random.choice([node for node in primaries if node is not source])
    for slot in rig.random.sample(slots, min(len(slots), 3)):
        await to_thread(_migrate, slot, source, target, primaries)
        await sleep(0.1)


async def _play_resumes_on(rig: Rig, primary: RedisNode) -> None:
    """Until a table there has had more commands acknowledged than could have been under way."""
    before = {table.id: len(table.acknowledged) for table in rig.history.tables}

    async def resumed() -> bool:
        await sleep(0.2)
        moving = {table.id for table in rig.history.tables if len(table.acknowledged) > before.get(table.id, 0) + 4}
        return any(key.rpartition(":")[2] in moving for key in await to_thread(primary.redis.keys, "*}:table:*"))

    await eventually(resumed, "play to resume on a primary with no replica", SETTLE_SECONDS)


def _migrate(slot: int, source: RedisNode, target: RedisNode, primaries: list[RedisNode]) -> None:
    owner = target.call("CLUSTER", "MYID")
    target.call("CLUSTER", "SETSLOT", slot, "IMPORTING", source.call("CLUSTER", "MYID"))
    source.call("CLUSTER", "SETSLOT", slot, "MIGRATING", owner)
    while keys := source.call("CLUSTER", "GETKEYSINSLOT", slot, 2):
        source.call("MIGRATE", "127.0.0.1", target.port, "", 0, 20_000, "KEYS", *keys)
    for node in dict.fromkeys([target, source, *primaries]):
        node.call("CLUSTER", "SETSLOT", slot, "NODE", owner)


def _bring_back(server: Server) -> None:
    """As a supervisor would: a node that finds Redis silent exits, and on a busy machine the proxy can be."""
    for _ in range(3):
        try:
            server.start()
            return
        except RuntimeError:
            if "Cannot reach Redis" not in server.logs().splitlines()[-1]:
                raise
    server.start()


def _is_primary(node: RedisNode) -> bool:
    return node.replication().get("role") == "master"


_ANYWHERE: list[Fault] = [
    kill_node,
    restart_node,
    freeze_node,
    kill_redis,
    drop_connections,
    delay_connections,
    stall_connections,
    lose_replies,
    flush_scripts,
    out_of_memory,
    crash_archive,
    stall_archive,
    lose_commit,
    promote_standby,
    kill_worker,
]
FAULTS: dict[type[OneRedis], list[Fault]] = {
    OneRedis: _ANYWHERE,
    Sentinels: [*_ANYWHERE, failover_after_crash, failover_on_request, lose_replica],
    Cluster: [*_ANYWHERE, failover_after_crash, failover_on_request, lose_replica, migrate_slots],
}


def schedule(faults: list[Fault], count: int, random: Random) -> list[Fault]:
    """Dealt like cards, so that every fault comes once before any comes twice."""
    return [fault for _ in range(count) for fault in random.sample(faults, len(faults))][:count]
