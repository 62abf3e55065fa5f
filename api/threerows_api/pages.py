"""The browser client: its pages, which are never cached, and its files, which are cached for good."""

import asyncio
from collections.abc import Callable
from html import escape
from posixpath import splitext
from typing import Any

from litestar import HttpMethod, Response, route
from litestar.exceptions import NotFoundException
from litestar.handlers import HTTPRouteHandler
from msgspec.json import encode

from threerows_api import previews
from threerows_api.build import MEDIA_TYPES, current_build
from threerows_api.compression import Compressed, takes_gzip
from threerows_api.previews import FRONT, Preview
from threerows_api.routes.context import AnyRequest, RequestContext
from threerows_api.site import origin_of, server_info
from threerows_domain.refusal import Refusal
from threerows_domain.table.state import Table

_SCREENS = {
    "/": "pages/lobby.js",
    "/p/{player:str}": "pages/player.js",
    "/new": "pages/new-table.js",
    "/leaderboard": "pages/leaderboard.js",
    "/scorer": "scorer/page.js",
    "/analyse": "study/board.js",
    "/practice": "study/practice.js",
    "/t/{id:str}/review": "study/review.js",
    "/rules": "pages/rules.js",
    "/me": "account/page.js",
    "/sign-in": "account/arriving.js",
    "/join": "account/arriving.js",
    "/admin": "admin/page.js",
    "/watch": "watch/page.js",
    "/tv": "watch/tv.js",
    "/replay": "watch/saved.js",
    "/tournaments": "tournament/list-page.js",
    "/tournaments/new": "tournament/new-page.js",
}
"""The module of each screen whose page is the same for everyone. `app/main.js` has the same paths."""

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "manifest-src 'self'; base-uri 'none'; form-action 'none'"
)
_HEADERS = {"Cache-Control": "no-cache", "Vary": "Accept-Encoding", "X-Content-Type-Options": "nosniff"}
_DOCUMENT_HEADERS = _HEADERS | {
    "Content-Security-Policy": f"{_POLICY}; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",  # a private table's address is its key
}
_FOR_GOOD = "public, max-age=31536000, immutable"

_STREAM_SECONDS = 1
_READ = [HttpMethod.GET, HttpMethod.HEAD]


def _page_route(path: str) -> HTTPRouteHandler:
    return route(path, http_method=_READ, middleware=[Compressed])


def _screen_route(path: str, module: str) -> HTTPRouteHandler:
    async def screen(request: AnyRequest) -> Response[bytes]:
        return _client_page(request, FRONT, "main.js", module)

    return _page_route(path)(screen)


@_page_route("/t/{id:str}")
async def table_page(request: AnyRequest) -> Response[bytes]:
    table = await _state(request, "table")
    return _client_page(request, _preview(table, previews.of_table), "main.js", "table/page.js", *_table_modules(table))


@_page_route("/t/{id:str}/embed")
async def embedded_table(request: AnyRequest) -> Response[bytes]:
    """The one page that may be framed. Its script never acts as a player, and shows no other screen."""
    response = _client_page(request, FRONT, "watch/embed.js", *_table_modules(await _state(request, "table")))
    response.headers["Content-Security-Policy"] = _POLICY  # even `frame-ancestors *` would refuse a page on disk
    return response


@_page_route("/tournaments/{id:str}")
async def tournament_page(request: AnyRequest) -> Response[bytes]:
    preview = _preview(await _state(request, "tournament"), previews.of_tournament)
    return _client_page(request, preview, "main.js", "tournament/page.js")


@_page_route("/tournaments/{id:str}/projector")
async def projector_page(request: AnyRequest) -> Response[bytes]:
    preview = _preview(await _state(request, "tournament"), previews.of_tournament)
    return _client_page(request, preview, "main.js", "tournament/projector.js")


@route("/static/{name:path}", http_method=_READ)
async def static_file(request: AnyRequest) -> Response[bytes]:
    """`/static/BUILD/NAME` never changes, and `/static/NAME` is the current build's."""
    build, path = current_build(), request.path_params["name"].removeprefix("/")
    name = path.removeprefix(f"{build.id}/")
    if name not in build.files:
        # It may be another build's, which the next node has: no cache may keep this answer.
        raise NotFoundException("There is no such file.", headers={"Cache-Control": "no-store"})
    file, suffix = build.files[name], splitext(name)[1]
    headers = dict(_HEADERS if suffix in (".js", ".css", ".png") else _DOCUMENT_HEADERS)
    if name.startswith("sdk/"):
        headers["Access-Control-Allow-Origin"] = "*"  # a page on any site may import the SDK
    if name != path:
        headers["Cache-Control"] = _FOR_GOOD
    else:
        headers["ETag"] = f'W/"{build.id}"'
        if f'"{build.id}"' in request.headers.get("if-none-match", ""):
            return Response(b"", status_code=304, headers=headers, media_type=MEDIA_TYPES[suffix])
    if takes_gzip(request.headers):
        return Response(file.packed, headers=headers | {"Content-Encoding": "gzip"}, media_type=MEDIA_TYPES[suffix])
    return Response(file.plain, headers=headers, media_type=MEDIA_TYPES[suffix])


routes: list[HTTPRouteHandler] = [
    *(_screen_route(path, module) for path, module in _SCREENS.items()),
    table_page,
    embedded_table,
    tournament_page,
    projector_page,
    static_file,
]


def page(name: str, head: str = "") -> Response[bytes]:
    """An HTML file with `head` in it, and the current build's id in place of each BUILD in an address."""
    build = current_build()
    html = build.files[name].plain.decode().replace("<!-- head -->", head)
    html = html.replace('"/static/BUILD/', f'"/static/{build.id}/')
    return Response(html.encode(), headers=dict(_DOCUMENT_HEADERS), media_type="text/html")


def _client_page(request: AnyRequest, preview: Preview, script: str, *screen: str) -> Response[bytes]:
    """Modules would arrive one level of imports at a time. Named in the page, they are all asked for at once."""
    modules = current_build().modules([f"app/{name}" for name in (script, *screen)])
    preloads = "".join(f'<link rel="modulepreload" href="/static/BUILD/{name}" />' for name in modules)
    server = f'<meta name="server" content="{escape(encode(server_info(request)).decode())}" />'
    start = f'<script type="module" src="/static/BUILD/app/{script}"></script>'
    return page("index.html", preview.tags(origin_of(request), request.url.path) + server + preloads + start)


async def _state(request: AnyRequest, kind: str) -> Any:
    """The table or tournament in the address. If that cannot be had at once, the page itself will say why."""
    context = RequestContext(request, None)
    if context.node.settings.members_only:  # a page is asked for with no token
        return None
    try:
        async with asyncio.timeout(_STREAM_SECONDS):
            await context.node.limits.take("reads", context.caller)
            return (await context.node.streams[kind].open(request.path_params["id"])).state
    except (Refusal, TimeoutError):
        return None


def _preview(state: Any, preview_of: Callable[[Any], Preview]) -> Preview:
    return FRONT if state is None else preview_of(state)


def _table_modules(table: Table | None) -> list[str]:
    """Only those for its game and its state. A game's folder in the client is named after the package of its rules."""
    if table is None:
        return []
    folder = type(table.game).__module__.split(".")[-2].replace("_", "-")
    modules = [f"games/{folder}/index.js"]
    if not table.hand:
        modules.append("table/waiting-room.js")
    if table.settings.tournament:
        modules.append("tournament/at-table.js")
    return modules
