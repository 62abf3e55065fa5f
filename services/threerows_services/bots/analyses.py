"""Analysis of ended hands: worked out once, by whichever node is asked first, and kept for a month."""

from dataclasses import dataclass, field

from msgspec.json import encode

from threerows_domain.refusal import Refusal
from threerows_domain.table.dealing import most_hands
from threerows_services.limits.rates import Caller, Limits
from threerows_services.process_pool import ProcessPool, analyse_hand
from threerows_services.redis.store import Store
from threerows_services.tables.tables import LiveTable, Tables

_WORKING = b"working"
_LEASE_SECONDS = 45
_MOST_BYTES = 8000
_KEEP_SECONDS = 30 * 24 * 3600


@dataclass
class Analyses:
    """The cache of analyses, and the work that fills it."""

    store: Store
    tables: Tables
    pool: ProcessPool
    limits: Limits
    _under_way: set[str] = field(default_factory=set)
    """Here, where one may wait in the queue for longer than its lease."""

    async def of(self, live: LiveTable, hand: int | None, caller: Caller) -> bytes | None:
        """The JSON of a hand's analysed moves, by default the last ended hand's; `None` while it is worked out."""
        table, redis, partition = live.state, self.store, live.keys.partition
        ended = table.hand if table.hand_over else table.hand - 1
        if (hand or 0) > (most := most_hands(table.settings) + table.redeals):
            raise Refusal("bad_request", f"This table has hands 1 to {most}.")
        hand = hand or max(ended, 1)
        if hand > ended:
            raise Refusal("wrong_status", f"Hand {hand} has not ended, so it cannot be analysed yet.")
        key = f"{self.store.keys.of('analysis', table.id)}:{hand}"
        (kept,) = await redis.read(partition, ("GET", key))
        if kept is not None or key in self._under_way:
            return None if kept in (None, _WORKING) else bytes(kept)
        self.pool.queue.require_room(caller.address)
        await self.limits.take("analysis", caller)
        await self.limits.store(caller, _MOST_BYTES)
        (claimed,) = await redis.write(partition, ("SET", key, _WORKING, "NX", "EX", _LEASE_SECONDS))
        if claimed:
            self._under_way.add(key)
            self.store.background.spawn(self._work_out(live, hand, key, caller))
        return None

    async def _work_out(self, live: LiveTable, hand: int, key: str, caller: Caller) -> None:
        table, redis, partition = live.state, self.store, live.keys.partition
        try:
            async with self.pool.queue.turn(*caller):
                events = [table.game.redact(event, None) for event in await self.tables.hand(live, hand)]
                moves = await self.pool.run(analyse_hand, table.settings, events)
        except Refusal:
            await redis.write(partition, ("DEL", key))  # the next request starts it again
        else:
            await redis.write(partition, ("SET", key, encode(moves), "EX", _KEEP_SECONDS))
        finally:
            self._under_way.discard(key)
