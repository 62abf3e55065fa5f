"""Health checks and the specifications."""

from functools import cache
from typing import Any

from litestar import Response

from threerows_api.pages import serve_file
from threerows_api.routes.context import AnyRequest
from threerows_api.routes.routing import RouteGroup
from threerows_protocol import specs
from threerows_protocol.bodies import State
from threerows_services.errors import Unavailable

route = RouteGroup("Service")

_openapi, _asyncapi = cache(specs.openapi), cache(specs.asyncapi)


@route("GET", "/healthz", "getHealth")
async def get_health() -> State:
    """Is the process alive?"""
    return State("ok")


@route("GET", "/readyz", "getReadiness", refusals=["unavailable"])
async def get_readiness(request: AnyRequest) -> State:
    """Can it reach Redis?"""
    if not await request.app.state.node.store.reachable():
        raise Unavailable("Redis does not answer", "The server cannot reach Redis.")
    return State("ok")


@route("GET", "/openapi.json", "getOpenApi")
async def get_openapi() -> dict[str, Any]:
    """Get this document."""
    return _openapi()


@route("GET", "/asyncapi.json", "getAsyncApi")
async def get_asyncapi() -> dict[str, Any]:
    """Get the sockets' AsyncAPI document."""
    return _asyncapi()


@route("GET", "/docs", "getDocs", media_type="text/html")
async def get_docs(request: AnyRequest) -> Response[bytes]:
    """Read both documents as a page."""
    return serve_file(request, "sdk/docs.html")
