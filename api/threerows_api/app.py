"""The Litestar app. Sockets do not pass through it: see `socket/wire.py`."""

from litestar import Litestar
from litestar.config.cors import CORSConfig
from litestar.datastructures import State

from threerows_api import pages, problems
from threerows_api.callers import Callers
from threerows_api.routes import logs, people, rules, service, tables
from threerows_protocol.commands import MAX_MESSAGE_BYTES
from threerows_services.node import Node

API_ROUTES = [*tables.routes, *logs.routes, *people.routes, *rules.routes, *service.routes]


def make_app(node: Node, callers: Callers) -> Litestar:
    return Litestar(
        [*API_ROUTES, service.probe, *pages.routes],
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
