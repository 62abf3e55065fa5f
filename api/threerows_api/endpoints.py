"""Every HTTP route of the protocol, and the routes that serve its specifications."""

from functools import cache
from typing import Any

from litestar import Response

from threerows_api.openapi import document
from threerows_api.pages import page
from threerows_api.routes import (
    chat,
    finding,
    logs,
    matchmaking,
    moderation,
    own_data,
    players,
    push,
    results,
    rules,
    service,
    sign_in,
    study,
    tables,
    tournaments,
)
from threerows_api.routes.routing import RouteGroup
from threerows_protocol.specs import asyncapi

route = RouteGroup("Service")

ROUTE_GROUPS = [
    players.route,
    own_data.route,
    sign_in.route,
    push.route,
    tables.route,
    matchmaking.route,
    finding.route,
    results.route,
    logs.route,
    study.of_table,
    study.route,
    tournaments.route,
    chat.route,
    moderation.route,
    rules.route,
    service.route,
    route,
]


_asyncapi = cache(asyncapi)


@cache
def openapi() -> dict[str, Any]:
    return document(ROUTE_GROUPS)


@route("GET", "/openapi.json", "getOpenApi")
async def get_openapi() -> dict[str, Any]:
    """Get this document."""
    return openapi()


@route("GET", "/asyncapi.json", "getAsyncApi")
async def get_asyncapi() -> dict[str, Any]:
    """Get the sockets' AsyncAPI document."""
    return _asyncapi()


@route("GET", "/docs", "getDocs", media_type="text/html")
async def get_docs() -> Response[bytes]:
    """Read both documents as a page."""
    return page("sdk/docs.html")
