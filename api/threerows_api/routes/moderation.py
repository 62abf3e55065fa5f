"""Reporting a player, and the moderators' routes. Every path under `/v1/moderation` is theirs alone."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, TypeVar

from litestar.params import FromPath
from msgspec import Meta, Struct, convert
from msgspec.json import encode

from threerows_api.routes.context import AnyRequest
from threerows_api.routes.finding import PlayerId
from threerows_api.routes.paging import PageQuery
from threerows_api.routes.profiles import tokens_in
from threerows_api.routes.routing import Body, Query, RouteGroup, SignedIn
from threerows_api.routes.sign_in import sign_in_link
from threerows_api.site import origin_of
from threerows_domain.messages import CommandId
from threerows_domain.refusal import Refusal
from threerows_protocol import moderation as wire
from threerows_protocol.accounts import NewReport, OwnReport, SignInLink
from threerows_services.journal.queues import backlog
from threerows_services.node import Node
from threerows_services.players.devices import passkeys_in
from threerows_services.players.player import Ban, player_in
from threerows_services.tables.lobby import count

route = RouteGroup("Moderation")

T = TypeVar("T")

_RECOUNT_SECONDS = 5
_WHY = {"reason": "Abuse in the chat"}


@route(
    "POST",
    "/v1/reports",
    "report",
    limit="reports",
    status=201,
    refusals=["not_found", "damaged"],
    example={"player": "w7hq2", "text": "Abuse in the chat"},
)
async def report(context: SignedIn, payload: Body[NewReport]) -> OwnReport:
    """Report a player to the moderators."""
    if payload.table and payload.tournament:
        raise Refusal("bad_request", "Give a `table` or a `tournament`, not both.")
    where = ("table", payload.table) if payload.table else ("tournament", payload.tournament)
    made = await context.node.moderation.report(context.player.id, payload.player, payload.text, *where)
    await context.node.limits.store(context.caller, 2 * len(encode(made)))
    await context.node.moderation.reports.add(made)
    return convert(made, OwnReport, from_attributes=True)


@route("GET", "/v1/moderation/state", "getServerState", limit="lists")
async def get_server_state(context: SignedIn) -> wire.ServerState:
    """See the server's state at a glance."""
    node = context.node
    return wire.ServerState(
        nodes=len(node.heartbeat.alive),
        online=await node.online.count(),
        waiting=await count(node.store, "waiting"),
        playing=await count(node.store, "playing"),
        backlog=await backlog(node.store),
        archive_up=not (node.archive.away or node.archive.incomplete),
        open_reports=await node.moderation.reports.count("open"),
    )


class AboutQuery(PageQuery, frozen=True):
    """A page of records."""

    player: Annotated[PlayerId, Meta(description="Only those about this player.")] | None = None


class ReportsQuery(AboutQuery, frozen=True):
    """A page of reports."""

    closed: Annotated[bool, Meta(description="Only those that were dealt with, or only the others.")] | None = None


@route("GET", "/v1/moderation/reports", "listReports", limit="lists")
async def list_reports(context: SignedIn, params: Query[ReportsQuery]) -> wire.ReportList:
    """List reports, each with the chat as it was."""
    name = f"about:{params.player}" if params.player else {None: "all", True: "closed", False: "open"}[params.closed]
    found, cursor = await context.node.moderation.reports.page(name, params.cursor, params.limit)
    found = [each for each in found if params.closed in (None, each.closed)]
    return wire.ReportList(_shown(context.node, found, wire.Report), await _names(context.node, found), cursor)


@route("POST", "/v1/moderation/reports/{id:str}/close", "closeReport", limit="lists", status=204, example=_WHY)
async def close_report(context: SignedIn, id: FromPath[str], payload: Body[wire.Grounds]) -> None:
    """Take a report out of the queue."""
    await context.node.moderation.close_report(context.player.id, id, payload.reason)


@route("GET", "/v1/moderation/log", "getModerationLog", limit="lists")
async def get_log(context: SignedIn, params: Query[AboutQuery]) -> wire.ActionList:
    """See who did what, to whom and why. The command line's acts are there too."""
    name = f"about:{params.player}" if params.player else "all"
    found, cursor = await context.node.moderation.log.page(name, params.cursor, params.limit)
    return wire.ActionList(_shown(context.node, found, wire.Action), await _names(context.node, found), cursor)


class MembersQuery(PageQuery, frozen=True):
    """A page of players."""

    q: Annotated[str, Meta(max_length=80, description="Part of a name, or an id.")] = ""
    banned: Annotated[bool, Meta(description="Only banned players, or only the others.")] | None = None


@route("GET", "/v1/moderation/players", "findMembers", limit="lists")
async def find_members(context: SignedIn, params: Query[MembersQuery]) -> wire.MemberList:
    """Find players."""
    ids, start = await context.node.players.search(params.q, params.banned), params.offset
    members = await asyncio.gather(*(_member(context.node, id) for id in ids[start : start + params.limit]))
    return wire.MemberList(tuple(members), str(start + params.limit) if len(ids) > start + params.limit else None)


@route("GET", "/v1/moderation/players/{id:str}", "getMember", limit="lists")
async def get_member(context: SignedIn, id: FromPath[str]) -> wire.Member:
    """See a player's account and devices."""
    return await _member(context.node, id)


@route("PUT", "/v1/moderation/players/{id:str}/ban", "ban", limit="lists", example=_WHY)
async def ban(context: SignedIn, id: FromPath[str], payload: Body[wire.NewBan]) -> wire.Member:
    """Ban a player, and take them from their tables, the leaderboards and the chat."""
    await context.node.moderation.ban(context.player.id, id, Ban(payload.reason, payload.until), payload.void)
    return await _recounted(context.node, id)


@route("DELETE", "/v1/moderation/players/{id:str}/ban", "liftBan", limit="lists")
async def lift_ban(context: SignedIn, id: FromPath[str]) -> wire.Member:
    """Let a player back in, and count any voided matches again."""
    await context.node.moderation.lift_ban(context.player.id, id)
    return await _recounted(context.node, id)


@route("PUT", "/v1/moderation/players/{id:str}/name", "renameMember", limit="lists", example={"name": "Player 12"})
async def rename_member(context: SignedIn, id: FromPath[str], payload: Body[wire.NewName]) -> wire.Member:
    """Rename a player, in old games too."""
    await context.node.moderation.rename(context.player.id, id, payload.name, payload.reason)
    return await _member(context.node, id)


@route("POST", "/v1/moderation/players/{id:str}/sign-in-links", "helpSignIn", limit="changes", status=201)
async def help_sign_in(request: AnyRequest, context: SignedIn, id: FromPath[str]) -> SignInLink:
    """Make a sign-in link for a player who is locked out.

    It is good once, for a day. The player is told of it. Not for a moderator, nor for a player in mid-game.
    """
    return sign_in_link(request, *await context.node.moderation.sign_in_link(context.player.id, id))


@route("POST", "/v1/moderation/games/{id:str}/end", "endGame", limit="lists", status=204, example=_WHY)
async def end_game(context: SignedIn, id: FromPath[str], payload: Body[wire.Grounds]) -> None:
    """End a table or a tournament as abandoned."""
    await context.node.moderation.end(context.player.id, id, payload.reason)


@route("PUT", "/v1/moderation/games/{id:str}/title", "retitle", limit="lists", status=204, example={"title": "A game"})
async def retitle(context: SignedIn, id: FromPath[str], payload: Body[wire.NewTitle]) -> None:
    """Replace a table's title or a tournament's name, in its log too."""
    await context.node.moderation.retitle(context.player.id, id, payload.title.strip(), payload.reason)


class LineQuery(Struct, frozen=True):
    """Which line."""

    player: Annotated[PlayerId, Meta(description="Its author.")]
    line: Annotated[CommandId, Meta(description="Its `id`.")]


@route("DELETE", "/v1/moderation/games/{id:str}/chat", "deleteLine", limit="lists", status=204)
async def delete_line(context: SignedIn, id: FromPath[str], params: Query[LineQuery]) -> None:
    """Delete one line of a table's or a tournament's chat. The log keeps it."""
    await context.node.moderation.delete_line(context.player.id, id, params.player, params.line)


@route("POST", "/v1/moderation/signup-codes", "createSignupCode", limit="lists", status=201, example={"uses": 20})
async def create_signup_code(
    request: AnyRequest, context: SignedIn, payload: Body[wire.NewSignupCode]
) -> wire.SignupCode:
    """Make a code that lets newcomers in while registration is closed."""
    code, made = await context.node.moderation.signup_code(context.player.id, payload.uses)
    return wire.SignupCode(made.id, made.at, made.uses, code, f"{origin_of(request)}/join#{code}")


@route("GET", "/v1/moderation/signup-codes", "listSignupCodes", limit="lists")
async def list_signup_codes(context: SignedIn, params: Query[PageQuery]) -> wire.SignupCodeList:
    """List the sign-up codes that still work."""
    found, cursor = await context.node.moderation.signup_codes.page("all", params.cursor, params.limit)
    return wire.SignupCodeList(tuple(wire.SignupCode(each.id, each.at, each.uses) for each in found), cursor)


@route("DELETE", "/v1/moderation/signup-codes/{id:str}", "revokeSignupCode", limit="lists", status=204)
async def revoke_signup_code(context: SignedIn, id: FromPath[str]) -> None:
    """End a sign-up code."""
    await context.node.moderation.revoke_signup_code(context.player.id, id)


async def _member(node: Node, id: str) -> wire.Member:
    stored = await node.players.fields(id)
    player = player_in(id, stored)
    ban = wire.Ban(player.ban.reason, player.ban.until) if player.ban else None
    flags = player.program, player.moderator, player.deleted
    ways_in = tokens_in(stored), len(passkeys_in(stored)), "sso" in stored
    return wire.Member(id, player.name, player.created, *flags, ban, player.voided, *ways_in)


async def _recounted(node: Node, id: str) -> wire.Member:
    """In a large store, counting every result again goes on after the answer."""
    await asyncio.wait([node.background.spawn(node.results.recorder.recount())], timeout=_RECOUNT_SECONDS)
    return await _member(node, id)


def _shown(node: Node, records: Sequence[Any], kind: type[T]) -> tuple[T, ...]:
    return tuple(convert(node.withdrawn.scrub(each), kind, from_attributes=True) for each in records)


async def _names(node: Node, records: Iterable[Any]) -> dict[str, str]:
    ids = list({id for each in records for id in (each.by, each.player) if id})
    found = await asyncio.gather(*(node.players.some_fields(id, "name") for id in ids))
    return {id: stored.get("name", id) for id, stored in zip(ids, found, strict=True)}
