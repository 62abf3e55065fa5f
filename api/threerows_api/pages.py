"""The browser client: its pages and files, compressed once and revalidated by ETag."""

import asyncio
import gzip
import re
from collections.abc import Callable
from functools import cache, lru_cache
from hashlib import sha256
from os.path import normpath
from pathlib import Path
from typing import Any, NamedTuple

from litestar import HttpMethod, Request, Response, route
from litestar.exceptions import NotFoundException
from litestar.handlers import HTTPRouteHandler

import threerows_web
from threerows_api import previews
from threerows_api.previews import FRONT, Preview
from threerows_api.routes.context import RequestContext
from threerows_domain.refusal import Refusal

_STATIC = Path(threerows_web.__file__).parent / "static"

# No part may start with a dot, so no name can climb out of the folder.
_FILE_NAME = re.compile(r"(?:[\w-]{1,40}/){0,4}[\w-][\w.-]{0,60}", re.ASCII)

_IMPORT = re.compile(r'^(?:import|export) [^;"]*? from "(\.[^"]+)";', re.MULTILINE)

_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".ts": "text/plain",
    ".txt": "text/plain",
}

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'"
)
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": f"{_POLICY}; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",  # a private table's address is its key
    "Vary": "Accept-Encoding",
    "X-Content-Type-Options": "nosniff",
}

_PREVIEW_SECONDS = 1
_MAIN, _EMBED = "app/main.js", "app/watch/embed.js"

_READ = [HttpMethod.GET, HttpMethod.HEAD]
_AnyRequest = Request[Any, Any, Any]


class _File(NamedTuple):
    plain: bytes
    packed: bytes
    etag: str


@route(
    [
        "/",
        "/p/{player:str}",
        "/new",
        "/leaderboard",
        "/scorer",
        "/rules",
        "/me",
        "/watch",
        "/tv",
        "/replay",
        "/tournaments",
    ],
    http_method=_READ,
)
async def client_page(request: _AnyRequest) -> Response[bytes]:
    """Every screen is the same page, which reads its own address."""
    return _respond(request, _page(_MAIN, FRONT), ".html")


@route("/t/{id:str}", http_method=_READ)
async def table_page(request: _AnyRequest) -> Response[bytes]:
    return await _previewed(request, "table", previews.of_table)


@route(["/tournaments/{id:str}", "/tournaments/{id:str}/projector"], http_method=_READ)
async def tournament_page(request: _AnyRequest) -> Response[bytes]:
    return await _previewed(request, "tournament", previews.of_tournament)


@route("/t/{id:str}/embed", http_method=_READ)
async def embedded_table(request: _AnyRequest) -> Response[bytes]:
    """The one page that may be framed. Its script never acts as a player, and shows no other screen."""
    page = _respond(request, _page(_EMBED, FRONT), ".html")
    page.headers["Content-Security-Policy"] = f"{_POLICY}; frame-ancestors *"
    return page


async def _previewed(request: _AnyRequest, kind: str, preview_of: Callable[[Any], Preview]) -> Response[bytes]:
    """The page with a stream's own title. If that cannot be had at once, the page itself will say why."""
    context = RequestContext(request, None)
    try:
        async with asyncio.timeout(_PREVIEW_SECONDS):
            await context.node.limits.take("reads", context.caller)
            preview = preview_of((await context.node.streams[kind].open(request.path_params["id"])).state)
    except (Refusal, TimeoutError):
        preview = FRONT
    return _respond(request, _page(_MAIN, preview), ".html")


@route("/static/{name:path}", http_method=_READ)
async def static_file(request: _AnyRequest) -> Response[bytes]:
    return serve_file(request, request.path_params["name"].removeprefix("/"))


routes: list[HTTPRouteHandler] = [client_page, table_page, tournament_page, embedded_table, static_file]


def serve_file(request: _AnyRequest, name: str) -> Response[bytes]:
    response = _respond(request, _file(name), Path(name).suffix)
    if name.startswith("sdk/"):
        response.headers["Access-Control-Allow-Origin"] = "*"  # a page on any site may import the SDK
    return response


def _file(name: str) -> _File:
    path = _STATIC / name
    if not (_FILE_NAME.fullmatch(name) and path.suffix in _MEDIA_TYPES and path.is_file()):
        raise NotFoundException("There is no such file.")
    return _read(name, path.stat().st_mtime_ns)


def _respond(request: _AnyRequest, file: _File, suffix: str) -> Response[bytes]:
    headers = {**_HEADERS, "ETag": f'W/"{file.etag}"'}
    media_type = _MEDIA_TYPES[suffix]
    if f'"{file.etag}"' in request.headers.get("if-none-match", ""):
        return Response(b"", status_code=304, headers=headers, media_type=media_type)
    body = file.plain
    if _takes_gzip(request.headers.get("accept-encoding", "")):
        body, headers["Content-Encoding"] = file.packed, "gzip"
    return Response(body, headers=headers, media_type=media_type)


def _takes_gzip(accepted: str) -> bool:
    codings = accepted.lower().replace(" ", "").split(",")
    return any(re.fullmatch(r"gzip(;q=(?!0\.?0*$).+)?", coding) for coding in codings)


@lru_cache(maxsize=256)
def _read(name: str, modified: int) -> _File:
    """`modified` is only part of the cache's key: an edited file is served without a restart."""
    return _packed((_STATIC / name).read_bytes())


def _page(entry: str, preview: Preview) -> _File:
    """The page that runs this module. It is made anew for each request, since a title may hold a name."""
    page = _file("index.html").plain.replace(b"<!-- modules -->", _modules(entry).encode())
    return _packed(page.replace(b"<!-- preview -->", preview.tags().encode()))


def _packed(plain: bytes) -> _File:
    return _File(plain, gzip.compress(plain, mtime=0), sha256(plain).hexdigest()[:20])


@cache
def _modules(entry: str) -> str:
    """Unbundled modules would arrive one level of imports at a time; named up front, they come together."""
    names = sorted(module.relative_to(_STATIC).as_posix() for module in _imported_by(_STATIC / entry))
    preloads = "".join(f'<link rel="modulepreload" href="/static/{name}" />' for name in names)
    return f'{preloads}<script type="module" src="/static/{entry}"></script>'


def _imported_by(first: Path) -> set[Path]:
    """Every module that loads with this one. A screen that is imported only when it is shown does not."""
    found: set[Path] = set()
    waiting = [first]
    while waiting:
        module = waiting.pop()
        imported = {Path(normpath(module.parent / name)) for name in _IMPORT.findall(module.read_text("utf-8"))}
        waiting.extend(imported - found)
        found |= imported
    return found
