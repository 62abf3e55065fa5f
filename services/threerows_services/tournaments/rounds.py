"""Between a tournament and its tables: making a round's, and reading how they ended."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from threerows_domain.messages import SERVER, Actor
from threerows_domain.table.commands import Abandon, Decline, Level
from threerows_domain.tournament.commands import TableResult
from threerows_domain.tournament.events import Meeting, RoundPaired
from threerows_domain.tournament.results import result_of, void_result
from threerows_domain.tournament.state import RoundTable, Tournament
from threerows_domain.tournament.tables import table_settings
from threerows_services.errors import Unavailable
from threerows_services.eventstore.errors import DamagedLog, NoSuchStream
from threerows_services.eventstore.streams import attempt
from threerows_services.tables.tables import Tables

T = TypeVar("T")
R = TypeVar("R")

_AT_ONCE = 16
"""Few enough tables that a round of hundreds never holds up other tables' moves."""


class Rounds:
    """Every step is safe to repeat, on any node: a table's id follows from its pairing, and a stream begins once."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    async def make_tables(self, tournament: Tournament, paired: RoundPaired) -> None:
        levels = {entrant.player: entrant.bot for entrant in tournament.entrants if entrant.bot}

        async def make(meeting: Meeting) -> None:
            bots: dict[int, Level] = {
                seat: levels[player] for seat, player in enumerate(meeting.players) if player in levels
            }
            settings = table_settings(tournament, paired.round, meeting, len(bots) == len(meeting.players))
            with suppress(DamagedLog):  # it exists, and will be counted as void
                await self._tables.create(settings, bots=bots)

        for meeting in paired.tables:  # one at a time, since the seeds of a long match take milliseconds to make
            await make(meeting)

    async def results(self, tournament: Tournament, pairings: Sequence[RoundTable]) -> list[TableResult]:
        """Of those of these tables that have ended, or that never can. Nobody waits for a player who has withdrawn."""
        withdrawn = {entrant.player for entrant in tournament.entrants if entrant.withdrawn}

        async def result(pairing: RoundTable) -> TableResult | None:
            try:
                live = await self._tables.open(pairing.table)
                for player in withdrawn.intersection(pairing.players):
                    if live.state.status == "waiting":
                        await attempt(live, Actor(player), Decline())
            except (NoSuchStream, DamagedLog):
                return void_result(pairing)
            except Unavailable:  # the next check finds it, and the other tables need not wait
                return None
            table = live.state
            return result_of(pairing, table, tournament.settings.show_seconds) if table.status == "ended" else None

        return [found for found in await _in_batches(result, pairings) if found]

    async def close_unneeded(self, tournament: Tournament) -> None:
        """Give up the tables that no person is playing at. The others play out, so no host can void a lost game."""

        async def close(id: str) -> None:
            with suppress(NoSuchStream, DamagedLog):
                live = await self._tables.open(id)
                if live.state.status == "waiting":
                    await attempt(live, SERVER, Abandon(), expected_seq=live.state.seq)
                elif live.state.status == "playing" and not live.state.people_in_play:
                    await attempt(live, SERVER, Abandon())

        paired = tournament.paired.tables if tournament.paired else ()
        await _in_batches(close, [*(each.table for each in tournament.unfinished), *(each.table for each in paired)])


async def _in_batches(work: Callable[[T], Awaitable[R]], items: Sequence[T]) -> list[R]:
    done: list[R] = []
    for start in range(0, len(items), _AT_ONCE):
        done += await asyncio.gather(*map(work, items[start : start + _AT_ONCE]))
    return done
