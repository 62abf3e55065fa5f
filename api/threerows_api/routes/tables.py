"""Making, finding and playing at tables."""

from typing import Annotated

from litestar import Response
from litestar.params import FromPath, HeaderParameter
from msgspec.structs import replace

from threerows_api import problems
from threerows_api.routes.context import AnyRequest
from threerows_api.routes.routing import Body, RouteGroup, SignedIn
from threerows_domain.games import game_named, read_options
from threerows_domain.messages import Command
from threerows_domain.names import require_visible
from threerows_domain.refusal import Refusal
from threerows_domain.table.decide import require_seats
from threerows_domain.table.events import TableCreated
from threerows_domain.table.view import View, view
from threerows_protocol import codes
from threerows_protocol.bodies import Accepted, Hint, NewTable
from threerows_protocol.commands import require_id
from threerows_services.bots.turns import hint
from threerows_services.ids import new_id
from threerows_services.node import Node
from threerows_services.players.player import Player
from threerows_services.tables.tables import settings_fingerprint

route = RouteGroup("Tables")

_MAX_KEY_LENGTH = 255
IdempotencyKey = Annotated[
    str | None,
    HeaderParameter(
        name="Idempotency-Key",
        description="The same key from the same player gives the same table or tournament.",
        schema_extra={"minLength": 1, "maxLength": _MAX_KEY_LENGTH},
    ),
]


def id_for(player: Player, key: str | None, scope: str = "") -> str:
    """The id of what a request creates. `scope` keeps a tournament's id apart from a table's with the same key."""
    if key is not None and not 1 <= len(key) <= _MAX_KEY_LENGTH:
        raise Refusal("bad_request", f"An Idempotency-Key has 1 to {_MAX_KEY_LENGTH} characters.")
    return player.table_id(scope + key) if key else new_id(20)


@route(
    "POST",
    "/v1/tables",
    "createTable",
    limit="tables",
    status=201,
    refusals=["id_reused", "not_found", "not_offered"],
    example={"game": "east-west", "hands": 3},
)
async def create_table(context: SignedIn, payload: Body[NewTable], key: IdempotencyKey = None) -> Response[View]:
    """Create a table.

    The creator is the host, and sits only by joining.
    """
    player, node, game = context.player, context.node, game_named(payload.game)
    id = id_for(player, key)
    if title := (payload.title or "").strip() or None:
        require_visible(title, "A title")
    settings = TableCreated(
        table="",
        game=game.id,
        seats=require_seats(game, payload.seats),
        hands=payload.hands,
        options=read_options(game, payload.options),
        host=player.id,
        commitment="",
        turn_seconds=payload.turn_seconds,
        private=payload.private,
        bot_pace=payload.bot_pace,
        invited=payload.invited and tuple(dict.fromkeys(payload.invited)),
        rated=payload.rated,
        title=title,
    )
    new = [] if key and await node.tables.find(id) else [id]
    async with node.open_tables.making(context.caller, *new):
        if new and settings.invited:
            await node.invitations.require_allowed(context.caller, settings.invited)
        live = await node.hosting.create(replace(settings, table=id), settings_fingerprint(settings))
    return Response(view(live.state, context.seat_at(live.state)), headers={"location": f"/v1/tables/{id}"})


def _count_command(node: Node, error: Exception | None) -> None:
    if node.metrics:
        node.metrics.commands.labels(problems.outcome_of(error)).inc()


def _refuse_command(request: AnyRequest, error: Exception) -> Response[bytes]:
    _count_command(request.app.state.node, error)
    return problems.respond(request, error)


@route(
    "POST",
    "/v1/tables/{id:str}/commands",
    "sendCommand",
    limit="commands",
    refusals=[
        "bad_card",
        *(code for code, status in codes.STATUSES.items() if status == 409),
        "not_seated",
        "not_host",
    ],
    example={"type": "join", "id": "c1", "entropy": "mTq3x8ZkP0"},
    on_error=_refuse_command,
)
async def send_command(context: SignedIn, id: FromPath[str], payload: Body[Command]) -> Accepted:
    """Send a command.

    A command sent again with its `id` is not applied again: it is answered with its first `seq`.
    """
    require_id(payload)
    node, actor = context.node, context.player.actor
    live = await node.tables.open(id, fresh=False)
    seq = await context.send(live, await node.hosting.prepare(live, actor, payload, context.caller), payload)
    _count_command(node, None)
    return Accepted(seq, view(live.state, context.seat_at(live.state)))


@route(
    "GET",
    "/v1/tables/{id:str}/hint",
    "getHint",
    limit="bots",
    refusals=["not_seated", "not_your_turn", "not_offered", "wrong_status"],
)
async def get_hint(context: SignedIn, id: FromPath[str]) -> Hint:
    """Ask what the strong bot would do.

    On your turn, at a table that is not rated.
    """
    table = (await context.node.tables.open(id)).state
    return Hint(await hint(context.node.bot_pool, table, context.seat_at(table), context.caller))
