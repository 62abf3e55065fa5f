"""Health checks."""

from threerows_api.routes.context import AnyRequest
from threerows_api.routes.routing import RouteGroup
from threerows_protocol.bodies import State
from threerows_services.errors import Unavailable
from threerows_services.node import Node
from threerows_services.redis.own import disk_is_full
from threerows_services.redis.primaries import ReadOnly

route = RouteGroup("Service")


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
