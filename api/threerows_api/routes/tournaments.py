"""Making, finding, entering and following tournaments."""

from typing import Annotated, Any

from litestar import Response
from litestar.params import FromPath
from msgspec import Meta
from msgspec.structs import asdict

from threerows_api.routes.logs import EventsQuery, read_events
from threerows_api.routes.paging import Everything, ListQuery
from threerows_api.routes.routing import Body, Context, Query, RouteGroup, SignedIn
from threerows_api.routes.tables import IdempotencyKey, id_for
from threerows_domain.names import require_visible
from threerows_domain.refusal import Refusal, quoted
from threerows_domain.table.state import Status
from threerows_domain.tournament.commands import (
    AddBotEntrant,
    JoinTournament,
    NextRound,
    StartTournament,
    TournamentCommand,
)
from threerows_domain.tournament.events import TournamentCreated
from threerows_domain.tournament.view import TournamentView, summary, view
from threerows_protocol.commands import require_id
from threerows_protocol.tournaments import (
    NewTournament,
    TournamentAccepted,
    TournamentEventPage,
    TournamentList,
)
from threerows_services.eventstore.streams import refresh
from threerows_services.results.lists import Filter
from threerows_services.tournaments.tournaments import wait_for_round

route = RouteGroup("Tournaments")


@route(
    "POST",
    "/v1/tournaments",
    "createTournament",
    limit="tables",
    status=201,
    refusals=["id_reused", "not_found"],
    example={"name": "Friday night", "game": "chinese-poker", "rounds": 4, "hands": 3},
)
async def create_tournament(
    context: SignedIn, payload: Body[NewTournament], key: IdempotencyKey = None
) -> Response[TournamentView]:
    """Create a tournament.

    The creator is the host, and plays only by joining.
    """
    require_visible(payload.name, "A tournament's name")
    node, id = context.node, id_for(context.player, key, "tournament\n")
    chosen: dict[str, Any] = asdict(payload) | {"options": payload.options or {}, "seats": payload.seats or 2}
    for player in set(payload.invited or ()):
        if not await node.players.some_fields(player, "created"):
            raise Refusal("not_found", f"There is no player {quoted(player)} to invite.")
    await node.limits.store(context.caller, 16 * len(payload.invited or ()))
    new = [] if key and await node.tournaments.find(id) else [id]
    async with node.open_tournaments.making(context.caller, *new):
        live = await node.tournaments.create(TournamentCreated(tournament=id, host=context.player.id, **chosen))
    return Response(view(live.state), headers={"location": f"/v1/tournaments/{id}"})


class TournamentsQuery(ListQuery, frozen=True):
    """Which tournaments to list."""

    status: Annotated[Status, Meta(description="Only tournaments in this state.")] | None = None
    mine: Annotated[bool, Meta(description="Only those that you host or have entered. Needs a token.")] = False
    all: Everything = False


@route("GET", "/v1/tournaments", "listTournaments", limit="lists")
async def list_tournaments(context: Context, params: Query[TournamentsQuery]) -> TournamentList:
    """List tournaments, newest first.

    A private one is listed only to its host and entrants.
    """
    viewer = context.player.id if params.mine else context.viewer
    if params.all:
        context.require_moderator()
    everything = params.all and not params.mine
    wanted = Filter(games=params.games, status=params.status, viewer=viewer, mine=params.mine, everything=everything)
    tournaments, cursor = await context.node.finder.tournaments(wanted, params.cursor, params.limit)
    return TournamentList(tuple(map(summary, tournaments)), cursor)


@route("GET", "/v1/tournaments/{id:str}", "getTournament", limit="reads")
async def get_tournament(context: Context, id: FromPath[str]) -> TournamentView:
    """See a tournament: its standings, and the tables of each round."""
    live = await context.node.tournaments.open(id)
    if live.state.paired:
        await wait_for_round(live)
    return view(live.state)


@route("GET", "/v1/tournaments/{id:str}/events", "getTournamentEvents", limit="reads")
async def get_tournament_events(context: Context, id: FromPath[str], params: Query[EventsQuery]) -> TournamentEventPage:
    """Read a page of a tournament's events.

    With `resync`, forget what you had: `events` start from 1.
    """
    tournaments = context.node.tournaments
    return TournamentEventPage(*await read_events(tournaments, await tournaments.open(id), params))


@route(
    "POST",
    "/v1/tournaments/{id:str}/commands",
    "sendTournamentCommand",
    limit="commands",
    refusals=["not_host", "not_seated", "not_offered", "already_seated", "table_full", "wrong_status", "id_reused"],
    example={"type": "join", "id": "c1"},
)
async def send_tournament_command(
    context: SignedIn, id: FromPath[str], payload: Body[TournamentCommand]
) -> TournamentAccepted:
    """Send a command to a tournament.

    A command sent again with its `id` is not applied again: it is answered with its first `seq`.
    """
    require_id(payload)
    node = context.node
    if isinstance(payload, AddBotEntrant):
        await node.limits.take("bots", context.caller)
    live = await node.tournaments.open(id, fresh=False)
    if isinstance(payload, JoinTournament):
        await node.blocks.require_welcome(context.player.id, live.state.settings.host)
    if isinstance(payload, StartTournament) and live.state.status == "waiting":
        await refresh(live)
        await node.open_tables.require_room(context.caller, len(live.state.entrants) // live.state.settings.seats)
    seq = await context.send(live, context.player.actor, payload)
    if isinstance(payload, (StartTournament, NextRound)):
        await wait_for_round(live)
    return TournamentAccepted(seq, view(live.state))
