"""Taking a player out of the card room: a ban, or their own deletion."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from threerows_domain.games import GAMES
from threerows_domain.messages import Command
from threerows_domain.table.commands import SERVER, Abandon, Actor, Cancel, Decline, Leave, Resign
from threerows_domain.table.state import Table
from threerows_domain.tournament.commands import WithdrawFromTournament
from threerows_domain.tournament.state import Tournament
from threerows_services.eventstore.errors import DamagedLog
from threerows_services.eventstore.streams import attempt
from threerows_services.players.players import Player, Players
from threerows_services.tables.indexes import people_in_play
from threerows_services.tables.lobby import OPEN_STATUSES, Lobby
from threerows_services.tables.tables import Tables
from threerows_services.tournaments.tournaments import TournamentLists, Tournaments

Removal = Callable[[str], Awaitable[object]]
"""Takes a player out of something other than tables and tournaments."""

_AT_ONCE = 100
_STEPS = 4
"""A table may start as its player leaves, so each step is chosen anew from how it then stands."""


class Accounts:
    """Each step can be repeated, so one that broke off is finished by asking again."""

    def __init__(
        self,
        players: Players,
        tables: Tables,
        lobby: Lobby,
        tournaments: Tournaments,
        tournament_lists: TournamentLists,
        removals: Sequence[Removal],
    ) -> None:
        self._tournaments = tournaments
        self._tournament_lists = tournament_lists
        self._removals = removals
        self._players = players
        self._tables = tables
        self._lobby = lobby

    async def ban(self, id: str, *, void: bool = False) -> tuple[Player, int]:
        """Returns the player as they were, and how many open tables they were taken from."""
        player = await self._players.ban(id, True, void)
        return player, await self._remove(id)

    async def delete(self, id: str) -> None:
        """They leave before their token ends, so that they can try again; and after, from where they sat meanwhile."""
        await self._leave_tables(id)
        await self._players.delete(id)
        await self._remove(id)

    async def _remove(self, id: str) -> int:
        left = await self._leave_tables(id)
        await self._leave_tournaments(id)
        for remove in self._removals:
            await remove(id)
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
        cursor = None
        while True:
            found, cursor = await self._tournament_lists.page([player], list(GAMES), OPEN_STATUSES, cursor, _AT_ONCE)
            for tournament in found:
                live = await self._tournaments.open(tournament.id)
                await attempt(live, Actor(player), WithdrawFromTournament())
                if tournament.settings.host == player and _needs_its_host(live.state):
                    await attempt(live, SERVER, Abandon())
                    for pairing in live.state.unfinished:
                        await self._end_if_only_bots(pairing.table)
            if cursor is None:
                return

    async def _end_if_only_bots(self, id: str) -> None:
        live = await self._tables.find(id)
        if live and live.state.status == "playing" and not people_in_play(live.state):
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
