"""Who may be invited, and how often."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from threerows_domain.refusal import Refusal, quoted
from threerows_services.limits.rates import Caller, Limits
from threerows_services.players.blocks import Blocks
from threerows_services.players.players import Players
from threerows_services.redis.store import Store
from threerows_services.tables.lobby import lists_of, newest
from threerows_services.tables.tables import Tables

_NEWEST = 100


@dataclass
class Invitations:
    """Checks the guests of a table that is about to be made."""

    store: Store
    tables: Tables
    players: Players
    blocks: Blocks
    limits: Limits

    async def require_allowed(self, host: Caller, invited: Sequence[str]) -> None:
        guests = [id for id in invited if id != host.player]
        await self.limits.take("invitations", host, len(guests))
        await asyncio.gather(*(self._require_invitable(host, id) for id in guests))

    async def _require_invitable(self, host: Caller, id: str) -> None:
        guest = await self.players.active(id)
        if guest is None:
            raise Refusal("not_found", f"There is no player {quoted(id)} to invite.")
        if not guest.invitations:
            raise Refusal("not_offered", f"{quoted(guest.name)} has switched invitations off.")
        if host.player in await self.blocks.of(id):
            raise Refusal("not_offered", f"{quoted(guest.name)} does not take this invitation.")
        if id in await self.blocks.of(host.player or ""):
            raise Refusal("not_offered", f"You have blocked {quoted(guest.name)}.")
        for _, most in self.limits.caps("unanswered", host):
            found = await newest(self.store, self.tables, lists_of([id], statuses=["waiting"]), max(_NEWEST, most))
            waiting = [table for table in found if table.status == "waiting"]
            if sum(table.owner == host.player and table.seat_of(id) is None for table in waiting) >= most:
                raise self.limits.exceeded("unanswered")
