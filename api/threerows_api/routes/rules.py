"""The rules as a service, so that no client needs an evaluator. These routes store nothing."""

from collections import Counter
from functools import cache
from typing import Any

from litestar import Response
from msgspec import Struct, ValidationError, convert

from threerows_api.routes.context import AnyRequest
from threerows_api.routes.routing import Body, Context, RouteGroup
from threerows_domain.cards import read_cards
from threerows_domain.games import GAMES, game_named, read_options
from threerows_domain.hands import rank
from threerows_domain.refusal import Refusal
from threerows_protocol.bodies import GameInfo, GameList, RankRequest, Ranks
from threerows_protocol.commands import malformed
from threerows_protocol.log_files import UnreadableLog
from threerows_protocol.specs.schemas import GameResult, ScoreRequest, options_schema
from threerows_protocol.verification import MAX_LOG_BYTES, Verification, encoded_verification
from threerows_services.errors import RateLimited, Unavailable

route = RouteGroup("Rules")

_TOO_LARGE = f"A log can hold at most {MAX_LOG_BYTES >> 20} MiB here. The command threerows verify takes larger ones."
_BYTES_PER_COUNT = 2**18
_SMALL_BYTES, _ADDRESS_BYTES, _TOTAL_BYTES = 2**20, 3 * MAX_LOG_BYTES, 16 * MAX_LOG_BYTES

_uploaded: Counter[str] = Counter()
"""By address, the bytes of the logs that are arriving or waiting their turn. A slow upload holds only what it sent."""


@route("GET", "/v1/games", "listGames", public=True)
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
    public=True,
    limit="scoring",
    only_reads=True,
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
    public=True,
    limit="scoring",
    only_reads=True,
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


@route("POST", "/v1/verify", "verifyLog", public=True, limit="analysis", upload=True, only_reads=True)
async def verify_log(request: AnyRequest, context: Context) -> Response[Verification]:
    """Verify a saved log.

    The body is the file as it was saved, in any form that `threerows verify` reads, up to 16 MiB. A log that breaks
    the rules is answered with its `fault`; a file that is no log is refused.
    """
    node, caller, saved = context.node, context.caller, bytearray()
    try:
        async for chunk in request.stream():
            saved += chunk
            _uploaded[caller.address] += len(chunk)
            _require_room(len(saved), _uploaded[caller.address])
        node.limits.add("analysis", caller, len(saved) // _BYTES_PER_COUNT)
        async with node.analysis_pool.queue.turn(*caller):
            answer: Any = await node.analysis_pool.run(encoded_verification, saved)
    except UnreadableLog as error:
        raise Refusal("bad_request", str(error)) from None
    finally:
        _uploaded[caller.address] -= len(saved)
        if not _uploaded[caller.address]:
            del _uploaded[caller.address]
    return Response(answer)


def _require_room(size: int, from_address: int) -> None:
    if size > MAX_LOG_BYTES:
        raise Refusal("too_large", _TOO_LARGE)
    if from_address > _ADDRESS_BYTES:
        raise RateLimited("Too many logs from your address are being verified. Try again in 5 s.", 5)
    if from_address > _SMALL_BYTES and _uploaded.total() > _TOTAL_BYTES:
        raise Unavailable("too many large logs are being verified")
