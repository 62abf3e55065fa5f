"""What follows a change to an account: a banned or deleted player is taken out of the card room."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from threerows_domain.games import GAMES
from threerows_domain.messages import Command
from threerows_domain.refusal import Refusal
from threerows_domain.table.commands import SERVER, Abandon, Actor, Cancel, Decline, Leave, Resign
from threerows_domain.table.state import Table
from threerows_domain.tournament.commands import WithdrawFromTournament
from threerows_domain.tournament.state import Tournament
from threerows_services.clock import now
from threerows_services.errors import ArchiveUnavailable, Unavailable
from threerows_services.eventstore.errors import DamagedLog
from threerows_services.eventstore.schedule import claim
from threerows_services.eventstore.streams import attempt
from threerows_services.players.players import CHANGED, Player, Players
from threerows_services.players.withdrawn import GONE, WithdrawnNames
from threerows_services.redis.index import Range
from threerows_services.redis.keys import partition_of
from threerows_services.redis.store import Store
from threerows_services.tables.indexes import people_in_play
from threerows_services.tables.lobby import OPEN_STATUSES, Lobby
from threerows_services.tables.tables import Tables
from threerows_services.tournaments.tournaments import TournamentLobby, Tournaments

FollowUp = Callable[[str], Awaitable[object]]

POLL_SECONDS = 0.5

_LEASE_MS = 5000
_AT_ONCE = 100
_STEPS = 4
"""A table may start as its player leaves, so each step is chosen anew from how it then stands."""


class Accounts:
    """The write that changes an account also schedules this work, so some node finishes what the caller could not."""

    def __init__(
        self,
        store: Store,
        players: Players,
        withdrawn: WithdrawnNames,
        tables: Tables,
        lobby: Lobby,
        tournaments: Tournaments,
        remove_chat: FollowUp,
        relist: FollowUp,
    ) -> None:
        self._store = store
        self._players = players
        self._withdrawn = withdrawn
        self._tables = tables
        self._lobby = lobby
        self._tournaments = tournaments
        self._remove_chat = remove_chat
        self._relist = relist

    async def ban(self, id: str, *, void: bool = False) -> tuple[Player, int]:
        """Returns the player as they were, and how many open tables they were taken from."""
        player = await self._players.ban(id, True, void)
        return player, await self.finish(id)

    async def delete(self, id: str) -> None:
        await self._players.delete(id)
        with suppress(Unavailable):  # it has happened, and the token with which to ask again is gone
            await self.finish(id)

    async def finish(self, id: str) -> int:
        """Follow a change up at once, as far as SQL lets it. Returns how many open tables the player was taken from."""
        left = await self._remove(await self._players.find(id))
        with suppress(ArchiveUnavailable):
            await self._relist(id)
        return left

    async def poll(self) -> None:
        for entry in await claim(self._store, CHANGED, now(), _LEASE_MS, _AT_ONCE):
            id = entry.partition(":")[0]
            key = self._store.keys.shared(partition_of(id), CHANGED)
            with suppress(Refusal):  # it stays owed, and holds up no other
                await self._remove(await self._players.find(id))
                await self._relist(id)
                await self._store.call(partition_of(id), "ZREM", key, entry)

    async def _remove(self, player: Player) -> int:
        if not (player.banned or player.deleted):
            return 0
        if player.deleted:
            await self._withdrawn.record(player.id, GONE)
        left = await self._leave_tables(player.id)
        await self._leave_tournaments(player.id)
        await self._remove_chat(player.id)
        return left

    async def _leave_tables(self, player: str) -> int:
        ids, left = await self._lobby.open_ids(player), 0
        for start in range(0, len(ids), _AT_ONCE):
            left += sum(await asyncio.gather(*(self._leave(id, player) for id in ids[start : start + _AT_ONCE])))
        return left

    async def _leave(self, id: str, player: str) -> bool:
        left = False
        with suppress(DamagedLog):  # nobody can play there, and the other tables must still be left
            for _ in range(_STEPS):
                live = await self._tables.find(id)
                step = live and way_out(live.state, player)
                if not (live and step):
                    break
                left |= await attempt(live, *step)
        return left

    async def _leave_tournaments(self, player: str) -> None:
        lobby, span = TournamentLobby(self._store), Range.of()
        while found := await lobby.positions([player], list(GAMES), OPEN_STATUSES, span, _AT_ONCE):
            span = span.after(found[-1])
            for _, id in found:
                if live := await self._tournaments.find(id):
                    await attempt(live, Actor(player), WithdrawFromTournament())
                    if live.state.settings.host == player and _needs_its_host(live.state):
                        await attempt(live, SERVER, Abandon())


def _needs_its_host(tournament: Tournament) -> bool:
    """One that has started goes on without its host, if other people play in it."""
    return tournament.status == "waiting" or all(entrant.bot for entrant in tournament.active)


def way_out(table: Table, player: str) -> tuple[Actor, Command] | None:
    """The next command that takes a player from a table. A match that they host goes on if other people play it."""
    seat, actor = table.seat_of(player), Actor(player)
    if table.status == "waiting":
        if table.owner == player:
            return actor, Cancel()
        if seat is not None:
            return actor, Leave()
        return (actor, Decline()) if player in table.members and player in (table.settings.invited or ()) else None
    if table.status == "playing":
        if seat is not None and not table.occupant(seat).resigned:
            return actor, Resign()
        if (table.owner == player or seat is not None) and not (people_in_play(table) or table.settings.tournament):
            return SERVER, Abandon()
    return None
