"""Moves tournaments on: pair a round, make its tables, count their results, and again.

    between rounds ──pair_round──> paired ──start_round──> in play ──record_results──> between rounds, or ended

It keeps nothing that matters. The next step follows from the tournament's log, and ends in a command that the
tournament takes only once. So any node may take it, and a second node that does changes nothing. The node that stores
an event takes the next step at once; if it dies, the schedule brings another.
"""

import asyncio
from contextlib import suppress

from threerows_domain.messages import SERVER
from threerows_domain.table.state import Table
from threerows_domain.tournament.commands import Draw, PairRound, ReachDeadline, RecordResults, StartRound
from threerows_domain.tournament.pairing import needs_search, next_draw
from threerows_domain.tournament.state import Tournament
from threerows_services.errors import RateLimited
from threerows_services.eventstore.live import LiveStream
from threerows_services.eventstore.schedule import Schedule
from threerows_services.eventstore.streams import attempt
from threerows_services.limits.quotas import OpenStreams
from threerows_services.process_pool import ProcessPool
from threerows_services.redis.store import Store
from threerows_services.tables.tables import Tables
from threerows_services.tournaments.indexes import CHECK_MS, SCHEDULE, due
from threerows_services.tournaments.rounds import Rounds
from threerows_services.tournaments.tournaments import Tournaments

_POLL_SECONDS = 0.5
_MOST_CLAIMED = 200
_RESULTS_AN_APPEND = 64
_REST_SECONDS_A_TABLE = 0.002
"""Each append sends a view to every follower, so the larger a round, the longer its results gather."""


class Director:
    """This node's share of running tournaments. It works on each in one task at most."""

    def __init__(
        self, store: Store, tournaments: Tournaments, tables: Tables, open_tables: OpenStreams, pool: ProcessPool
    ) -> None:
        self._schedule = Schedule(SCHEDULE, CHECK_MS, store, tournaments)
        self._rounds = Rounds(tables)
        self._open_tables = open_tables
        self._pool = pool
        self._background = store.background
        self._wanted: dict[str, set[str] | None] = {}
        """The tournaments to look at, each with the tables that have ended here, or `None` to look at them all."""
        self._working: set[str] = set()
        store.background.every(_POLL_SECONDS, self._poll)
        tables.after_append.append(self._on_table_append)
        tournaments.after_append.append(self._on_tournament_append)

    async def _poll(self) -> None:
        for id in await self._schedule.claim(max(0, _MOST_CLAIMED - len(self._working))):
            self._want(id, None)

    def _on_tournament_append(self, tournament: Tournament) -> None:
        if tournament.between_rounds or (tournament.status == "ended" and due(tournament)):
            self._want(tournament.id, None)

    def _on_table_append(self, table: Table) -> None:
        if table.status == "ended" and table.settings.tournament:
            self._want(table.settings.tournament, {table.id})

    def _want(self, id: str, tables: set[str] | None) -> None:
        earlier = self._wanted.get(id, set())
        self._wanted[id] = None if tables is None or earlier is None else earlier | tables
        if id not in self._working:
            self._working.add(id)
            self._background.spawn(self._work(id))

    async def _work(self, id: str) -> None:
        try:
            while id in self._wanted:
                tables = self._wanted.pop(id)
                if live := await self._schedule.open(id):
                    await self._step(live, tables)
        finally:
            self._working.discard(id)
            self._wanted.pop(id, None)

    async def _step(self, live: LiveStream[Tournament], tables: set[str] | None) -> None:
        tournament = live.state
        if tournament.status == "ended":
            if tables is None:
                await self._rounds.close_unneeded(tournament)
                await self._schedule.strike_off(tournament.id)
        elif tournament.status == "waiting" or tournament.on_break:
            if not await attempt(live, SERVER, ReachDeadline()):
                await self._schedule.put_off(live, due(live.state))
        elif tournament.between_rounds:
            draw = await self._draw(tournament)
            await attempt(live, SERVER, PairRound(round=tournament.round + 1, as_of=tournament.seq, draw=draw))
        elif paired := tournament.paired:
            host = await self._open_tables.hosts.of(tournament)
            with suppress(RateLimited):  # the round waits until its host has room
                async with self._open_tables.making(host, *(meeting.table for meeting in paired.tables)):
                    await self._rounds.make_tables(tournament, paired)
                await attempt(live, SERVER, StartRound(round=paired.round))
            if live.state.status == "ended":  # perhaps closed before these were made
                await self._rounds.close_unneeded(tournament)
        else:
            await self._count(live, tables)
            return
        if live.state.seq > tournament.seq:
            self._want(tournament.id, None)

    async def _draw(self, tournament: Tournament) -> Draw:
        return await self._pool.run(next_draw, tournament) if needs_search(tournament) else next_draw(tournament)

    async def _count(self, live: LiveStream[Tournament], tables: set[str] | None) -> None:
        pairings = [pairing for pairing in live.state.unfinished if tables is None or pairing.table in tables]
        results = await self._rounds.results(live.state, pairings)
        for start in range(0, len(results), _RESULTS_AN_APPEND):
            await attempt(live, SERVER, RecordResults(results=tuple(results[start : start + _RESULTS_AN_APPEND])))
        if results and live.state.unfinished:
            await asyncio.sleep(_REST_SECONDS_A_TABLE * len(live.state.pairings))
