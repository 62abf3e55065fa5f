"""Analysis of ended hands: worked out once, by whichever node is asked first, and kept for a month."""

from msgspec.json import encode

from threerows_domain.refusal import Refusal
from threerows_domain.table.dealing import most_hands
from threerows_services.background import Background
from threerows_services.errors import Unavailable
from threerows_services.limits.rates import Caller, Limits
from threerows_services.process_pool import ProcessPool, analyse_hand
from threerows_services.redis.keys import Keys
from threerows_services.redis.store import Store
from threerows_services.tables.tables import LiveTable, Tables

_WORKING = b"working"
_LEASE_SECONDS = 45
_KEEP_SECONDS = 30 * 24 * 3600


class Analyses:
    """The cache of analyses, and the work that fills it."""

    def __init__(
        self, keys: Keys, tables: Tables, redis: Store, background: Background, pool: ProcessPool, limits: Limits
    ) -> None:
        self._keys = keys
        self._tables = tables
        self._redis = redis
        self._background = background
        self._pool = pool
        self._limits = limits

    async def of(self, live: LiveTable, hand: int | None, caller: Caller) -> bytes | None:
        """The JSON of a hand's analysed moves, by default the last ended hand's; `None` while it is worked out."""
        table, redis, partition = live.state, self._redis, live.keys.partition
        ended = table.hand if table.hand_over else table.hand - 1
        if hand is not None and hand > most_hands(table.settings):
            raise Refusal("bad_request", f"This table has hands 1 to {most_hands(table.settings)}.")
        hand = hand or max(ended, 1)
        if hand > ended:
            raise Refusal("wrong_status", f"Hand {hand} has not ended, so it cannot be analysed yet.")
        key = f"{self._keys.of('analysis', table.id)}:{hand}"
        (kept,) = await redis.read(partition, ("GET", key))
        if kept is not None:
            return None if kept == _WORKING else bytes(kept)
        await self._limits.take("analysis", caller)
        if self._pool.full:
            raise Unavailable("too many analyses are waiting")
        (claimed,) = await redis.write(partition, ("SET", key, _WORKING, "NX", "EX", _LEASE_SECONDS))
        if claimed:
            self._background.spawn(self._work_out(live, hand, key))
        return None

    async def _work_out(self, live: LiveTable, hand: int, key: str) -> None:
        table, redis, partition = live.state, self._redis, live.keys.partition
        try:
            events = [table.game.redact(event, None) for event in await self._tables.hand(live, hand)]
            moves = await self._pool.run(analyse_hand, table.settings, events)
        except Unavailable:
            await redis.write(partition, ("DEL", key))  # the next request starts it again
        else:
            await redis.write(partition, ("SET", key, encode(moves), "EX", _KEEP_SECONDS))
