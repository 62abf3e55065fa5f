"""The browser client: its pages and files, compressed once and revalidated by ETag."""

import gzip
import re
from functools import lru_cache
from hashlib import sha256
from os.path import normpath
from pathlib import Path
from typing import Any, NamedTuple

from litestar import HttpMethod, Request, Response, route
from litestar.exceptions import NotFoundException
from litestar.handlers import HTTPRouteHandler

import threerows_web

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

_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",  # a private table's address is its key
    "Vary": "Accept-Encoding",
    "X-Content-Type-Options": "nosniff",
}

_READ = [HttpMethod.GET, HttpMethod.HEAD]
_AnyRequest = Request[Any, Any, Any]


class _File(NamedTuple):
    plain: bytes
    packed: bytes
    etag: str


@route(
    ["/", "/t/{table:str}", "/p/{player:str}", "/new", "/leaderboard", "/scorer", "/rules", "/me"], http_method=_READ
)
async def client_page(request: _AnyRequest) -> Response[bytes]:
    """Every screen is the same page, which reads its own address."""
    return serve_file(request, "index.html")


@route("/static/{name:path}", http_method=_READ)
async def static_file(request: _AnyRequest) -> Response[bytes]:
    return serve_file(request, request.path_params["name"].removeprefix("/"))


routes: list[HTTPRouteHandler] = [client_page, static_file]


def serve_file(request: _AnyRequest, name: str) -> Response[bytes]:
    path = _STATIC / name
    if not (_FILE_NAME.fullmatch(name) and path.suffix in _MEDIA_TYPES and path.is_file()):
        raise NotFoundException("There is no such file.")
    file = _read(path, path.stat().st_mtime_ns)
    headers = {**_HEADERS, "ETag": f'W/"{file.etag}"'}
    if name.startswith("sdk/"):
        headers["Access-Control-Allow-Origin"] = "*"  # a page on any site may import the SDK
    media_type = _MEDIA_TYPES[path.suffix]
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
def _read(path: Path, modified: int) -> _File:
    """`modified` is only part of the cache's key: an edited file is served without a restart."""
    plain = path.read_bytes()
    if path == _STATIC / "index.html":
        plain = plain.replace(b"<!-- modules -->", _preloads().encode())
    return _File(plain, gzip.compress(plain, mtime=0), sha256(plain).hexdigest()[:20])


def _preloads() -> str:
    """Unbundled modules would arrive one level of imports at a time; named up front, they come together."""
    names = sorted(module.relative_to(_STATIC).as_posix() for module in _imported_by(_STATIC / "app" / "main.js"))
    return "".join(f'<link rel="modulepreload" href="/static/{name}" />' for name in names)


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
