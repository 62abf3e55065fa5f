"""Players, their records, and the leaderboard."""

import asyncio
from typing import Annotated

from litestar import Response
from litestar.params import FromPath
from msgspec import Meta

from threerows_api.routes.paging import GameId, ListQuery, PageQuery
from threerows_api.routes.routing import Body, Context, Query, RouteGroup, SignedIn
from threerows_domain.games import GAMES, game_named
from threerows_domain.refusal import Refusal
from threerows_domain.table.view import summary
from threerows_protocol.bodies import Credentials, Leader, Leaderboard, Me, NewPlayer, Profile, Record, TableList
from threerows_services.node import Node

route = RouteGroup("Players")


@route("POST", "/v1/players", "createPlayer", limit="players", status=201, example={"name": "West"})
async def create_player(context: Context, payload: Body[NewPlayer]) -> Response[Credentials]:
    """Become a player."""
    player, token = await context.node.players.register(payload.name)
    return Response(Credentials(player.id, player.name, token), headers={"location": f"/v1/players/{player.id}"})


@route("GET", "/v1/me", "getMe", limit="lists")
async def get_me(context: SignedIn) -> Me:
    """See who you are, and your open tables."""
    node, player = context.node, context.player
    tables = tuple(summary(table, context.seat_at(table)) for table in await node.lobby.open_tables(player.id))
    return Me(player.id, player.name, player.created, await _records(node, player.id), tables)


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
    player = await context.node.players.find(id)
    return Profile(player.id, player.name, player.created, await _records(context.node, player.id))


@route("GET", "/v1/players/{id:str}/tables", "getHistory", limit="lists")
async def get_history(context: Context, id: FromPath[str], params: Query[ListQuery]) -> TableList:
    """List a player's ended tables."""
    node = context.node
    player = await node.players.find(id)
    own = player.id == context.viewer
    ids, cursor = await node.records.history(player.id, params.games, params.cursor, params.limit, private=own)
    tables = await node.tables.states(ids)
    return TableList(tuple(summary(table, context.seat_at(table)) for table in tables), cursor)


class LeaderboardQuery(PageQuery, frozen=True):
    """A page of one game's leaderboard. The handler asks for a missing `game`, so that it can list the games."""

    game: Annotated[GameId, Meta(description="The game.", extra_json_schema={"x-required": True})] | None = None


@route("GET", "/v1/leaderboard", "getLeaderboard", limit="lists")
async def get_leaderboard(context: Context, params: Query[LeaderboardQuery]) -> Leaderboard:
    """List a game's best players."""
    if params.game is None:
        raise Refusal("bad_request", f"Say which leaderboard: `game` is {' or '.join(GAMES)}.")
    node, game = context.node, game_named(params.game).id

    async def leader(id: str) -> Leader | None:
        player, record = await asyncio.gather(node.players.find(id), _record(node, id, game))
        return None if player.banned else Leader(id, player.name, record)

    ids, cursor = await node.records.leaders(game, params.cursor, params.limit)
    return Leaderboard(game, tuple(filter(None, await asyncio.gather(*map(leader, ids)))), cursor)


async def _records(node: Node, player: str) -> tuple[Record, ...]:
    return tuple(await asyncio.gather(*(_record(node, player, game) for game in GAMES)))


async def _record(node: Node, player: str, game: str) -> Record:
    tally = await node.records.tally(player, game)
    rating, deviation = (tally.skill.rating, tally.skill.deviation) if tally.rated else (None, None)
    played = tally.won + tally.drawn + tally.lost
    return Record(game, played, tally.won, tally.drawn, tally.lost, tally.rated, rating, deviation)
