"""What is worked out from ended games: the feed, leaderboards and standings."""

import asyncio
import time
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from threerows_api.routes.finding import Filters
from threerows_api.routes.paging import REQUIRED, GameId, Limit, PageQuery, Time, required_game
from threerows_api.routes.profiles import record_of
from threerows_api.routes.routing import Context, Query, RouteGroup
from threerows_domain.table.state import Table
from threerows_domain.table.view import summary
from threerows_domain.tournament.view import summary as tournament_summary
from threerows_protocol.bodies import Leader, Leaderboard
from threerows_protocol.results import EndedTable, EndedTournament, Feed, LeagueLine, Standings
from threerows_services.errors import RateLimited
from threerows_services.node import Node
from threerows_services.players.player import Player
from threerows_services.results.standings import LATEST, League

route = RouteGroup("Results")


class FeedQuery(Filters, frozen=True, kw_only=True):
    """Where to go on in the feed."""

    after: Annotated[str, Meta(description="The last `cursor`, or `now`. By default, the first game.")] | None = None
    limit: Limit = 20
    wait: Annotated[float, Meta(ge=0, le=30, description="Seconds to hold an answer that would be empty.")] = 0


@route("GET", "/v1/feed", "getFeed", limit="lists")
async def get_feed(context: Context, params: Query[FeedQuery]) -> Feed:
    """Follow the tables and tournaments that end.

    Each that you may list comes once, in one order for everyone. A `cursor` is good on any node for ever.
    """
    node, wanted, deadline = context.node, params.for_viewer(context), time.monotonic() + params.wait
    ended, page = await node.results.feed(wanted, params.after, params.limit)
    while not (ended or page.resync) and (left := deadline - time.monotonic()) > 0:
        if not await node.results.journal.grown_past(page.position, left):
            break
        try:
            await node.limits.take("lists", context.caller)
        except RateLimited:
            break
        async with context.turn():
            ended, page = await node.results.feed(wanted, page.cursor, params.limit)
    items = (
        EndedTable(summary(each, context.seat_at(each)), cursor)
        if isinstance(each, Table)
        else EndedTournament(tournament_summary(each), cursor)
        for each, cursor in ended
    )
    return Feed(tuple(items), page.cursor, page.resync, page.more)


class LeaderboardQuery(PageQuery, frozen=True):
    """A page of one game's players."""

    game: Annotated[GameId, Meta(description="The game.", extra_json_schema=REQUIRED)] | None = None
    program: Annotated[bool, Meta(description="List programs instead of people.")] = False

    @property
    def board(self) -> str:
        return "programs" if self.program else "people"


@route("GET", "/v1/leaderboard", "getLeaderboard", limit="lists")
async def get_leaderboard(context: Context, params: Query[LeaderboardQuery]) -> Leaderboard:
    """List a game's best players.

    Those whose rating is provisional come after the others.
    """
    node, game = context.node, required_game(params.game, "which leaderboard")
    found, cursor = await node.results.records.leaders(game, params.board, params.cursor, params.limit)
    players = await _listed(node, [each.player for each in found], params.program)
    leaders = (
        Leader(player.id, player.name, record_of(game, each.record), each.place, player.program)
        for each in found
        if (player := players.get(each.player))
    )
    return Leaderboard(game, tuple(leaders), cursor)


class StandingsQuery(LeaderboardQuery, frozen=True):
    """A page of one game's league table."""

    since: Annotated[Time, Meta(description="Only matches that ended from this time on.")] = 0
    until: Annotated[Time, Meta(description="Only matches that ended before this time.")] | None = None
    rated: Annotated[bool, Meta(description="Only rated matches, or only the others.")] | None = None


@route("GET", "/v1/standings", "getStandings", limit="lists")
async def get_standings(context: Context, params: Query[StandingsQuery]) -> Standings:
    """See a league table for a span of time.

    It counts the public matches between players that ended then: by wins and half the draws, then by score.
    """
    node, skip, until = context.node, params.offset, LATEST if params.until is None else params.until
    league = League(required_game(params.game, "which standings"), params.board, params.rated, params.since, until)
    rows = await node.results.standings(league, skip, params.limit + 1)
    players = await _listed(node, [row.player for row in rows[: params.limit]], params.program)
    lines = (
        LeagueLine(player.id, player.name, *map(int, (place, won + drawn + lost, won, drawn, lost, score)))
        for id, won, drawn, lost, score, place in rows
        if (player := players.get(id))
    )
    return Standings(tuple(lines), str(skip + params.limit) if len(rows) > params.limit else None)


async def _listed(node: Node, ids: Sequence[str], program: bool) -> dict[str, Player]:
    """Those who belong on a list of people, or of programs. SQL may not have heard of a change to an account yet."""
    found = await asyncio.gather(*map(node.players.find, ids))
    listed = {each.id: each for each in found if each.program == program and not each.gone}
    for id in set(ids).difference(listed):
        await node.results.recorder.relist(id)
    return listed
