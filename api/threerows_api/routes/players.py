"""Players, their records and their tables."""

from litestar import Response
from litestar.params import FromPath

from threerows_api.routes.paging import Everything, ListQuery
from threerows_api.routes.profiles import me_of, profile_of
from threerows_api.routes.routing import Body, Context, Query, RouteGroup, SignedIn
from threerows_api.routes.sign_in import checked_label
from threerows_domain.names import require_name
from threerows_domain.table.view import summary
from threerows_protocol.bodies import Credentials, Me, NewPlayer, PlayerChanges, Profile, TableList
from threerows_services.results.lists import Filter

route = RouteGroup("Players")

_ACCOUNT_BYTES = 1000


@route(
    "POST",
    "/v1/players",
    "createPlayer",
    limit="players",
    status=201,
    public=True,
    refusals=["registration_closed"],
    example={"name": "West"},
)
async def create_player(context: Context, payload: Body[NewPlayer]) -> Response[Credentials]:
    """Become a player."""
    node, label = context.node, checked_label(payload.label)
    require_name(payload.name)  # before a use of the code is spent
    await node.limits.store(context.caller, _ACCOUNT_BYTES)
    if node.settings.is_closed:
        await node.moderation.signup_codes.use(payload.signup_code)
    player, token = await node.players.register(payload.name, payload.program, label)
    return Response(Credentials(player.id, player.name, token), headers={"location": f"/v1/players/{player.id}"})


@route("GET", "/v1/me", "getMe", limit="lists")
async def get_me(context: SignedIn) -> Me:
    """See who you are, and your open tables."""
    return await me_of(context.node, context.player)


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

    All your others stop working when the new one is first used.
    """
    player = context.player
    return Credentials(player.id, player.name, await context.node.tokens.rotate(player))


@route("PUT", "/v1/me/blocks/{player:str}", "block", limit="changes", status=204, refusals=["not_offered"])
async def block(context: SignedIn, player: FromPath[str]) -> None:
    """Block a player.

    They cannot invite you, sit at a table or enter a tournament that you host, or be your quick match.
    """
    await context.node.blocks.set(context.player.id, player, True)


@route("DELETE", "/v1/me/blocks/{player:str}", "unblock", limit="changes", status=204)
async def unblock(context: SignedIn, player: FromPath[str]) -> None:
    """Unblock a player."""
    await context.node.blocks.set(context.player.id, player, False)


@route("GET", "/v1/players/{id:str}", "getPlayer", limit="lists")
async def get_player(context: Context, id: FromPath[str]) -> Profile:
    """See a player's records and ratings."""
    return await profile_of(context.node, await context.node.players.find(id))


class HistoryQuery(ListQuery, frozen=True):
    """A page of a player's ended tables."""

    all: Everything = False


@route("GET", "/v1/players/{id:str}/tables", "getHistory", limit="lists")
async def get_history(context: Context, id: FromPath[str], params: Query[HistoryQuery]) -> TableList:
    """List a player's ended tables."""
    node = context.node
    player = await node.players.find(id)
    if params.all:
        context.require_moderator()
    own = player.id if params.all or player.id == context.viewer else None
    wanted = Filter(games=params.games, status="ended", player=player.id, played=True, viewer=own, mine=bool(own))
    tables, cursor = await node.finder.tables(wanted, params.cursor, params.limit)
    return TableList(tuple(summary(table, context.seat_at(table)) for table in tables), cursor)
