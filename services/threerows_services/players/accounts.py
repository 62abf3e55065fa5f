"""What follows a change to an account: a banned or deleted player is taken out of the card room."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

from threerows_domain.leaving import needs_its_host, way_out
from threerows_domain.messages import SERVER, Actor
from threerows_domain.refusal import Refusal
from threerows_domain.table.commands import Abandon
from threerows_domain.tournament.commands import Disqualify, WithdrawFromTournament
from threerows_services.clock import now
from threerows_services.errors import ArchiveUnavailable, Unavailable
from threerows_services.eventstore.errors import DamagedLog
from threerows_services.eventstore.schedule import claim
from threerows_services.eventstore.streams import attempt
from threerows_services.players.player import Ban, Player
from threerows_services.players.players import CHANGED, Players
from threerows_services.players.withdrawn import GONE, WithdrawnNames
from threerows_services.redis.keys import partition_of
from threerows_services.redis.store import Store
from threerows_services.tables.lobby import open_ids
from threerows_services.tables.tables import Tables
from threerows_services.tournaments.indexes import LISTS
from threerows_services.tournaments.tournaments import Tournaments

FollowUp = Callable[[str], Awaitable[object]]

POLL_SECONDS = 0.5

_LEASE_MS = 5000
_AT_ONCE = 100
_STEPS = 4
"""A table may start as its player leaves, so each step is chosen anew from how it then stands."""


@dataclass
class Accounts:
    """The write that changes an account also schedules this work, so some node finishes what the caller could not."""

    store: Store
    players: Players
    withdrawn: WithdrawnNames
    tables: Tables
    tournaments: Tournaments
    disqualify: FollowUp
    remove_chat: FollowUp
    relist: FollowUp
    recount: Callable[[], Awaitable[object]]
    on_deleted: list[FollowUp] = field(default_factory=list)

    async def ban(self, id: str, ban: Ban | None, *, void: bool = False) -> int:
        """`None` lifts it. Returns how many open tables the player was taken from."""
        await self.players.ban(id, ban, void)
        return await self.finish(id)

    async def delete(self, id: str) -> None:
        await self.players.delete(id)
        with suppress(Unavailable):  # it has happened, and the token with which to ask again is gone
            await self.finish(id)

    async def finish(self, id: str) -> int:
        """Follow a change up at once, as far as SQL lets it. Returns how many open tables the player was taken from."""
        left = await self._remove(player := await self.players.find(id))
        with suppress(ArchiveUnavailable):
            await self._amend_results(player)
        return left

    async def poll(self) -> None:
        for entry in await claim(self.store, CHANGED, now(), _LEASE_MS, _AT_ONCE):
            id = entry.partition(":")[0]
            key = self.store.keys.shared(partition_of(id), CHANGED)
            with suppress(Refusal):  # it stays owed, and holds up no other
                await self._remove(player := await self.players.find(id))
                await self._amend_results(player)
                await self.recount()
                await self.store.call(partition_of(id), "ZREM", key, entry)

    async def _amend_results(self, player: Player) -> None:
        await self.relist(player.id)
        if player.voided:
            await self.disqualify(player.id)

    async def _remove(self, player: Player) -> int:
        if not player.gone:
            return 0
        if player.deleted:
            await self.withdrawn.record(player.id, GONE)
            await self.store.call(partition_of(player.id), "DEL", self.store.keys.of("host", player.id))
            for forget in self.on_deleted:
                await forget(player.id)
        left = await self._leave_tables(player.id)
        await self._leave_tournaments(player.id, player.voided)
        await self.remove_chat(player.id)
        return left

    async def _leave_tables(self, player: str) -> int:
        ids, left = await open_ids(self.store, player), 0
        for start in range(0, len(ids), _AT_ONCE):
            left += sum(await asyncio.gather(*(self._leave(id, player) for id in ids[start : start + _AT_ONCE])))
        return left

    async def _leave(self, id: str, player: str) -> bool:
        left = False
        with suppress(DamagedLog):  # nobody can play there, and the other tables must still be left
            for _ in range(_STEPS):
                live = await self.tables.find(id)
                step = live and way_out(live.state, player)
                if not (live and step):
                    break
                left |= await attempt(live, *step)
        return left

    async def _leave_tournaments(self, player: str, voided: bool) -> None:
        for id in await open_ids(self.store, player, LISTS):
            if live := await self.tournaments.find(id):
                await attempt(live, Actor(player), Disqualify(player=player) if voided else WithdrawFromTournament())
                if live.state.settings.host == player and needs_its_host(live.state):
                    await attempt(live, SERVER, Abandon())
