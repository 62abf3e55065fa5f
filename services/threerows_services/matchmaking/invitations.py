"""Who may be invited, and how often."""

import asyncio
from collections.abc import Sequence

from threerows_domain.games import GAMES
from threerows_domain.refusal import Refusal, quoted
from threerows_services.limits.rates import Caller, Limits
from threerows_services.players.players import Player, Players
from threerows_services.tables.lobby import Lobby

_NEWEST = 100


class Invitations:
    """Checks the guests of a table that is about to be made."""

    def __init__(self, players: Players, lobby: Lobby, limits: Limits) -> None:
        self._players = players
        self._lobby = lobby
        self._limits = limits

    async def require_allowed(self, host: Caller, invited: Sequence[str]) -> None:
        guests = [id for id in invited if id != host.player]
        await self._limits.take("invitations", host, len(guests))
        await asyncio.gather(*(self._require_invitable(host, id) for id in guests))

    async def _require_invitable(self, host: Caller, id: str) -> None:
        guest = await self._find(id)
        if not guest.invitations:
            raise Refusal("not_offered", f"{quoted(guest.name)} has switched invitations off.")
        for _, most in self._limits.caps("unanswered", host):
            waiting, _ = await self._lobby.page([id], list(GAMES), ["waiting"], None, max(_NEWEST, most))
            if sum(table.owner == host.player and table.seat_of(id) is None for table in waiting) >= most:
                raise self._limits.exceeded("unanswered")

    async def _find(self, id: str) -> Player:
        try:
            guest = await self._players.find(id)
        except Refusal as refusal:
            if refusal.code != "not_found":
                raise
        else:
            if not (guest.banned or guest.deleted):
                return guest
        raise Refusal("not_found", f"There is no player {quoted(id)} to invite.")
