"""Making, finding and playing at tables."""

from typing import Any

from litestar import get, post
from litestar.params import FromPath
from msgspec.structs import replace

from threerows_api.problems import outcome_of
from threerows_api.routes.queries import LobbyQuery
from threerows_api.routes.visit import AnyRequest, Json, answer, visit
from threerows_domain.games import game_named, read_options
from threerows_domain.messages import Command
from threerows_domain.refusal import Refusal
from threerows_domain.table.codec import union
from threerows_domain.table.commands import Actor
from threerows_domain.table.decide import require_seats
from threerows_domain.table.events import TableCreated
from threerows_domain.table.view import summary, view
from threerows_protocol.bodies import Accepted, Hint, NewTable, QuickMatch, TableList
from threerows_protocol.commands import COMMANDS, require_id
from threerows_services.eventstore.entry import settings_fingerprint
from threerows_services.ids import new_id
from threerows_services.tables.indexes import PUBLIC
from threerows_services.tables.lobby import STATUSES
from threerows_services.tables.tables import perform
from threerows_services.workers.bots import hint

_ANY_COMMAND: Any = union(COMMANDS)
_MAX_KEY_LENGTH = 255


@post("/v1/tables")
async def create_table(request: AnyRequest) -> Json:
    asking = await visit(request, "tables")
    player, node, wanted = asking.player, asking.node, await asking.body(NewTable)
    game = game_named(wanted.game)
    key = request.headers.get("idempotency-key")
    if key is not None and not 1 <= len(key) <= _MAX_KEY_LENGTH:
        raise Refusal("bad_request", f"An Idempotency-Key has 1 to {_MAX_KEY_LENGTH} characters.")
    settings = TableCreated(
        table="",
        game=game.id,
        seats=require_seats(game, wanted.seats),
        hands=wanted.hands,
        options=read_options(game, wanted.options),
        host=player.id,
        commitment="",
        turn_seconds=wanted.turn_seconds,
        private=wanted.private,
        bot_pace=wanted.bot_pace,
    )
    id = player.table_id(key) if key else new_id(20)
    if not key or await node.tables.find(id) is None:
        await node.open_tables.require_room(asking.caller)
    live = await node.tables.create(replace(settings, table=id), settings_fingerprint(settings))
    await node.open_tables.remember(asking.caller, id)
    return answer(view(live.table, asking.seat_at(live.table)), 201, location=f"/v1/tables/{id}")


@get("/v1/tables")
async def list_tables(request: AnyRequest) -> Json:
    asking = await visit(request, "lists")
    query = asking.query(LobbyQuery)
    audiences = [PUBLIC, asking.viewer] if asking.viewer else [PUBLIC]
    statuses = [query.status] if query.status else STATUSES
    tables, cursor = await asking.node.lobby.page(audiences, query.games, statuses, query.cursor, query.limit)
    return answer(TableList(tuple(summary(table, asking.seat_at(table)) for table in tables), cursor))


@post("/v1/tables/{id:str}/commands")
async def send_command(request: AnyRequest, id: FromPath[str]) -> Json:
    node, outcome = request.app.state.node, None
    try:
        asking = await visit(request, "commands")
        actor = Actor(asking.player.id, asking.player.name)
        command: Command = await asking.body(_ANY_COMMAND)
        require_id(command)
        live = await node.tables.open(id, fresh=False)
        seq = await perform(live, await node.hosting.prepare(live, actor, command, asking.caller), command)
    except Exception as error:
        outcome = error
        raise
    finally:
        if node.metrics:
            node.metrics.commands.labels(outcome_of(outcome)).inc()
    return answer(Accepted(seq, view(live.table, asking.seat_at(live.table))))


@post("/v1/quick-match")
async def quick_match(request: AnyRequest) -> Json:
    asking = await visit(request, "tables")
    actor, wanted = Actor(asking.player.id, asking.player.name), await asking.body(QuickMatch)
    game = game_named(wanted.game)
    seats = require_seats(game, wanted.seats)
    table = await asking.node.quick_match.seat(actor, asking.caller, game, seats, wanted.entropy)
    return answer(view(table, asking.seat_at(table)))


@get("/v1/tables/{id:str}/hint")
async def give_hint(request: AnyRequest, id: FromPath[str]) -> Json:
    asking = await visit(request, "bots")
    player = asking.player
    table = (await asking.node.tables.open(id)).table
    return answer(Hint(await hint(asking.node.bot_pool, table, table.seat_of(player.id))))


routes = [create_table, list_tables, send_command, quick_match, give_hint]
