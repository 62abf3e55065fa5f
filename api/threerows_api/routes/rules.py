"""The rules as a service, so that no client needs an evaluator. These routes store nothing."""

from functools import cache
from typing import Any

from litestar import get, post
from msgspec import Struct, ValidationError, convert

from threerows_api.routes.visit import AnyRequest, Json, answer, visit
from threerows_domain.cards import read_cards
from threerows_domain.games import GAMES, game_named, read_options
from threerows_domain.hands import rank
from threerows_protocol.bodies import GameInfo, GameList, RankRequest, Ranks
from threerows_protocol.commands import malformed
from threerows_protocol.specs import options_schema

_BYTES_A_COUNT = 256
"""A long list of hands costs more, so it counts for more against the limit."""


@get("/v1/games")
async def list_games(request: AnyRequest) -> Json:
    await visit(request)
    return answer(_games())


@cache
def _games() -> GameList:
    return GameList(tuple(GameInfo(game.id, game.name, game.seats, options_schema(game)) for game in GAMES.values()))


@post("/v1/rank")
async def rank_hands(request: AnyRequest) -> Json:
    asking = await visit(request)
    await asking.node.limits.take("scoring", asking.caller, 1 + len(await request.body()) // _BYTES_A_COUNT)
    wanted = await asking.body(RankRequest)
    game = game_named(wanted.game)
    ranking = game.ranking(read_options(game, wanted.options))
    hands = [read_cards(hand, game.deck, game.hand_sizes, "A hand") for hand in wanted.hands]
    return answer(Ranks(tuple(rank(hand, ranking) for hand in hands)))


@post("/v1/score")
async def score_position(request: AnyRequest) -> Json:
    # The game's own fields stand beside `game` and `options`, so the body is read in two steps.
    fields = await (await visit(request, "scoring")).body(dict[str, Any])
    try:
        chosen = convert({name: fields.pop(name) for name in ("game", "options") if name in fields}, _Choice)
        game = game_named(chosen.game)
        position = convert(fields, game.position_type)
    except ValidationError as error:
        raise malformed(error) from None
    options = read_options(game, chosen.options)
    return answer(game.score(options, game.read_position(options, position)))


class _Choice(Struct):
    game: str
    options: dict[str, Any] | None = None


routes = [list_games, rank_hands, score_position]
