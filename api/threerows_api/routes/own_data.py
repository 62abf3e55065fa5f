"""Downloading all that is kept about you."""

from collections.abc import AsyncIterator
from typing import Any

from msgspec import UNSET, convert
from msgspec.json import encode
from msgspec.structs import replace

from threerows_api.routes.context import AnyRequest
from threerows_api.routes.profiles import me_of, tokens_in
from threerows_api.routes.routing import JsonFile, RouteGroup, SignedIn
from threerows_domain.games import GAMES
from threerows_protocol.accounts import OwnData
from threerows_services.node import Node
from threerows_services.players.devices import passkeys_in
from threerows_services.players.player import Player
from threerows_services.results.lists import Filter

route = RouteGroup("Players")

_PAGE = 50


@route("GET", "/v1/me/export", "exportMe", limit="exports")
async def export_me(request: AnyRequest, context: SignedIn) -> JsonFile[OwnData]:
    """Download all that is kept about you, as one file.

    If the server cannot finish, the connection is cut before the body's end.
    """
    node, player = context.node, context.player
    wanted = Filter(games=tuple(GAMES), viewer=player.id, mine=True)
    await node.finder.tables(wanted, None, 1)  # before the status is sent, so that an archive that is away gives a 503
    without_logs = encode(replace(await _without_logs(node, player), tournaments=UNSET, logs=UNSET))

    async def chunks() -> AsyncIterator[bytes]:
        yield without_logs[:-1]
        for name, logs in (b"tournaments", _tournament_logs(node, wanted)), (b"logs", _table_logs(node, wanted)):
            separator = b""
            yield b',"%b":[' % name
            async for log in logs:
                yield separator + log
                separator = b","
            yield b"]"
        yield b"}"

    return JsonFile(request, chunks(), f"threerows-{player.id}.json")


async def _without_logs(node: Node, player: Player) -> OwnData:
    stored, account = await node.players.fields(player.id), await me_of(node, player)
    scrub = node.withdrawn.scrub
    said = [(stream.id, [*map(scrub, lines)]) async for stream, lines in node.chat.lines_of(player.id)]
    found: dict[str, Any] = {
        "account": account,
        "devices": tokens_in(stored, player.device),
        "passkeys": passkeys_in(stored),
        "blocks": account.blocks,
        "address": await node.hosts.address_of(player.id),
        "chat": [{"id": id, "lines": lines} for id, lines in said if lines],
        "reports": [each async for each in node.moderation.reports.each(f"by:{player.id}")],
        "moderation": [
            scrub(each)
            async for each in node.moderation.log.each(f"about:{player.id}")
            if each.action != "close_report"
        ],
    }
    return convert(found, OwnData, from_attributes=True)


async def _table_logs(node: Node, wanted: Filter) -> AsyncIterator[bytes]:
    cursor = None
    while True:
        tables, cursor = await node.finder.tables(wanted, cursor, _PAGE, keep=False)
        async for lines in node.tables.public_logs(tables):
            yield b"[%b]" % lines.rstrip().replace(b"\n", b",")
        if cursor is None:
            return


async def _tournament_logs(node: Node, wanted: Filter) -> AsyncIterator[bytes]:
    cursor, reader = None, node.tournaments.reader
    while True:
        tournaments, cursor = await node.finder.tournaments(wanted, cursor, _PAGE)
        for each in tournaments:
            head, _ = await reader.opening(node.tournaments.keys_of(each.id))
            yield encode([event async for events, _ in reader.events(head, 0, None, each.seq) for event in events])
        if cursor is None:
            return
