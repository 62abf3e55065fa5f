"""New decks for the open tables once Redis has lost events, since players may have seen the cards to come.

First one script holds every open table: `append.lua` takes nothing for a held table but the entry with its new secret.
Then any node replaces their decks. So nobody moves in between, and a crash halfway leaves the rest held.
"""

import asyncio
import logging
import secrets
from collections.abc import Iterable
from typing import Any

from threerows_domain.messages import SERVER
from threerows_domain.table.commands import ReplaceDeck
from threerows_services.clock import now
from threerows_services.eventstore.head import Head
from threerows_services.eventstore.schedule import Schedule
from threerows_services.eventstore.streams import attempt
from threerows_services.redis.keys import PARTITIONS
from threerows_services.redis.script import Script
from threerows_services.redis.store import Store
from threerows_services.tables.tables import Tables

logger = logging.getLogger("threerows")

POLL_SECONDS = 1

_HOLD = Script(__name__, "hold")
_LEASE_MS = 2000
_AT_ONCE = 200


async def hold(store: Store, lost_at: int | None = None, partitions: Iterable[int] = range(PARTITIONS)) -> int:
    """Stop play at every open table until a node has replaced its deck. Returns how many there are."""
    shared, times = store.keys.shared, (str(now()), lost_at is not None and str(lost_at))
    jobs = [(each, [shared(each, name) for name in ("clocks", "held", "held-at")], times) for each in partitions]
    return sum(await store.run_all(_HOLD, jobs, durable=True))


class NewDecks:
    """Replaces the decks of held tables."""

    def __init__(self, store: Store, tables: Tables) -> None:
        self._store = store
        self._held = Schedule("held", _LEASE_MS, store, tables)

    async def replace_all(self, lost_at: int | None = None) -> int:
        """Give every open table a new deck, and say how many. It needs the indexes, and is safe to run again.

        With `lost_at`, the time of an event that Redis has lost, it does nothing if that loss has been dealt with.
        """
        held = await hold(self._store, lost_at)
        await self.replace_held()
        return held

    async def on_rewind(self, lost: Head[Any]) -> None:
        """A stream no longer has this head. That is a loss, unless an operator has set the stream aside."""
        keys, aside = lost.keys, self._store.keys.of(f"aside-{lost.keys.kind}", lost.keys.id)
        if await self._store.read(keys.partition, ("EXISTS", aside)) == [0]:
            await self.on_loss(keys.partition, lost.state.at)

    async def on_loss(self, partition: int, lost_at: int) -> None:
        """A partition has lost a write, so any table on the same primary may have gone back."""
        primaries = self._store.topology.primaries
        there = [each for each in range(PARTITIONS) if primaries[each] == primaries[partition]]
        if held := await hold(self._store, lost_at, there):
            logger.warning("Redis has lost writes. New decks go to %d open table(s).", held)
            self._store.background.spawn(self.replace_held())

    async def replace_held(self) -> None:
        while ids := await self._held.claim(_AT_ONCE):
            await asyncio.gather(*map(self._replace, ids))

    async def _replace(self, id: str) -> None:
        if (live := await self._held.open(id)) is None:
            return
        table, partition = live.state, live.keys.partition
        if table.status == "ended":
            await self._held.put_off(live, None)
        # With this look and `expected_seq`, only one of two nodes that have claimed the table replaces its deck.
        elif await self._store.read(partition, ("ZSCORE", self._store.keys.shared(partition, "held"), id)) != [None]:
            await attempt(live, SERVER, ReplaceDeck(secret=secrets.token_hex(32)), expected_seq=table.seq)
