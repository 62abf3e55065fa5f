"""Chat, at tables and in tournaments' lobbies."""

from litestar.params import FromPath
from msgspec import convert

from threerows_api.routes.routing import Body, Context, RouteGroup, SignedIn
from threerows_domain.chat_rooms import in_game, readable_rooms
from threerows_domain.refusal import Code, Refusal
from threerows_protocol.chat import ChatLine, ChatLines, NewLine
from threerows_services.chat.lines import latest

route = RouteGroup("Chat")

_EXAMPLE = {"id": "line-1", "text": "Good game"}
_LINE_BYTES = 768
"""The most that Redis holds for a line besides its text: two copies of its id, a name, and overhead."""
_SAYING: list[Code] = ["not_offered", "wrong_status"]


@route("POST", "/v1/tables/{id:str}/chat", "sendChat", limit="chat", status=201, refusals=_SAYING, example=_EXAMPLE)
async def send_chat(context: SignedIn, id: FromPath[str], payload: Body[NewLine]) -> ChatLine:
    """Say something at a table.

    It goes to the room `players` if you have a seat, and otherwise to `spectators`.
    """
    return await _say(context, "table", id, payload)


@route("GET", "/v1/tables/{id:str}/chat", "getChat", limit="lists", refusals=["not_offered"])
async def get_chat(context: Context, id: FromPath[str]) -> ChatLines:
    """Read a table's chat.

    Spectators read both rooms. A seated player reads `spectators` only once the table has ended.
    """
    return await _read(context, "table", id)


@route(
    "POST",
    "/v1/tournaments/{id:str}/chat",
    "sendTournamentChat",
    limit="chat",
    status=201,
    refusals=_SAYING,
    example=_EXAMPLE,
)
async def send_tournament_chat(context: SignedIn, id: FromPath[str], payload: Body[NewLine]) -> ChatLine:
    """Say something in a tournament's lobby."""
    return await _say(context, "tournament", id, payload)


@route("GET", "/v1/tournaments/{id:str}/chat", "getTournamentChat", limit="lists", refusals=["not_offered"])
async def get_tournament_chat(context: Context, id: FromPath[str]) -> ChatLines:
    """Read a tournament's chat."""
    return await _read(context, "tournament", id)


async def _say(context: Context, kind: str, id: str, line: NewLine) -> ChatLine:
    _require_chat(context)
    live = await context.node.streams[kind].open(id)
    size = _LINE_BYTES + len(line.text.encode(errors="replace"))
    await context.node.limits.store(context.caller, size)
    await context.node.limits.take("chat_bytes", context.caller, size)
    said = await context.node.chat.say(live.keys, live.state, context.player, line.id, line.text)
    return convert(said, ChatLine, from_attributes=True)


async def _read(context: Context, kind: str, id: str) -> ChatLines:
    _require_chat(context)
    live = await context.node.streams[kind].open(id)
    _, lines = await context.node.chat.read(live.keys)
    readable = latest(lines, readable_rooms(live.state, context.viewer in in_game(live.state)))
    return ChatLines(convert(readable, tuple[ChatLine, ...], from_attributes=True))


def _require_chat(context: Context) -> None:
    if not context.node.settings.chat:
        raise Refusal("not_offered", "Chat is turned off on this server.")
