"""Players, their records, and the leaderboard."""

import asyncio

from litestar import get, post
from litestar.params import FromPath

from threerows_api.routes.queries import ListQuery
from threerows_api.routes.visit import AnyRequest, Json, answer, visit
from threerows_domain.games import GAMES
from threerows_domain.refusal import Refusal
from threerows_domain.table.view import summary
from threerows_protocol.bodies import Credentials, Leader, Leaderboard, Me, NewPlayer, Profile, Record, TableList
from threerows_services.node import Node


@post("/v1/players")
async def register(request: AnyRequest) -> Json:
    asking = await visit(request, "players")
    player, token = await asking.node.players.register((await asking.body(NewPlayer)).name)
    return answer(Credentials(player.id, player.name, token), 201, location=f"/v1/players/{player.id}")


@get("/v1/me")
async def show_me(request: AnyRequest) -> Json:
    asking = await visit(request, "lists")
    player = asking.player
    tables = tuple(summary(table, asking.seat_at(table)) for table in await asking.node.lobby.open_tables(player.id))
    return answer(Me(player.id, player.name, player.created, await _records(asking.node, player.id), tables))


@post("/v1/me/token")
async def rotate_token(request: AnyRequest) -> Json:
    asking = await visit(request, "lists")
    player = asking.player
    return answer(Credentials(player.id, player.name, await asking.node.players.rotate(player)))


@get("/v1/players/{id:str}")
async def show_player(request: AnyRequest, id: FromPath[str]) -> Json:
    node = (await visit(request, "lists")).node
    player = await node.players.find(id)
    return answer(Profile(player.id, player.name, player.created, await _records(node, player.id)))


@get("/v1/players/{id:str}/tables")
async def list_history(request: AnyRequest, id: FromPath[str]) -> Json:
    asking = await visit(request, "lists")
    node, query = asking.node, asking.query(ListQuery)
    player = await node.players.find(id)
    own = player.id == asking.viewer
    ids, cursor = await node.records.history(player.id, query.games, query.cursor, query.limit, private=own)
    tables = await node.tables.states(ids)
    return answer(TableList(tuple(summary(table, asking.seat_at(table)) for table in tables), cursor))


@get("/v1/leaderboard")
async def show_leaderboard(request: AnyRequest) -> Json:
    asking = await visit(request, "lists")
    node, query = asking.node, asking.query(ListQuery)
    if query.game is None:
        raise Refusal("bad_request", f"Say which leaderboard: `game` is {' or '.join(GAMES)}.")
    (game,) = query.games

    async def leader(id: str) -> Leader | None:
        player, record = await asyncio.gather(node.players.find(id), _record(node, id, game))
        return None if player.banned else Leader(id, player.name, record)

    ids, cursor = await node.records.leaders(game, query.cursor, query.limit)
    return answer(Leaderboard(game, tuple(filter(None, await asyncio.gather(*map(leader, ids)))), cursor))


async def _records(node: Node, player: str) -> tuple[Record, ...]:
    return tuple(await asyncio.gather(*(_record(node, player, game) for game in GAMES)))


async def _record(node: Node, player: str, game: str) -> Record:
    tally = await node.records.tally(player, game)
    rating, deviation = (tally.skill.rating, tally.skill.deviation) if tally.rated else (None, None)
    played = tally.won + tally.drawn + tally.lost
    return Record(game, played, tally.won, tally.drawn, tally.lost, tally.rated, rating, deviation)


routes = [register, show_me, rotate_token, show_player, list_history, show_leaderboard]
