"""Runs calls and scripts on the right primary, and turns every failure into `Unavailable`."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from itertools import repeat
from typing import Any

from redis.exceptions import AskError, NoScriptError, ReadOnlyError, ResponseError, TryAgainError

from threerows_services.background import Background
from threerows_services.errors import Unavailable
from threerows_services.redis.connections import FAILURES, TIMEOUT_SECONDS, Call, Connections, describe
from threerows_services.redis.keys import PARTITIONS, Keys
from threerows_services.redis.replicas import Replicas
from threerows_services.redis.script import Job, Script
from threerows_services.redis.topology import Topology
from threerows_services.redis.url import Address, RedisUrl

logger = logging.getLogger("threerows")

# Redis turns these away before it runs anything, so trying again is safe. MOVED is a kind of AskError.
_MISDIRECTED = (AskError, TryAgainError, ReadOnlyError)
_REPLICATION_BARRIER = Script(__name__, "replication_barrier")
_WRITABLE = Script(__name__, "writable")
_ATTEMPTS = 4
_QUIET_SECONDS = 5


class ReadOnly(Unavailable):
    """A Redis that should be a primary is a replica."""


class Primaries:
    """One store's Redis processes, whatever their topology."""

    def __init__(self, url: RedisUrl, keys: Keys, wait_replicas: int | None = None) -> None:
        self.url = url
        self.keys = keys
        self.background = Background()
        """The tasks that use this store, and end before it closes."""
        self.connections = Connections(url.login, url.tls)
        self.topology = Topology(url, self.connections)
        self.replicas = Replicas(url, self.connections, self.topology, wait_replicas)
        self.subscriptions: set[str] = set()
        """The channels to which Redis has confirmed that this node listens."""
        self.patience = TIMEOUT_SECONDS
        self.past_maxmemory = False
        """Whether scripts may write to a full Redis. An operator's tools must, to help it free itself."""
        self._quiet_until = 0.0

    async def call(self, partition: int, *call: str | bytes | int) -> Any:
        """One plain command on keys of one partition."""
        (reply,) = await self.calls(partition, [call])
        return reply

    async def calls(self, partition: int, calls: Sequence[Call]) -> list[Any]:
        """Plain commands in one round trip. They are not atomic, and may be sent twice if the partition moves."""
        for attempt in range(1, _ATTEMPTS + 1):
            replies = await self._exchange(self.topology.primaries[partition], calls)
            error = next((reply for reply in replies if isinstance(reply, ResponseError)), None)
            if not isinstance(error, _MISDIRECTED) or attempt == _ATTEMPTS:
                break
            await self._relocate([(partition, error)])
        if error:
            raise self._failure(error)
        return replies

    async def run(self, script: Script, jobs: Sequence[Job], *, durable: bool = False) -> list[Any]:
        """Each job's reply, or an `Unavailable` in its place. One round trip to each primary carries all its jobs.

        A `durable` run also waits until the replicas hold all that it wrote or read.
        """
        replies: list[Any] = [None] * len(jobs)
        todo: Sequence[int] = range(len(jobs))
        known = True
        for attempt in range(1, _ATTEMPTS + 1):
            shares = [
                self._run_on(address, script, jobs, groups, replies, known, durable)
                for address, groups in self._grouped(jobs, todo).items()
            ]
            await (shares[0] if len(shares) == 1 else asyncio.gather(*shares))
            if not any(issubclass(kind, Exception) for kind in set(map(type, replies))):
                return replies
            todo = [index for index in todo if isinstance(replies[index], (NoScriptError, *_MISDIRECTED))]
            # The last attempt keeps its connection, so that one more reset follows once the address has moved.
            if not todo or attempt == _ATTEMPTS:
                break
            known = False
            if any(isinstance(replies[index], _MISDIRECTED) for index in todo):
                await self._relocate([(jobs[index][0], replies[index]) for index in todo])
        return [self._failure(reply) if isinstance(reply, ResponseError) else reply for reply in replies]

    async def run_all(self, script: Script, jobs: Sequence[Job], *, durable: bool = False) -> list[Any]:
        """As `run`, but raises if any job failed."""
        replies = await self.run(script, jobs, durable=durable)
        for reply in replies:
            if isinstance(reply, Unavailable):
                raise reply
        return replies

    async def scan(self, pattern: str) -> AsyncIterator[list[str]]:
        """Matching keys, a batch at a time; a key may come twice. For tools: the server never scans."""
        primaries = self.topology.primaries
        for partition in self.one_partition_each():
            cursor = b"0"
            while True:
                cursor, keys = await self.call(partition, "SCAN", cursor, "MATCH", pattern, "COUNT", 1000)
                if self.topology.primaries != primaries:  # a cursor means nothing to another Redis
                    raise Unavailable("a primary changed while its keys were being listed")
                yield [key.decode() for key in keys]
                if cursor == b"0":
                    break

    async def scan_partitions(self, command: str, name: str) -> AsyncIterator[tuple[str, str]]:
        """By HSCAN or ZSCAN, the fields and values, or members and scores, of a key that each partition has."""
        for partition in range(PARTITIONS):
            async for pair in self.scan_key(partition, command, name):
                yield pair

    async def scan_key(self, partition: int, command: str, name: str) -> AsyncIterator[tuple[str, str]]:
        key, cursor = self.keys.shared(partition, name), None
        while cursor != b"0":
            cursor, flat = await self.call(partition, command, key, cursor or 0, "COUNT", 1000)
            for field, value in zip(flat[::2], flat[1::2], strict=True):
                yield field.decode(errors="replace"), value.decode(errors="replace")

    async def ids(self, kind: str) -> list[str]:
        """The ids of all the players, or of all the streams of a kind that have a key in Redis."""
        return sorted({key.rpartition(":")[2] async for keys in self.scan(self.keys.pattern(kind)) for key in keys})

    async def trouble(self) -> Unavailable | None:
        """Why some primary cannot take writes, if one cannot. A full one is no trouble, since it can still be read."""
        replies = await self.run(_WRITABLE, [*map(self._fence, self.one_partition_each())])
        return next((reply for reply in replies if isinstance(reply, Unavailable)), None)

    async def raise_counters(self) -> dict[int, int | Unavailable]:
        """For one partition of each primary, a counter's new value, once the replicas hold it and all before it."""
        partitions = self.one_partition_each()
        counts = await self.run(_REPLICATION_BARRIER, [*map(self._fence, partitions)], durable=True)
        return dict(zip(partitions, counts, strict=True))

    async def locate(self) -> None:
        """Look again for the primaries. If nobody knows, the last known ones are still the best guess."""
        with suppress(*FAILURES):
            await self.topology.refresh()

    def one_partition_each(self) -> list[int]:
        return list({address: partition for partition, address in enumerate(self.topology.primaries)}.values())

    def _fence(self, partition: int) -> Job:
        return partition, [self.keys.shared(partition, "fence")], ()

    def _grouped(self, jobs: Sequence[Job], todo: Sequence[int]) -> dict[Address, list[Sequence[int]]]:
        """For each primary, the jobs that can share a script call: all of them, or on Cluster those of one slot."""
        if self.url.kind != "cluster":
            return {self.topology.primaries[0]: [todo]} if todo else {}
        by_partition = defaultdict(list)
        for index in todo:
            by_partition[jobs[index][0]].append(index)
        by_address: dict[Address, list[Sequence[int]]] = defaultdict(list)
        for partition, group in by_partition.items():
            by_address[self.topology.primaries[partition]].append(group)
        return by_address

    async def _run_on(
        self,
        address: Address,
        script: Script,
        jobs: Sequence[Job],
        groups: list[Sequence[int]],
        replies: list[Any],
        known: bool,
        durable: bool,
    ) -> None:
        calls = [
            script.call([jobs[index] for index in group], known=known, full=self.past_maxmemory) for group in groups
        ]
        try:
            if durable and self.replicas.awaited and (needed := await self.replicas.needed(address)):
                answers = await self._exchange_replicated(address, jobs[groups[0][0]][0], calls, needed)
            else:
                answers = await self._exchange(address, calls)
        except Unavailable as failure:
            answers = [failure] * len(groups)
        for group, answer in zip(groups, answers, strict=True):
            for index, reply in zip(group, repeat(answer) if isinstance(answer, Exception) else answer, strict=False):
                replies[index] = reply

    async def _exchange_replicated(
        self, address: Address, partition: int, calls: Sequence[Call], needed: int
    ) -> list[Any]:
        # WAIT covers only what this connection wrote, so a read, or a retry that finds its work done, writes too.
        barrier = _REPLICATION_BARRIER.call([self._fence(partition)], known=False)
        wait = ("WAIT", needed, int(1000 * self.patience / 2))
        *answers, written, replicas = await self._exchange(address, [*calls, barrier, wait])
        if isinstance(written, list) and isinstance(replicas, int) and replicas >= needed:
            return answers
        if isinstance(written, _MISDIRECTED):
            await self._relocate([(partition, written)])
        errors = (reply for reply in (written, replicas) if isinstance(reply, Exception))
        failure = self._failure(next(errors, ResponseError(f"too few replicas answered ({replicas} of {needed})")))
        return [answer if isinstance(answer, Exception) else failure for answer in answers]

    async def _exchange(self, address: Address, calls: Sequence[Call]) -> list[Any]:
        try:
            return await self.connections.exchange(address, calls, self.patience)
        except FAILURES as error:
            raise self._failure(error) from None

    async def _relocate(self, failures: Sequence[tuple[int, object]]) -> None:
        # Behind an address that moves on failover, old connections stay on the demoted primary.
        for address in {self.topology.primaries[at] for at, error in failures if isinstance(error, ReadOnlyError)}:
            await self.connections.reset(address)
        await asyncio.sleep(0.02)
        await self.locate()

    def _failure(self, error: BaseException) -> Unavailable:
        if time.monotonic() > self._quiet_until:
            self._quiet_until = time.monotonic() + _QUIET_SECONDS
            logger.warning("Redis is unavailable: %s", describe(error))
        return (ReadOnly if isinstance(error, ReadOnlyError) else Unavailable)(describe(error))
