"""Analyses of ended hands and reviews of matches: each is worked out once, by whichever node is asked first."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

from msgspec.json import decode, encode

from threerows_domain.messages import Event
from threerows_domain.refusal import Refusal
from threerows_domain.review import Judgement, Reviewing
from threerows_domain.table.dealing import most_hands
from threerows_services.limits.rates import Caller, Limits
from threerows_services.process_pool import ProcessPool, analyse_hand
from threerows_services.redis.store import Store
from threerows_services.tables.tables import LiveTable, Tables

_LEASE_SECONDS = 45
_HAND_BYTES = 12_000
_REVIEW_BYTES = 30_000
_KEEP_SECONDS = 30 * 24 * 3600


@dataclass
class Analyses:
    """A key holds the answer's JSON for a month. Until then it is a lease, and holds the number of hands done."""

    store: Store
    tables: Tables
    pool: ProcessPool
    limits: Limits
    _under_way: set[str] = field(default_factory=set)
    """Here, where one may wait in the queue for longer than its lease."""

    async def of(self, live: LiveTable, hand: int | None, caller: Caller) -> bytes | int:
        """A hand's analysed moves, by default the last ended hand's; a number while they are worked out."""
        table = live.state
        ended = table.hand if table.hand_over else table.hand - 1
        if (hand or 0) > (most := most_hands(table.settings) + table.redeals):
            raise Refusal("bad_request", f"This table has hands 1 to {most}.")
        number = hand or max(ended, 1)
        if number > ended:
            raise Refusal("wrong_status", f"Hand {number} has not ended, so it cannot be analysed yet.")

        async def work() -> bytes:
            return await self._analyse(live, await self.tables.hand(live, number), caller)

        return await self._once(live, self._key(live, number), _HAND_BYTES, work, caller)

    async def review(self, live: LiveTable, caller: Caller) -> bytes | int:
        """An ended match's review, or how many of its hands are done. Their analyses are kept as well."""
        if live.state.status != "ended":
            raise Refusal("wrong_status", "A match can be reviewed once it has ended.")
        key = self._key(live, "all")

        async def work() -> bytes:
            reviewing = Reviewing(len(live.state.seats))
            async for events in self.tables.hands(live):
                of_hand = self._key(live, len(reviewing.hands) + 1)
                if not isinstance(moves := await self._read(live, of_hand), bytes):
                    moves = await self._analyse(live, events, caller)
                    await self.limits.store(caller, len(moves))
                    await self._write(live, "SET", of_hand, moves, "EX", _KEEP_SECONDS)
                reviewing.add(events, decode(moves, type=list[Judgement]))
                await self._write(live, "SET", key, len(reviewing.hands), "EX", _LEASE_SECONDS)
            return encode(reviewing.review())

        return await self._once(live, key, _REVIEW_BYTES, work, caller)

    async def _once(
        self, live: LiveTable, key: str, size: int, work: Callable[[], Awaitable[bytes]], caller: Caller
    ) -> bytes | int:
        async def keep() -> None:
            try:
                await self._write(live, "SET", key, await work(), "EX", _KEEP_SECONDS)
            except Refusal:
                await self._write(live, "DEL", key)  # the next request starts it again
            finally:
                self._under_way.discard(key)

        if (kept := await self._read(live, key)) is not None or key in self._under_way:
            return kept or 0
        self.pool.queue.require_room(caller.address)
        await self.limits.take("analysis", caller)
        await self.limits.store(caller, size)
        if await self._write(live, "SET", key, 0, "NX", "EX", _LEASE_SECONDS):
            self._under_way.add(key)
            self.store.background.spawn(keep())
        return 0

    async def _analyse(self, live: LiveTable, events: Sequence[Event], caller: Caller) -> bytes:
        public = [live.state.game.redact(event, None) for event in events]
        async with self.pool.queue.turn(*caller):
            return encode(await self.pool.run(analyse_hand, live.state.settings, public))

    def _key(self, live: LiveTable, hand: int | str) -> str:
        return f"{self.store.keys.of('graded', live.state.id)}:{hand}"

    async def _read(self, live: LiveTable, key: str) -> bytes | int | None:
        (kept,) = await self.store.read(live.keys.partition, ("GET", key))
        return None if kept is None else int(kept) if kept.isdigit() else bytes(kept)

    async def _write(self, live: LiveTable, *call: str | bytes | int) -> object:
        (answer,) = await self.store.write(live.keys.partition, call)
        return answer
