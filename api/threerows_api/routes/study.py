"""Getting better at it: analyses of positions and hands, reviews of matches, and players' statistics."""

from typing import Annotated, Any

from litestar import Response
from litestar.params import FromPath
from msgspec import Meta, Raw, Struct

from threerows_api.routes.paging import REQUIRED, GameId, Time, required_game
from threerows_api.routes.routing import Body, Context, Query, RouteGroup, SignedIn
from threerows_domain.games import GAMES
from threerows_domain.review import Review
from threerows_domain.stats import margin_of
from threerows_protocol.bodies import Analysis, State
from threerows_protocol.frames import MAX_SEQ
from threerows_protocol.study import AnalyseRequest, RatingPoint, ReviewProgress, Stats, ValuedMoves
from threerows_services.results.careers import Span
from threerows_services.results.standings import LATEST

route = RouteGroup("Study")
of_table = RouteGroup("Tables")
"""Generated clients name their classes after these tags."""


def _come_back(progress: Struct) -> Response[Any]:
    return Response(progress, status_code=202, headers={"retry-after": "1"})


def _as_it_is(encoded: bytes) -> Any:
    return Raw(encoded)


@route(
    "POST",
    "/v1/analyse",
    "analysePosition",
    limit="bots",
    pending=State,
    only_reads=True,
    refusals=["bad_card", "wrong_card", "row_full", "foul", "no_natural", "not_offered"],
    example={
        "game": "east-west",
        "seat": 0,
        "play": {"dealer": 1, "board": ["Ah", "7c", "Td"], "rows": [[[], [], []], [[], [], []]], "drawn": "Ks"},
    },
)
async def analyse_position(context: SignedIn, payload: Body[AnalyseRequest]) -> Response[ValuedMoves | State]:
    """Rank the moves in any position.

    Not while you play a rated or tournament match of that game. After a 202, send it again.
    """
    moves = await context.node.positions.analyse(payload.spot(), context.caller)
    return _come_back(State("working")) if moves is None else Response(ValuedMoves(_as_it_is(moves)))


class AnalysisQuery(Struct, frozen=True):
    """Which hand to analyse."""

    hand: Annotated[int, Meta(ge=1, le=MAX_SEQ, description="By default the last that ended.")] | None = None


@of_table("GET", "/v1/tables/{id:str}/analysis", "getAnalysis", limit="reads", pending=State, refusals=["wrong_status"])
async def get_analysis(context: Context, id: FromPath[str], params: Query[AnalysisQuery]) -> Response[Analysis | State]:
    """Analyse an ended hand."""
    moves = await context.node.analyses.of(await context.node.tables.open(id), params.hand, context.caller)
    return _come_back(State("working")) if isinstance(moves, int) else Response(Analysis(_as_it_is(moves)))


@of_table(
    "GET", "/v1/tables/{id:str}/review", "getReview", limit="reads", pending=ReviewProgress, refusals=["wrong_status"]
)
async def get_review(context: Context, id: FromPath[str]) -> Response[Review | ReviewProgress]:
    """Review an ended match: each seat's luck and skill, and the largest mistakes."""
    live = await context.node.tables.open(id)
    review = await context.node.analyses.review(live, context.caller)
    return (
        _come_back(ReviewProgress(review, live.state.hand)) if isinstance(review, int) else Response(_as_it_is(review))
    )


class StatsQuery(Struct, frozen=True):
    """Which of a player's matches count."""

    game: Annotated[GameId, Meta(description="The game.", extra_json_schema=REQUIRED)] | None = None
    since: Annotated[Time, Meta(description="Only matches that ended from this time on.")] = 0
    until: Annotated[Time, Meta(description="Only matches that ended before this time.")] | None = None


@route("GET", "/v1/players/{id:str}/stats", "getStats", limit="lists")
async def get_stats(context: Context, id: FromPath[str], params: Query[StatsQuery]) -> Stats:
    """See a player's points a hand, rates and rating over time.

    Private matches count only for the player's own token.
    """
    game, player = required_game(params.game, "which game"), await context.node.players.find(id)
    span = Span(
        player.id, game, params.since, LATEST if params.until is None else params.until, player.id == context.viewer
    )
    sums, ratings = await context.node.results.career(span)
    hands, points, squares, *counts = sums or (0, 0, 0)
    rates = {name: count / hands for name, count in zip(GAMES[game].rates, counts, strict=False) if hands}
    history = tuple(RatingPoint(*row) for row in ratings)
    return Stats(hands, points / hands if hands else None, margin_of(hands, points, squares), rates, history)
