"""Lists of tables and tournaments: the open ones from Redis's lobbies, and the ended ones from SQL."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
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
from threerows_services.tables import lobby
from threerows_services.tables.indexes import LOBBY, OPEN, PUBLIC, lobbies_of
from threerows_services.tables.lobby import OPEN_STATUSES, lists_of
from threerows_services.tables.tables import Tables
from threerows_services.tournaments.indexes import LISTS
from threerows_services.tournaments.tournaments import Tournaments

_MOST_EXAMINED = 500
"""Open tables are filtered one by one. A page that has looked at this many stops there, short, with a cursor."""

_EXPORT_PAGE = 50


@dataclass
class Finder:
    """Each method gives a page, and the cursor of the next."""

    store: Store
    archive: Archive
    table_streams: Tables
    tournament_streams: Tournaments

    async def tables(
        self, wanted: Filter, cursor: str | None, limit: int, *, keep: bool = True
    ) -> tuple[list[Table], str | None]:
        span = _span(wanted).after_cursor(cursor)
        found: list[Table] = []
        resume: Position | None = None
        examined, size = 0, limit
        while examined < _MOST_EXAMINED:
            positions, ended = await self._positions(wanted, span, size + 1)
            ids = [id for _, id in positions[:size]]
            states = {table.id: table for table in await self.table_streams.states(ids, keep=keep)}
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
        positions, _ = await self._positions(wanted, span, limit + 1)
        ids, cursor = index.cut(positions, limit)
        return [
            each for each in await self.tournament_streams.states(ids) if wanted.status in (None, each.status)
        ], cursor

    async def ended(self, wanted: Filter) -> AsyncIterator[list[Table]]:
        """Every page of ended tables, oldest end first, read outside the cache."""
        wanted, cursor = replace(wanted, order="ended", oldest_first=True), None
        while True:
            tables, cursor = await self.tables(wanted, cursor, _EXPORT_PAGE, keep=False)
            yield tables
            if cursor is None:
                return

    async def _positions(self, wanted: Filter, span: Range, limit: int) -> tuple[list[Position], set[Position]]:
        """The first positions of both kinds, and those that SQL gave."""
        statuses: list[Status] = [status for status in OPEN_STATUSES if wanted.status in (None, status)]
        person = wanted.viewer if wanted.mine else wanted.player
        names = lists_of([person] if person else _lobbies(wanted), wanted.games, statuses)
        key = LISTS if wanted.tournaments else LOBBY
        found = await lobby.positions(self.store, names, span, limit, key) if wanted.order == "created" else []
        ended: list[Position] = []
        if wanted.status in (None, "ended"):
            if span == _span(wanted) and not (self.archive.away or self.archive.incomplete):
                await settle(self.store)
            ended = await self.archive.query(lists.page, wanted, span, limit)
        return span.first(found + ended, limit), set(ended)


def _span(wanted: Filter) -> Range:
    return Range.of(wanted.since, wanted.until, oldest_first=wanted.oldest_first)


def _lobbies(wanted: Filter) -> list[str]:
    return [OPEN] if wanted.everything else [PUBLIC, *filter(None, [wanted.viewer])]


def _may_list(wanted: Filter, table: Table) -> bool:
    """Of a table that a lobby named. It may have ended since."""
    return not lobbies_of(table).isdisjoint(_lobbies(wanted))


def _matches(wanted: Filter, table: Table) -> bool:
    return (
        wanted.status in (None, table.status)
        and wanted.rated in (None, table.rated)
        and wanted.bots in (None, table.has_bots)
        and (not wanted.mine or wanted.viewer in table.members)
        and (wanted.player is None or wanted.player in table.people)
    )
