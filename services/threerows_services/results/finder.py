"""Lists of tables and tournaments: the open ones from Redis's lobbies, and the ended ones from SQL."""

from collections.abc import AsyncIterator
from itertools import zip_longest

from msgspec.structs import replace

from threerows_domain.table.state import Status, Table
from threerows_domain.tournament.state import Tournament
from threerows_services.archive.archive import Archive
from threerows_services.journal.queues import settle
from threerows_services.redis import index
from threerows_services.redis.index import Position, Range
from threerows_services.redis.store import Store
from threerows_services.results import lists
from threerows_services.results.lists import Filter
from threerows_services.tables.indexes import OPEN, PUBLIC, audiences_of
from threerows_services.tables.lobby import OPEN_STATUSES, Lobby
from threerows_services.tables.tables import Tables
from threerows_services.tournaments.tournaments import TournamentLobby, Tournaments

_MOST_EXAMINED = 500
"""Open tables are filtered one by one. A page that has looked at this many stops there, short, with a cursor."""

_EXPORT_PAGE = 50


class Finder:
    """Each method gives a page, and the cursor of the next."""

    def __init__(
        self,
        store: Store,
        archive: Archive,
        tables: Tables,
        lobby: Lobby,
        tournaments: Tournaments,
    ) -> None:
        self._store = store
        self._archive = archive
        self._tables = tables
        self._lobby = lobby
        self._tournaments = tournaments
        self._tournament_lobby = TournamentLobby(store)

    async def tables(
        self, wanted: Filter, cursor: str | None, limit: int, *, keep: bool = True
    ) -> tuple[list[Table], str | None]:
        span = _span(wanted).after_cursor(cursor)
        found: list[Table] = []
        resume: Position | None = None
        examined, size = 0, limit
        while examined < _MOST_EXAMINED:
            positions, ended = await self._positions(self._lobby, wanted, span, size + 1)
            ids = [id for _, id in positions[:size]]
            states = {table.id: table for table in await self._tables.states(ids, keep=keep)}
            for position, following in zip_longest(positions[:size], positions[1 : size + 1]):
                table = states.get(position[1])
                listable = position in ended or (table is not None and _may_list(wanted, table))
                # A cursor holds an id, and another player's list may name a table that is not the viewer's to know.
                if listable or wanted.player is None:
                    resume = position
                elif following and following[0] != position[0]:
                    resume = span.past(position[0])
                if table and listable and _matches(wanted, table):
                    found.append(table)
                    if len(found) == limit:
                        return found, index.cursor_at(position) if following else None
            if len(positions) <= size:
                return found, None
            span, examined, size = span.after(positions[size - 1]), examined + size, 100
        return found, index.cursor_at(resume) if resume else None

    async def tournaments(self, wanted: Filter, cursor: str | None, limit: int) -> tuple[list[Tournament], str | None]:
        wanted, span = replace(wanted, tournaments=True), _span(wanted).after_cursor(cursor)
        positions, _ = await self._positions(self._tournament_lobby, wanted, span, limit + 1)
        ids, cursor = index.cut(positions, limit)
        return [each for each in await self._tournaments.states(ids) if wanted.status in (None, each.status)], cursor

    async def ended(self, wanted: Filter) -> AsyncIterator[list[Table]]:
        """Every page of ended tables, oldest end first, read outside the cache."""
        wanted, cursor = replace(wanted, order="ended", oldest_first=True), None
        while True:
            tables, cursor = await self.tables(wanted, cursor, _EXPORT_PAGE, keep=False)
            yield tables
            if cursor is None:
                return

    async def _positions(
        self, lobby: Lobby | TournamentLobby, wanted: Filter, span: Range, limit: int
    ) -> tuple[list[Position], set[Position]]:
        """The first positions of both kinds, and those that SQL gave."""
        statuses: list[Status] = [status for status in OPEN_STATUSES if wanted.status in (None, status)]
        person = wanted.viewer if wanted.mine else wanted.player
        audiences = [person] if person else _audiences(wanted)
        found = await lobby.positions(
            audiences, wanted.games, statuses if wanted.order == "created" else (), span, limit
        )
        ended: list[Position] = []
        if wanted.status in (None, "ended"):
            if span == _span(wanted) and not (self._archive.away or self._archive.incomplete):
                await settle(self._store)
            ended = await self._archive.query(lists.page, wanted, span, limit)
        return span.first(found + ended, limit), set(ended)


def _span(wanted: Filter) -> Range:
    return Range.of(wanted.since, wanted.until, oldest_first=wanted.oldest_first)


def _audiences(wanted: Filter) -> list[str]:
    return [OPEN] if wanted.everything else [PUBLIC, *filter(None, [wanted.viewer])]


def _may_list(wanted: Filter, table: Table) -> bool:
    """Of a table that a lobby named. It may have ended since."""
    return not audiences_of(replace(table, status="playing")).isdisjoint(_audiences(wanted))


def _matches(wanted: Filter, table: Table) -> bool:
    return (
        wanted.status in (None, table.status)
        and wanted.rated in (None, table.rated)
        and wanted.bots in (None, table.has_bots)
        and (not wanted.mine or wanted.viewer in table.members)
        and (wanted.player is None or wanted.player in table.people)
    )
