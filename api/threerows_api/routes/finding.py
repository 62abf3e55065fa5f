"""Finding tables, and exporting their logs."""

from collections.abc import AsyncIterator
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from threerows_api.routes.context import AnyRequest, RequestContext
from threerows_api.routes.paging import Cursor, Everything, GameId, Limit, Time, games_for
from threerows_api.routes.routing import Context, JsonLines, Query, RouteGroup
from threerows_domain.messages import Event
from threerows_domain.refusal import Refusal
from threerows_domain.table.state import Status, Table
from threerows_domain.table.view import summary
from threerows_protocol.bodies import TableList
from threerows_services.clock import now
from threerows_services.results.lists import Filter, Order

route = RouteGroup("Tables")


PlayerId = Annotated[str, Meta(pattern="^[A-Za-z0-9_-]{1,40}$")]


class Filters(Struct, frozen=True, kw_only=True):
    """Which games are wanted."""

    game: Annotated[GameId, Meta(description="Only this game.")] | None = None
    player: Annotated[PlayerId, Meta(description="Only where this player sits.")] | None = None
    mine: Annotated[bool, Meta(description="Only those that you host, sit at or are invited to. Needs a token.")] = (
        False
    )
    rated: Annotated[bool, Meta(description="Only rated tables, or only the others.")] | None = None
    bots: Annotated[bool, Meta(description="Only tables with built-in bots, or only the others.")] | None = None
    all: Everything = False

    def for_viewer(self, context: RequestContext) -> Filter:
        if self.all:
            context.require_moderator()
        given = {name: value for name, value in asdict(self).items() if name in Filter.__struct_fields__}
        given["everything"] = self.all and not self.mine
        return Filter(games=games_for(self.game), viewer=context.player.id if self.mine else context.viewer, **given)


class TableFilters(Filters, frozen=True, kw_only=True):
    """Which tables are wanted."""

    status: Annotated[Status, Meta(description="Only tables in this state.")] | None = None
    since: Annotated[Time, Meta(description="From this time, of the kind that orders them.")] | None = None
    until: Annotated[Time, Meta(description="Before this time.")] | None = None


class LobbyQuery(TableFilters, frozen=True, kw_only=True):
    """A page of the tables that pass the filters."""

    order: Annotated[Order, Meta(description="By `ended`, only ended tables are listed.")] = "created"
    limit: Limit = 20
    cursor: Cursor | None = None


@route("GET", "/v1/tables", "listTables", limit="lists")
async def list_tables(context: Context, params: Query[LobbyQuery]) -> TableList:
    """List tables, newest first.

    A private table is listed only to its own players. The list goes on for as long as there is a `cursor`.
    """
    tables, cursor = await context.node.finder.tables(params.for_viewer(context), params.cursor, params.limit)
    return TableList(tuple(summary(table, context.seat_at(table)) for table in tables), cursor)


@route("GET", "/v1/export", "exportLogs", limit="exports")
async def export_logs(request: AnyRequest, context: Context, params: Query[TableFilters]) -> JsonLines[Event]:
    """Download the logs of the ended tables that you may list, oldest end first.

    Each log starts with its `table_created`. `since` and `until` bound the end. If the server cannot finish, the
    connection is cut before the body's end.
    """
    if params.status not in (None, "ended"):
        raise Refusal("bad_request", "Only ended tables are exported: leave `status` out.")
    node = context.node
    until = now() + 1 if params.until is None else min(params.until, now() + 1)
    pages = node.finder.ended(replace(params.for_viewer(context), until=until))
    first = await anext(pages)  # before the status is sent, so that an archive that is away gives a 503

    async def logs() -> AsyncIterator[bytes]:
        page: list[Table] | None = first
        while page is not None:
            async for log in node.tables.public_logs(page):
                yield log
            page = await anext(pages, None)

    return JsonLines(request, logs(), "threerows.jsonl")
