"""Analysis of any position. Nothing is stored: a node keeps its last few answers, for those who ask again."""

import asyncio
from dataclasses import dataclass, field

from msgspec.json import encode

from threerows_domain.refusal import Refusal
from threerows_domain.spot import Spot
from threerows_services.limits.rates import Caller
from threerows_services.process_pool import ProcessPool, value_moves
from threerows_services.redis.store import Store
from threerows_services.tables import lobby
from threerows_services.tables.tables import Tables

_KEPT = 256
_PATIENCE_SECONDS = 3
_AT_ONCE = 50


@dataclass
class Positions:
    """They take turns with the analyses of hands, by address and then by player."""

    store: Store
    tables: Tables
    pool: ProcessPool
    _answers: dict[bytes, "asyncio.Task[bytes | None]"] = field(default_factory=dict)

    async def analyse(self, spot: Spot, caller: Caller) -> bytes | None:
        """The JSON of its valued moves; `None` while it waits for its turn."""
        assert caller.player
        await self._require_no_serious_match(caller.player, spot.game)
        key = encode(spot)
        if not (answer := self._answers.get(key)):
            self.pool.queue.require_room(caller.address)
            answer = self._answers[key] = self.store.background.spawn(self._work_out(key, spot, caller))
            if len(self._answers) > _KEPT:
                del self._answers[next(iter(self._answers))]
        await asyncio.wait([answer], timeout=_PATIENCE_SECONDS)
        return answer.result() if answer.done() else None

    async def _work_out(self, key: bytes, spot: Spot, caller: Caller) -> bytes | None:
        try:
            async with self.pool.queue.turn(caller.address, (caller.player, True)):  # not behind their own review
                return encode(await self.pool.run(value_moves, spot))
        except Exception as error:
            self._answers.pop(key, None)  # the next request starts it again
            if not isinstance(error, Refusal):
                raise
            return None

    async def _require_no_serious_match(self, player: str, game: str) -> None:
        ids = await lobby.open_ids(self.store, player, games=[game], statuses=["playing"])
        for start in range(0, len(ids), _AT_ONCE):
            for table in await self.tables.states(ids[start : start + _AT_ONCE]):
                seat = table.seat_of(player)
                playing = table.status == "playing" and seat is not None and not table.occupant(seat).resigned
                if playing and (table.rated or table.settings.tournament):
                    match = "tournament match" if table.settings.tournament else "rated match"
                    raise Refusal("not_offered", f"There is no analysis of {table.game.name} until your {match} ends.")
