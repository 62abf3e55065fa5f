"""A sorted set of tables by the time at which something must be done for them, one in each partition."""

import random

from threerows_services.clock import now
from threerows_services.errors import Unavailable
from threerows_services.store.keys import PARTITIONS, partition_of
from threerows_services.store.script import Script
from threerows_services.store.store import Store
from threerows_services.tables.live import LiveTable, Shell
from threerows_services.tables.tables import Tables

_CLAIM = Script("claim")


class Schedule:
    """A claim only saves nodes from doing the same work. What makes it happen once is the append that it leads to."""

    def __init__(self, name: str, lease_ms: int, store: Store, shell: Shell, tables: Tables) -> None:
        self._name = name
        self._lease_ms = lease_ms
        self._store = store
        self._shell = shell
        self._tables = tables

    async def claim(self, most: int) -> list[str]:
        """About `most` tables whose time has come, which other nodes then leave alone for the length of the lease."""
        time, first = now(), random.randrange(PARTITIONS)  # so that no partition always comes last
        arguments = (str(time), str(time + self._lease_ms), most)
        partitions = [(first + step) % PARTITIONS for step in range(PARTITIONS)]
        jobs = [(partition, [self._store.keys.shared(partition, self._name)], arguments) for partition in partitions]
        replies = await self._store.run(_CLAIM, jobs)
        return [id.decode() for reply in replies if not isinstance(reply, Unavailable) for id in reply]

    async def open(self, id: str) -> LiveTable | None:
        """A claimed table. One whose log an operator has deleted is struck off."""
        live = await self._tables.find(id)
        if live is None:
            await self._store.call(partition_of(id), "ZREM", self._store.keys.shared(partition_of(id), self._name), id)
        return live

    async def put_off(self, live: LiveTable, due: int | None) -> None:
        """Set a table's time, unless an append has come since and set its own."""
        await self._shell.log.amend(
            live.place, live.head.id, [self._shell.effects.schedule(self._name, live.table, due)]
        )
