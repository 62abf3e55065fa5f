"""Who is asking: a request's node, address and player."""

from typing import Any

from litestar import Request

from threerows_api.pacing import Pacer, Turn
from threerows_domain.messages import Actor, Command, Seat
from threerows_domain.refusal import Refusal
from threerows_domain.table.state import Table
from threerows_services.errors import Unauthorized
from threerows_services.eventstore.live import LiveStream
from threerows_services.eventstore.streams import perform
from threerows_services.limits.rates import Caller
from threerows_services.node import Node
from threerows_services.players.player import Player

AnyRequest = Request[Any, Any, Any]


class RequestContext:
    """The node that serves a request, and who sent it. `viewer` is their player id, or `None` for a spectator."""

    def __init__(self, request: AnyRequest, player: Player | None) -> None:
        self.node: Node = request.app.state.node
        self.viewer = player.id if player else None
        peer = request.client.host if request.client else ""
        address = request.app.state.callers.address(peer, request.headers.getall("x-forwarded-for", []))
        self.caller = Caller(address, self.viewer)
        self._player = player
        self._pacer: Pacer = request.app.state.callers.pacer

    @property
    def player(self) -> Player:
        return self.require_player()

    def require_player(self) -> Player:
        if self._player is None:
            raise Unauthorized("missing", "This needs a token: send `Authorization: Bearer TOKEN`.")
        return self._player

    def require_moderator(self) -> None:
        if not (self._player and self._player.moderator):
            raise Refusal("not_moderator", "Only a moderator can do that.")

    def turn(self) -> Turn:
        return self._pacer.turn(self.caller)

    async def send(self, live: LiveStream[Any], actor: Actor, command: Command) -> int:
        """A command of the caller's, whose storage counts against them."""
        self.node.limits.require("storage", self.caller)
        return await perform(live, actor, command, payer=self.caller)

    def seat_at(self, table: Table) -> Seat | None:
        return table.seat_of(self.viewer)


async def authenticate(request: AnyRequest) -> RequestContext:
    """Check the token, if there is one. A wrong one counts against its address, so that guessing is slow."""
    authorization = request.headers.get("authorization")
    if authorization is None:
        return RequestContext(request, None)
    scheme, _, token = authorization.partition(" ")
    if scheme.lower() != "bearer":
        raise Unauthorized("missing", "Send the token as `Authorization: Bearer TOKEN`.")
    node: Node = request.app.state.node
    try:
        return RequestContext(request, await node.tokens.authenticate(token.strip()))
    except Unauthorized:
        await node.limits.take("reads", RequestContext(request, None).caller)
        raise
