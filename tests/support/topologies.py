"""One Redis, Sentinel and Cluster, as real processes: `with Cluster(folder) as cluster: cluster.url`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

from redis import RedisError

from tests.support.processes import free_port
from tests.support.redis_node import (
    ADMIN_PASSWORD,
    SENTINEL_PASSWORD,
    Certificate,
    RedisNode,
    redis_programs,
    redis_url,
)
from tests.support.waiting import wait_until

DURABLE = ("appendonly yes", "appendfsync always", "maxmemory-policy noeviction", 'save ""')
SLOTS = 16384
SETTLE_SECONDS = 120


class OneRedis:
    """`secure` turns on passwords and mutual TLS. `proxy` gives, for a node's port, the port that others must use."""

    def __init__(
        self,
        folder: Path,
        program: Path | None = None,
        *,
        secure: bool = False,
        replicas: int = 0,
        config: Sequence[str] = DURABLE,
        proxy: Callable[[int], int] = lambda port: port,
    ) -> None:
        self.folder, self.replicas, self.config, self.proxy = folder, replicas, config, proxy
        self.program = program or redis_programs()[0]
        self.certificate = Certificate.create(folder) if secure else None
        self.nodes: list[RedisNode] = []
        self.sentinels: list[RedisNode] = []

    def __enter__(self) -> Self:
        try:
            self._build()
            self.settle()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for node in self.sentinels + self.nodes:
            node.close()

    @property
    def url(self) -> str:
        return redis_url("", [self.nodes[0].public_port], self.certificate)

    def primaries(self) -> list[RedisNode]:
        return [node for node in self.nodes if node.replication().get("role") == "master"]

    def replica_of(self, primary: RedisNode) -> RedisNode:
        return next(node for node in self.nodes if node.replication().get("master_port") == primary.public_port)

    def settle(self) -> None:
        """Wait until every node is up, every primary has its replicas, and all agree on who is which."""

        def settled() -> bool:
            try:
                return self._settled()
            except RedisError:
                return False

        wait_until(settled, f"{type(self).__name__} to settle", SETTLE_SECONDS)

    def _settled(self) -> bool:
        states = [node.replication() for node in self.nodes]
        primaries = [state for state in states if state.get("role") == "master"]
        linked = [state for state in states if state.get("master_link_status") == "up"]
        return (
            len(primaries) + len(linked) == len(self.nodes)
            and len(linked) == self.replicas * len(primaries)
            and all(state["connected_slaves"] == self.replicas for state in primaries)
            and all(state[f"slave{n}"]["state"] == "online" for state in primaries for n in range(self.replicas))
        )

    def _build(self) -> None:
        primary = self._add_node()
        for _ in range(self.replicas):
            self._add_node(f"replicaof 127.0.0.1 {primary.public_port}")
        for node in self.nodes:
            node.wait_until_loaded()

    def _add_node(self, *config: str) -> RedisNode:
        port = free_port()
        public_port = self.proxy(port)
        lines = [*self.config, "repl-diskless-sync-delay 0", *self._announce(public_port), *config]
        node = RedisNode(self.program, self.folder / f"redis-{port}", (port, public_port), lines, self.certificate)
        self.nodes.append(node)
        node.launch()
        return node

    def _announce(self, port: int) -> list[str]:
        return [f"replica-announce-port {port}"]


class Sentinels(OneRedis):
    """A primary and its replicas, watched by three Sentinels."""

    NAME = "cards"

    @property
    def url(self) -> str:
        ports = [sentinel.port for sentinel in self.sentinels]
        return redis_url("+sentinel", ports, self.certificate, f"/{self.NAME}", sentinel_password=SENTINEL_PASSWORD)

    def _build(self) -> None:
        super()._build()
        wait_until(super()._settled, "the replicas", SETTLE_SECONDS)  # or Sentinel finds them only ten seconds later
        config = [
            f"sentinel monitor {self.NAME} 127.0.0.1 {self.nodes[0].public_port} 2",
            f"sentinel down-after-milliseconds {self.NAME} 2000",
            f"sentinel failover-timeout {self.NAME} 4000",
            *([f"sentinel auth-pass {self.NAME} {ADMIN_PASSWORD}"] if self.certificate else []),
        ]
        for port in (free_port(), free_port(), free_port()):
            folder = self.folder / f"sentinel-{port}"
            self.sentinels.append(
                RedisNode(self.program, folder, (port, port), config, self.certificate, sentinel=True)
            )
            self.sentinels[-1].start()

    def _settled(self) -> bool:
        if not super()._settled():
            return False
        ports = [primary.public_port for primary in self.primaries()]
        for sentinel in self.sentinels:
            primary, replicas = sentinel.redis.sentinel_master(self.NAME), sentinel.redis.sentinel_slaves(self.NAME)
            if [primary["port"]] != ports or primary["flags"] != "master":
                return False
            if self.replicas and primary["num-other-sentinels"] < 2:
                return False
            if [(r["flags"], r["master-link-status"]) for r in replicas] != [("slave", "ok")] * self.replicas:
                return False
        return True


class Cluster(OneRedis):
    """Three shards."""

    SHARDS = 3

    @property
    def url(self) -> str:
        return redis_url("+cluster", [node.public_port for node in self.nodes], self.certificate)

    def _announce(self, port: int) -> list[str]:
        return [*super()._announce(port), f"cluster-announce-{'tls-' if self.certificate else ''}port {port}"]

    def _build(self) -> None:
        buses = [free_port() for _ in range(self.SHARDS * (1 + self.replicas))]
        for bus in buses:
            self._add_node(
                "cluster-enabled yes",
                "cluster-node-timeout 2500",
                "cluster-announce-ip 127.0.0.1",
                f"cluster-port {bus}",
                f"cluster-announce-bus-port {bus}",
            )
        for number, node in enumerate(self.nodes):
            node.wait_until_loaded()
            node.call("CLUSTER", "SET-CONFIG-EPOCH", number + 1)
            if number < self.SHARDS:
                first, last = SLOTS * number // self.SHARDS, SLOTS * (number + 1) // self.SHARDS - 1
                node.call("CLUSTER", "ADDSLOTSRANGE", first, last)
        for number, node in enumerate(self.nodes):
            for other, bus in zip(self.nodes[:number], buses, strict=False):
                node.call("CLUSTER", "MEET", "127.0.0.1", other.public_port, bus)
        for number, node in enumerate(self.nodes[self.SHARDS :]):
            primary = self.nodes[number % self.SHARDS].call("CLUSTER", "MYID")
            wait_until(lambda node=node, primary=primary: primary in node.call("CLUSTER", "NODES"), "the nodes to meet")
            node.call("CLUSTER", "REPLICATE", primary)

    def _settled(self) -> bool:
        maps = set()
        for node in self.nodes:
            lines = [line.split() for line in node.call("CLUSTER", "NODES").splitlines()]
            if "cluster_state:ok" not in node.call("CLUSTER", "INFO") or any("fail" in line[2] for line in lines):
                return False
            maps.add(frozenset((line[0], line[3], *line[8:]) for line in lines))  # each node, its primary, its slots
        return len(maps) == 1 and super()._settled()
