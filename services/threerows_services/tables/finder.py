"""Finding tables by the filters of `GET /v1/tables`, in Redis and the archive alike."""

from collections.abc import AsyncIterator, Sequence
from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace

from threerows_domain.table.state import Status, Table
from threerows_services.archive.listings import EVERYONE, Listings, Lists
from threerows_services.clock import now
from threerows_services.redis import index
from threerows_services.redis.index import Position, Range
from threerows_services.tables import listings
from threerows_services.tables.indexes import PUBLIC, audiences_of
from threerows_services.tables.listings import Order
from threerows_services.tables.lobby import OPEN_STATUSES, STATUSES, Lobby
from threerows_services.tables.tables import Tables

_MOST_EXAMINED = 500
"""Open tables are filtered one by one. A page that has looked at this many stops there, short, with a cursor."""

_EXPORT_PAGE = 50
_PRIVATE_ROLES = (listings.PLAYED_PRIVATELY, listings.ATTENDED_PRIVATELY)


class TableFilter(Struct, frozen=True, kw_only=True):
    """Which tables `viewer` asks for. `since` and `until` bound the time that they are ordered by."""

    games: Sequence[str]
    viewer: str | None = None
    status: Status | None = None
    mine: bool = False
    player: str | None = None
    rated: bool | None = None
    bots: bool | None = None
    since: int | None = None
    until: int | None = None
    order: Order = "created"
    oldest_first: bool = False

    @property
    def statuses(self) -> list[Status]:
        possible = STATUSES if self.order == "created" else ("ended",)
        return [status for status in possible if self.status in (None, status)]

    @property
    def companies(self) -> list[str]:
        return [
            company
            for company in listings.COMPANIES
            if self.rated in (None, company == listings.RATED) and self.bots in (None, company == listings.WITH_BOTS)
        ]

    def may_list(self, table: Table) -> bool:
        if table.status != "ended":
            return not audiences_of(table).isdisjoint((PUBLIC, self.viewer))
        roles = listings.roles_at(table)
        return EVERYONE in roles or (self.viewer in roles and (self.mine or table.settings.private))

    def matches(self, table: Table) -> bool:
        return (
            table.status in self.statuses
            and listings.company_of(table) in self.companies
            and (not self.mine or self.viewer in table.members)
            and (self.player is None or self.player in table.people)
        )


class Finder:
    """The indexes only propose tables. Each is read and checked, so a stale entry can never show one wrongly."""

    def __init__(self, tables: Tables, lobby: Lobby, ended: Listings) -> None:
        self._tables = tables
        self._lobby = lobby
        self._ended = ended

    async def page(self, wanted: TableFilter, cursor: str | None, limit: int) -> tuple[list[Table], str | None]:
        """The tables, and the cursor of the next page."""
        return await self._page(wanted, cursor, limit, keep=True)

    async def ended(self, wanted: TableFilter) -> AsyncIterator[list[Table]]:
        """Every match that had ended at the call, oldest end first, a page at a time and outside the cache."""
        until = now() + 1 if wanted.until is None else min(wanted.until, now() + 1)
        wanted, cursor = replace(wanted, order="ended", oldest_first=True, until=until), None
        while True:
            tables, cursor = await self._page(wanted, cursor, _EXPORT_PAGE, keep=False)
            yield tables
            if cursor is None:
                return

    async def _page(
        self, wanted: TableFilter, cursor: str | None, limit: int, *, keep: bool
    ) -> tuple[list[Table], str | None]:
        span = Range.of(wanted.since, wanted.until, oldest_first=wanted.oldest_first).after_cursor(cursor)
        found: list[Table] = []
        resume: Position | None = None
        examined, size = 0, limit
        while examined < _MOST_EXAMINED:
            positions = await self._positions(wanted, span, size + 1)
            ids = [id for _, id in positions[:size]]
            states = {table.id: table for table in await self._tables.states(ids, keep=keep)}
            for position, following in zip_longest(positions[:size], positions[1 : size + 1]):
                table = states.get(position[1])
                listable = table is not None and wanted.may_list(table)
                # A cursor holds an id, and another player's list may name a table that is not the viewer's to know.
                if listable or wanted.player is None:
                    resume = position
                elif following and following[0] != position[0]:
                    resume = span.past(position[0])
                if table and listable and wanted.matches(table):
                    found.append(table)
                    if len(found) == limit:
                        return found, index.cursor_at(position) if following else None
            if len(positions) <= size:
                return found, None
            span, examined, size = span.after(positions[size - 1]), examined + size, 100
        return found, index.cursor_at(resume) if resume else None

    async def _positions(self, wanted: TableFilter, span: Range, limit: int) -> list[Position]:
        """The order of reading is the order in which a table passes through the indexes, so none slips between."""
        statuses, lists = wanted.statuses, _ended_lists(wanted)
        narrowed = (
            wanted.mine or wanted.player or wanted.order != "created" or wanted.companies != [*listings.COMPANIES]
        )
        # Nodes of the first release keep only the lobby, so it answers whatever it can.
        in_lobby = [status for status in statuses if status in OPEN_STATUSES or not narrowed]
        person = wanted.viewer if wanted.mine else wanted.player
        audiences = [person] if person else [PUBLIC, *filter(None, [wanted.viewer])]
        found = await self._lobby.positions(audiences, wanted.games, in_lobby, span, limit)
        if "ended" in statuses:
            if narrowed:
                found += await self._ended.in_redis(lists, span, limit)
            found += await self._ended.in_archive(lists, span, limit)
        return span.first(found, limit)


def _ended_lists(wanted: TableFilter) -> Lists:
    roles: dict[str, Sequence[str]] = {}
    if wanted.viewer:
        roles[wanted.viewer] = (*_PRIVATE_ROLES, listings.PLAYED, listings.ATTENDED) if wanted.mine else _PRIVATE_ROLES
    if not wanted.mine and wanted.player:
        roles[wanted.player] = (*roles.get(wanted.player, ()), listings.PLAYED)
    elif not wanted.mine:
        roles[EVERYONE] = (listings.PUBLIC,)
    return {
        audience: listings.list_names(wanted.order, held, wanted.companies, wanted.games)
        for audience, held in roles.items()
    }
