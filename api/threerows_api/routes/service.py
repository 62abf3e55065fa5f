"""Health checks and the specifications."""

from functools import cache

from litestar import get, head
from msgspec import Raw
from msgspec.json import encode

from threerows_api.routes.visit import AnyRequest, Json, answer
from threerows_protocol import specs
from threerows_protocol.bodies import State
from threerows_services.errors import Unavailable


@get("/healthz")
async def alive() -> Json:
    return answer(State("ok"))


@get("/readyz")
async def ready(request: AnyRequest) -> Json:
    if not await request.app.state.node.store.reachable():
        raise Unavailable("Redis does not answer", "The server cannot reach Redis.")
    return answer(State("ok"))


@get("/openapi.json")
async def openapi() -> Json:
    return answer(_documents()[0])


@get("/asyncapi.json")
async def asyncapi() -> Json:
    return answer(_documents()[1])


@cache
def _documents() -> tuple[Raw, Raw]:
    return Raw(encode(specs.openapi())), Raw(encode(specs.asyncapi()))


@head(["/healthz", "/readyz"])
async def probe(request: AnyRequest) -> None:
    """For uptime monitors, which ask with HEAD."""
    if request.url.path.startswith("/readyz"):
        await ready.fn(request)


routes = [alive, ready, openapi, asyncapi]
