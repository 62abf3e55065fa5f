"""What every route needs of its request: the node, who is asking, and the input."""

from functools import cache
from typing import Any, TypeVar

from litestar import Request, Response
from msgspec import ValidationError, convert
from msgspec.json import Decoder, encode

from threerows_domain.messages import Seat
from threerows_domain.refusal import Refusal
from threerows_domain.table.state import Table
from threerows_protocol.commands import malformed, read
from threerows_services.limits.rates import Caller
from threerows_services.node import Node
from threerows_services.people.players import Player

AnyRequest = Request[Any, Any, Any]
Json = Response[bytes]
T = TypeVar("T")


class Visit:
    def __init__(self, request: AnyRequest, player: Player | None) -> None:
        self.node: Node = request.app.state.node
        self.viewer = player.id if player else None
        peer = request.client.host if request.client else ""
        address = request.app.state.callers.address(peer, request.headers.getall("x-forwarded-for", []))
        self.caller = Caller(address, self.viewer)
        self._request = request
        self._player = player

    @property
    def player(self) -> Player:
        if self._player is None:
            raise Refusal("unauthorized", "This needs a token: send `Authorization: Bearer TOKEN`.")
        return self._player

    def seat_at(self, table: Table) -> Seat | None:
        return table.seat_of(self.viewer)

    async def body(self, type: type[T]) -> T:
        body: T = read(_decoder(type), await self._request.body())  # type: ignore[arg-type]
        return body

    def query(self, type: type[T]) -> T:
        given = {name: value for name, value in self._request.query_params.items() if value}
        try:
            return convert(given, type, strict=False)
        except ValidationError as error:
            raise malformed(error) from None


async def visit(request: AnyRequest, limit: str | None = None) -> Visit:
    """Check the token, if there is one, and count the request against `limit`."""
    visiting = Visit(request, None)
    if (authorization := request.headers.get("authorization")) is not None:
        scheme, _, token = authorization.partition(" ")
        if scheme.lower() != "bearer":
            raise Refusal("unauthorized", "Send the token as `Authorization: Bearer TOKEN`.")
        try:
            visiting = Visit(request, await visiting.node.players.authenticate(token.strip()))
        except Refusal as refusal:
            if refusal.code == "unauthorized":
                await visiting.node.limits.take("reads", visiting.caller)
            raise
    if limit:
        await visiting.node.limits.take(limit, visiting.caller)
    return visiting


def answer(body: object, status: int = 200, **headers: str) -> Json:
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    # Most answers depend on who asks, and some hold a token or hidden cards.
    return Response(
        encode(body), status_code=status, media_type="application/json", headers={"cache-control": "no-store", **named}
    )


@cache
def _decoder(type: Any) -> "Decoder[Any]":
    return Decoder(type)
