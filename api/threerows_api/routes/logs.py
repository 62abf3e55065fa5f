"""Watching and replaying: a table's view at any moment, its events and its log."""

from typing import Annotated, Any

from litestar.params import FromPath
from msgspec import Meta, Struct

from threerows_api.routes.context import AnyRequest
from threerows_api.routes.routing import Context, JsonLines, Query, RouteGroup
from threerows_domain.messages import Event
from threerows_domain.refusal import Refusal
from threerows_domain.table.view import View, view
from threerows_protocol.bodies import EventPage
from threerows_protocol.frames import MAX_SEQ
from threerows_services.eventstore.live import LiveStream
from threerows_services.eventstore.streams import Streams

route = RouteGroup("Tables")


class ViewQuery(Struct, frozen=True):
    """Which moment of a table to show."""

    at: Annotated[int, Meta(ge=1, le=MAX_SEQ, description="The `seq` to look at.")] | None = None
    reveal: Annotated[bool, Meta(description="Show everyone's cards, if that hand has since ended.")] = False


@route("GET", "/v1/tables/{id:str}", "getView", limit="reads")
async def get_view(context: Context, id: FromPath[str], params: Query[ViewQuery]) -> View:
    """See a table, now or as it was."""
    live = await context.node.tables.open(id)
    head = table = live.state
    if params.at is not None and params.at > head.seq:
        raise Refusal("bad_request", f"`at` is past the end of the log, which has {head.seq} events.")
    if params.at is not None and params.at < head.seq:
        table = await context.node.tables.reader.at(live.head, params.at)
    reveal = params.reveal and (table.hand < head.hand or head.hand_over)
    return view(table, context.seat_at(table), past=table is not head, reveal=reveal)


class EventsQuery(Struct, frozen=True):
    """Where a page of events starts, and how long it is."""

    after: Annotated[int, Meta(ge=0, le=MAX_SEQ, description="The last `seq` that you have.")] = 0
    mark: Annotated[str, Meta(description="The `mark` that came with it, so that a rewound log is noticed.")] | None = (
        None
    )
    limit: Annotated[int, Meta(ge=1, le=1000, description="The most to return.")] = 500


@route("GET", "/v1/tables/{id:str}/events", "getEvents", limit="reads")
async def get_events(context: Context, id: FromPath[str], params: Query[EventsQuery]) -> EventPage:
    """Read a page of events.

    With `resync`, forget what you had: `events` start from 1.
    """
    live = await context.node.tables.open(id)
    game, seat = live.state.game, context.seat_at(live.state)
    events, head, mark, resync = await read_events(context.node.tables, live, params)
    return EventPage(tuple(game.redact(event, seat) for event in events), head, mark, resync)


async def read_events(
    streams: Streams[Any], live: LiveStream[Any], params: EventsQuery
) -> tuple[tuple[Any, ...], int, str, bool]:
    """A page of any stream, with nothing hidden: the events, the log's head, the mark reached, and `resync`."""
    head = live.state.seq
    after, mark, resync = await streams.reader.resume(live.head, params.after, params.mark)
    found: list[Event] = []
    async for events, reached in streams.reader.events(live.head, after, mark, min(head, after + params.limit)):
        found += events
        mark = reached
    return tuple(found), head, mark or "", resync


@route("GET", "/v1/tables/{id:str}/log", "getLog", limit="logs")
async def get_log(request: AnyRequest, context: Context, id: FromPath[str]) -> JsonLines[Event]:
    """Download the log, as a spectator sees it."""
    live = await context.node.tables.open(id)
    return JsonLines(request, context.node.tables.public_log(live.head, live.state.seq), f"{live.state.id}.jsonl")
