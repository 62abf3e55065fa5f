"""Finding someone to play."""

import asyncio
from typing import Annotated

from msgspec import Meta

from threerows_api.routes.paging import REQUIRED, GameId, PageQuery, required_game
from threerows_api.routes.profiles import profile_of
from threerows_api.routes.routing import Body, Context, Query, RouteGroup, SignedIn
from threerows_domain.games import GAMES, game_named
from threerows_domain.refusal import Refusal
from threerows_domain.table.commands import Join
from threerows_domain.table.decide import require_seats
from threerows_domain.table.view import View, view
from threerows_protocol.bodies import PlayerList, QueueLength, QueueList, QuickMatch

route = RouteGroup("Matchmaking")


@route("POST", "/v1/quick-match", "quickMatch", limit="tables", example={"game": "east-west", "entropy": "mTq3x8ZkP0"})
async def quick_match(context: SignedIn, payload: Body[QuickMatch]) -> View:
    """Sit down with strangers.

    Rated, with default options and a 60 second clock. People meet people, and programs programs. Asking again gives
    the same seat.
    """
    if payload.entropy is not None and not payload.join:
        raise Refusal("bad_request", "With `join` false, keep your entropy for the `join` that you send to the table.")
    game, join = game_named(payload.game), Join(entropy=payload.entropy) if payload.join else None
    seats = require_seats(game, payload.seats)
    table = await context.node.quick_match.seat(context.player.actor, context.caller, game, seats, join)
    return view(table, context.seat_at(table))


@route("GET", "/v1/quick-match", "listQueues", limit="lists")
async def list_queues(context: Context) -> QueueList:
    """See how many wait for a quick match, at each game and size."""
    waiting = await context.node.quick_match.waiting()
    return QueueList(
        tuple(
            QueueLength(game, seats, waiting.get((game, seats, "people"), 0), waiting.get((game, seats, "programs"), 0))
            for game, rules in GAMES.items()
            for seats in rules.seats
        )
    )


class AvailableQuery(PageQuery, frozen=True):
    """A page of the players who can be challenged at one game."""

    available: Annotated[GameId, Meta(description="The game.", extra_json_schema=REQUIRED)] | None = None


@route("GET", "/v1/players", "listPlayers", limit="lists")
async def list_players(context: Context, params: Query[AvailableQuery]) -> PlayerList:
    """List the players who take challenges at a game.

    Those whose `/v1/socket` is open, and named the game in its `hello`.
    """
    node, game = context.node, required_game(params.available, "whom to list", "available")
    ids, cursor = await node.online.available(game, params.cursor, params.limit)
    players = await asyncio.gather(*map(node.players.find, ids))
    willing = [player for player in players if player.invitations and not player.gone]
    return PlayerList(tuple(await asyncio.gather(*(profile_of(node, player) for player in willing))), cursor)
