"""Watching and replaying: a table's view at any moment, its events, its log and its analysis."""

from collections.abc import AsyncIterator

from litestar import get
from litestar.params import FromPath
from litestar.response import Stream
from msgspec import Raw
from msgspec.json import Encoder

from threerows_api.routes.queries import AnalysisQuery, EventsQuery, ViewQuery
from threerows_api.routes.visit import AnyRequest, Json, answer, visit
from threerows_domain.messages import Event
from threerows_domain.refusal import Refusal
from threerows_domain.table.view import view
from threerows_protocol.bodies import EventPage, State

_encoder = Encoder()
_CHUNK_EVENTS = 200


@get("/v1/tables/{id:str}")
async def show_table(request: AnyRequest, id: FromPath[str]) -> Json:
    asking = await visit(request, "reads")
    query, live = asking.query(ViewQuery), await asking.node.tables.open(id)
    head = table = live.table
    if query.at is not None and query.at > head.seq:
        raise Refusal("bad_request", f"`at` is past the end of the log, which has {head.seq} events.")
    if query.at is not None and query.at < head.seq:
        table = await asking.node.reader.at(live.place, head.settings.game, query.at)
    reveal = query.reveal and (table.hand < head.hand or head.hand_over)
    return answer(view(table, asking.seat_at(table), past=table is not head, reveal=reveal))


@get("/v1/tables/{id:str}/events")
async def list_events(request: AnyRequest, id: FromPath[str]) -> Json:
    asking = await visit(request, "reads")
    query, live, reader = asking.query(EventsQuery), await asking.node.tables.open(id), asking.node.reader
    table, seat = live.table, asking.seat_at(live.table)
    after, mark, resync = await reader.resume(live.place, live.head, query.after, query.mark)
    shown: list[Event] = []
    until = min(table.seq, after + query.limit)
    async for events, reached in reader.events(live.place, table.settings.game, after, mark, until):
        shown += (table.game.redact(event, seat) for event in events)
        mark = reached
    return answer(EventPage(tuple(shown), table.seq, mark or "", resync))


@get("/v1/tables/{id:str}/log")
async def download_log(request: AnyRequest, id: FromPath[str]) -> Stream:
    asking = await visit(request, "logs")
    live = await asking.node.tables.open(id)
    table = live.table

    async def lines() -> AsyncIterator[bytes]:
        shown: list[Event] = []
        async for events, _ in asking.node.reader.events(live.place, table.settings.game, 0, None, table.seq):
            shown += (table.game.redact(event, None) for event in events)
            if len(shown) >= _CHUNK_EVENTS:
                yield _encoder.encode_lines(shown)
                shown.clear()
        yield _encoder.encode_lines(shown)

    headers = {"content-disposition": f'inline; filename="{table.id}.jsonl"', "cache-control": "no-store"}
    return Stream(lines(), media_type="application/x-ndjson", headers=headers)


@get("/v1/tables/{id:str}/analysis")
async def analyse_hand(request: AnyRequest, id: FromPath[str]) -> Json:
    asking = await visit(request, "reads")
    query, live = asking.query(AnalysisQuery), await asking.node.tables.open(id)
    moves = await asking.node.analyses.of(live, query.hand, asking.caller)
    return answer(State("working"), 202, retry_after="1") if moves is None else answer({"moves": Raw(moves)})


routes = [show_table, list_events, download_log, analyse_hand]
