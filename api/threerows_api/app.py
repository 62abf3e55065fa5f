"""The Litestar app. Sockets do not pass through it: see `socket/`."""

from collections.abc import Iterator, Sequence

from litestar import Litestar, Response
from litestar.config.cors import CORSConfig
from litestar.datastructures import State
from litestar.handlers import HTTPRouteHandler

from threerows_api import pages, problems
from threerows_api.callers import Callers
from threerows_api.endpoints import ROUTE_GROUPS
from threerows_protocol.commands import MAX_MESSAGE_BYTES
from threerows_services.node import Node


def make_app(node: Node, callers: Callers) -> Litestar:
    handlers = [*(route.handler() for group in ROUTE_GROUPS for route in group.routes), *pages.routes]
    return Litestar(
        [*_options_handlers(handlers), *handlers],
        state=State({"node": node, "callers": callers}),
        # Any origin is safe by default: there are no cookies, so another site cannot act as the player.
        cors_config=CORSConfig(
            allow_origins=callers.origins, expose_headers=["Retry-After", "Location", "X-Request-Id"]
        ),
        exception_handlers={Exception: problems.respond},
        request_max_body_size=MAX_MESSAGE_BYTES,
        openapi_config=None,
        logging_config=None,
    )


def _options_handlers(handlers: Sequence[HTTPRouteHandler]) -> Iterator[HTTPRouteHandler]:
    """Where several handlers share a path, Litestar's own answer to OPTIONS names only the first one's methods."""
    for path in dict.fromkeys(path for handler in handlers for path in handler.paths):
        methods = {method for handler in handlers if path in handler.paths for method in handler.http_methods}
        yield _options_handler(path, ", ".join(sorted({"OPTIONS", *methods})))


def _options_handler(path: str, allow: str) -> HTTPRouteHandler:
    async def options() -> Response[None]:
        return Response(None, headers={"Allow": allow})

    return HTTPRouteHandler(path, http_method="OPTIONS", status_code=204)(options)
