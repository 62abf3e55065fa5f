"""The rules as a service, so that no client needs an evaluator. These routes store nothing."""

from functools import cache
from typing import Any

from msgspec import Struct, ValidationError, convert

from threerows_api.routes.routing import Body, Context, RouteGroup
from threerows_domain.cards import read_cards
from threerows_domain.games import GAMES, game_named, read_options
from threerows_domain.hands import rank
from threerows_protocol.bodies import GameInfo, GameList, RankRequest, Ranks
from threerows_protocol.commands import malformed
from threerows_protocol.specs.schemas import GameResult, ScoreRequest, options_schema

route = RouteGroup("Rules")


@route("GET", "/v1/games", "listGames")
async def list_games(context: Context) -> GameList:
    """List the games and their options."""
    return _games()


@cache
def _games() -> GameList:
    return GameList(tuple(GameInfo(game.id, game.name, game.seats, options_schema(game)) for game in GAMES.values()))


@route(
    "POST",
    "/v1/rank",
    "rankHands",
    limit="scoring",
    bytes_per_count=256,
    refusals=["bad_card"],
    example={"game": "chinese-poker", "hands": [["7h", "7c", "7d", "9s", "9h"], ["Qs", "Qd", "5c"]]},
)
async def rank_hands(context: Context, payload: Body[RankRequest]) -> Ranks:
    """Name and rank hands."""
    game = game_named(payload.game)
    ranking = game.ranking(read_options(game, payload.options))
    hands = [read_cards(hand, game.deck, game.hand_sizes, "A hand") for hand in payload.hands]
    return Ranks(tuple(rank(hand, ranking) for hand in hands))


@route(
    "POST",
    "/v1/score",
    "scoreHand",
    limit="scoring",
    refusals=["bad_card", "foul", "not_offered", "no_natural"],
    example={
        "game": "east-west",
        "board": ["Ah", "7c", "Td"],
        "rows": [
            [["As", "Ad", "Kh", "Kd"], ["7h", "7d", "9s", "9h"], ["Jc", "Qc", "Kc", "Ac"]],
            [["Qh", "Jh", "Th", "8h"], ["8c", "8d", "8s", "7s"], ["Ts", "Tc", "Js", "Jd"]],
        ],
    },
)
async def score_hand(context: Context, payload: Body[ScoreRequest]) -> GameResult:
    """Settle a finished hand.

    Stores nothing, and refuses what a table would refuse.
    """
    # The game's own fields stand beside `game` and `options`, so the body is read in two steps.
    try:
        chosen = convert({name: payload.pop(name) for name in ("game", "options") if name in payload}, _Choice)
        game = game_named(chosen.game)
        position = convert(payload, game.position_type)
    except ValidationError as error:
        raise malformed(error) from None
    options = read_options(game, chosen.options)
    return GameResult(game.score(options, game.read_position(options, position)))


class _Choice(Struct):
    game: str
    options: dict[str, Any] | None = None
