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
from threerows_services.node import Node
from threerows_services.redis.own import disk_is_full
from threerows_services.redis.store import ReadOnly

route = RouteGroup("Service")

_openapi, _asyncapi = cache(specs.openapi), cache(specs.asyncapi)


@route("GET", "/healthz", "getHealth")
async def get_health() -> State:
    """Is the process alive?"""
    return State("ok")


@route("GET", "/readyz", "getReadiness", refusals=["unavailable"])
async def get_readiness(request: AnyRequest) -> State:
    """Can it reach Redis, and write there?"""
    node: Node = request.app.state.node
    if trouble := await node.store.trouble():
        if disk_is_full(node.settings):
            raise Unavailable(trouble.cause, "The server's disk is full. It carries on once there is room.")
        problem = (
            "The server's Redis is read-only." if isinstance(trouble, ReadOnly) else "The server cannot use Redis."
        )
        raise Unavailable(trouble.cause, problem)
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
