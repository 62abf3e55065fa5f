"""Players, their records and their tables."""

from litestar import Response
from litestar.params import FromPath
from msgspec.structs import asdict

from threerows_api.routes.paging import ListQuery
from threerows_api.routes.profiles import profile_of
from threerows_api.routes.routing import Body, Context, Query, RouteGroup, SignedIn
from threerows_domain.table.view import summary
from threerows_protocol.bodies import MAX_OWN_TABLES, Credentials, Me, NewPlayer, PlayerChanges, Profile, TableList
from threerows_services.results.lists import Filter
from threerows_services.tables.lobby import open_ids

route = RouteGroup("Players")

_ACCOUNT_BYTES = 1000


@route("POST", "/v1/players", "createPlayer", limit="players", status=201, example={"name": "West"})
async def create_player(context: Context, payload: Body[NewPlayer]) -> Response[Credentials]:
    """Become a player."""
    await context.node.limits.store(context.caller, _ACCOUNT_BYTES)
    player, token = await context.node.players.register(payload.name, payload.program)
    return Response(Credentials(player.id, player.name, token), headers={"location": f"/v1/players/{player.id}"})


@route("GET", "/v1/me", "getMe", limit="lists")
async def get_me(context: SignedIn) -> Me:
    """See who you are, and your open tables."""
    node, player = context.node, context.player
    ids = await open_ids(node.store, player.id)
    found = await node.tables.states(ids[:MAX_OWN_TABLES])
    tables = tuple(summary(table, context.seat_at(table)) for table in found if table.status != "ended")
    return Me(**asdict(await profile_of(node, player)), tables=tables, more=len(ids) > MAX_OWN_TABLES)


@route("PATCH", "/v1/me", "updateMe", limit="changes", example={"name": "Ann"})
async def update_me(context: SignedIn, payload: Body[PlayerChanges]) -> Profile:
    """Change your name, or say that you are a program.

    Old events keep the old name.
    """
    node = context.node
    player = await node.players.update(context.player.id, payload.name, payload.program, payload.invitations)
    if payload.program:
        await node.accounts.finish(player.id)
    return await profile_of(node, player)


@route("DELETE", "/v1/me", "deleteMe", limit="changes", status=204)
async def delete_me(context: SignedIn) -> None:
    """Delete your account.

    You leave or resign your open tables, your token stops working, and your name is never served again.
    """
    await context.node.accounts.delete(context.player.id)


@route("POST", "/v1/me/token", "rotateToken", limit="lists")
async def rotate_token(context: SignedIn) -> Credentials:
    """Get a new token.

    The old one stops working when the new one is first used.
    """
    player = context.player
    return Credentials(player.id, player.name, await context.node.players.rotate(player))


@route("GET", "/v1/players/{id:str}", "getPlayer", limit="lists")
async def get_player(context: Context, id: FromPath[str]) -> Profile:
    """See a player's records and ratings."""
    return await profile_of(context.node, await context.node.players.find(id))


@route("GET", "/v1/players/{id:str}/tables", "getHistory", limit="lists")
async def get_history(context: Context, id: FromPath[str], params: Query[ListQuery]) -> TableList:
    """List a player's ended tables."""
    node = context.node
    player = await node.players.find(id)
    own = player.id if player.id == context.viewer else None
    wanted = Filter(games=params.games, status="ended", player=player.id, played=True, viewer=own, mine=bool(own))
    tables, cursor = await node.finder.tables(wanted, params.cursor, params.limit)
    return TableList(tuple(summary(table, context.seat_at(table)) for table in tables), cursor)
