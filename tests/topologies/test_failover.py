"""With no setting, a failover loses nothing that was acknowledged, and play resumes."""

import asyncio
import signal
from contextlib import ExitStack, asynccontextmanager
from itertools import count

import pytest

from tests.api.wire import Door
from tests.support.processes import free_port
from tests.support.proxy import Network
from tests.support.topologies import Cluster, OneRedis, Sentinels
from tests.support.waiting import eventually, wait_until
from threerows_services.errors import Unavailable
from threerows_services.redis import replicas
from threerows_services.redis.keys import PARTITIONS
from threerows_services.redis.opening import open_store
from threerows_services.settings import Settings


class Writer:
    """Writes to every partition without a pause, as the server does, and notes what was acknowledged."""

    def __init__(self, store):
        self.store, self.acknowledged, self.refused = store, [], 0
        for partition in range(PARTITIONS):
            store.background.spawn(self._write(partition))

    async def _write(self, partition):
        for number in count():
            key = self.store.keys.shared(partition, f"written:{number}")
            try:
                await self.store.write(partition, ("SET", key, 1))
                self.acknowledged.append((partition, key))
            except Unavailable:
                self.refused += 1
            await asyncio.sleep(0.05)

    async def goes_on(self):
        """Until every partition has taken new writes: two, since one may have been under way."""
        before = len(self.acknowledged)

        async def everywhere():
            since = [partition for partition, _ in self.acknowledged[before:]]
            return all(since.count(partition) > 1 for partition in range(PARTITIONS))

        await eventually(everywhere, "writes to go on", 60)

    async def is_refused(self, rounds=1):
        goal = self.refused + rounds * PARTITIONS

        async def refused():
            return self.refused >= goal

        await eventually(refused, "writes to be refused")

    def lost(self, *nodes):
        acknowledged = {key for _, key in self.acknowledged}
        return acknowledged - {key for node in nodes for key in node.redis.keys("*:written:*")}


@asynccontextmanager
async def writing(url, **settings):
    async with open_store(Settings(redis_url=url, **settings)) as store:
        store.follow()
        writer = Writer(store)
        await writer.goes_on()
        yield writer


@pytest.fixture
def short_pause(monkeypatch):
    monkeypatch.setattr(replicas, "PAUSE_SECONDS", 0.1)


async def until(condition):
    await asyncio.to_thread(wait_until, condition, timeout=60)


async def promoted(node):
    await until(lambda: node.replication().get("role") == "master")


async def test_behind_one_address_an_old_primary_that_still_takes_writes_is_left(tmp_path):
    with OneRedis(tmp_path, replicas=1) as redis:
        (old, new), network = redis.nodes, Network()
        port = await asyncio.to_thread(network.proxy, old.port)
        async with writing(f"redis://127.0.0.1:{port}") as writer:
            new.call("REPLICAOF", "NO", "ONE")
            await writer.is_refused(rounds=2)
            network.targets[port] = new.port
            await writer.goes_on()
            assert not writer.lost(new)
        await network.close()


@pytest.mark.slow
@pytest.mark.parametrize("setup", [Sentinels, Cluster])
@pytest.mark.parametrize("how", ["on request", "by a crash"])
async def test_a_failover_loses_nothing_and_needs_no_replica_afterwards(setup, how, tmp_path, short_pause):
    with setup(tmp_path, replicas=1) as redis:
        old = redis.primaries()[0]
        new, others = redis.replica_of(old), redis.primaries()[1:]
        async with writing(redis.url) as writer:
            if how == "by a crash":
                old.kill()
            elif setup is Sentinels:
                redis.sentinels[-1].call("SENTINEL", "FAILOVER", redis.NAME)  # not the one that the node asks
            else:
                new.call("CLUSTER", "FAILOVER", "TAKEOVER")
            await promoted(new)
            await writer.goes_on()
            assert not writer.lost(new, *others)


@pytest.mark.slow
async def test_a_primary_that_the_sentinels_cannot_reach_is_not_trusted_alone(tmp_path, short_pause):
    network = Network()
    with ExitStack() as stack:
        redis = await asyncio.to_thread(stack.enter_context, Sentinels(tmp_path, replicas=1, proxy=network.proxy))
        old, new = redis.nodes
        for sentinel in redis.sentinels:
            sentinel.call("SENTINEL", "SET", redis.NAME, "down-after-milliseconds", 9000)
        async with writing(redis.url) as writer:
            # The node keeps its connections. The replica and the sentinels lose theirs, and get no others.
            network.targets[old.public_port] = free_port()
            for client in old.redis.client_list():
                if client["name"].startswith("sentinel") or "S" in client["flags"]:
                    old.redis.client_kill_filter(_id=client["id"])
            await promoted(new)
            await writer.goes_on()
            assert not writer.lost(new)
    await network.close()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setup", "how"), [(OneRedis, signal.SIGSTOP), (Sentinels, signal.SIGKILL), (Cluster, signal.SIGKILL)]
)
async def test_writes_go_on_without_a_dead_replica_and_wait_for_it_once_it_is_back(setup, how, tmp_path, short_pause):
    with setup(tmp_path, replicas=1) as redis:
        primary = redis.primaries()[0]
        replica = redis.replica_of(primary)
        async with writing(redis.url) as writer:
            replica.signal(how)
            await writer.goes_on()
            await asyncio.to_thread(replica.start) if how == signal.SIGKILL else replica.signal(signal.SIGCONT)
            await asyncio.to_thread(redis.settle)
            await until(lambda: primary.replication()["slave0"]["lag"] == 0)
            replica.signal(signal.SIGSTOP)
            await writer.is_refused(rounds=0.1)


@pytest.mark.slow
async def test_a_number_that_is_given_is_never_lowered_and_zero_never_waits(tmp_path, short_pause):
    with OneRedis(tmp_path, replicas=1) as redis:
        async with writing(redis.url, wait_replicas=1) as one, writing(redis.url, wait_replicas=0) as zero:
            redis.nodes[1].kill()
            await one.is_refused(rounds=5)
            await zero.goes_on()
            assert zero.refused == 0


@pytest.mark.slow
async def test_nobody_loses_on_time_while_a_replica_is_missed(tmp_path, start_server):
    with OneRedis(tmp_path, replicas=1) as redis:
        server = start_server(redis_url=redis.url)
        door = Door(server.url, {})
        table, players = await door.started(turn_seconds=4)
        before = await door.view(table)
        redis.nodes[1].signal(signal.SIGSTOP)
        await until(lambda: 1000 * redis.nodes[0].redis.time()[0] >= before["deadline"])
        redis.nodes[1].signal(signal.SIGCONT)
        await door.view_when(table, lambda view: view["seq"] > before["seq"])
        assert [event["type"] for event in (await door.page(table))["events"][before["seq"] :]] == ["clock_extended"]
        await door.move(table, players)
        await door.close()


@pytest.mark.slow
async def test_a_loss_that_no_table_shows_is_logged_and_replaces_the_decks(tmp_path, start_server):
    with OneRedis(tmp_path, config=['save ""']) as redis:
        (node,), server = redis.nodes, start_server(redis_url=redis.url, accept_data_loss=True)
        door = Door(server.url, {})
        table, players = await door.started()
        (key,) = wait_until(lambda: node.redis.keys("*:fence"))
        node.redis.save()
        saved = int(node.redis.get(key))
        await door.player()
        wait_until(lambda: int(node.redis.get(key)) > saved + 1)
        assert "gone back" not in server.logs()
        node.kill()
        node.start()
        wait_until(lambda: "gone back in time" in server.logs() and "New decks go to 1 open" in server.logs())
        await door.view_when(table, lambda view: view["hand"] == 2)
        await door.move(table, players)
        await door.close()
