"""Declaring a route: one decorated handler, from which Litestar serves it and `openapi.py` describes it.

A handler may take these, which are checked in this order:

- `context: Context`, or `context: SignedIn` if it needs a token: the token, then the route's rate limit, then who may
  ask (see `Route.admit`), then the address's turn (see `pacing.py`), which a command never waits for;
- `payload: Body[SomeStruct]`, or `params: Query[SomeStruct]`;
- Litestar's own `FromPath[str]`, header parameters and `request`.

The body and the query are dependencies, not Litestar's `data` and `FromQuery`. Those are read before the token is
checked, would take `"2"` for 2 in a body, and would refuse the empty `?cursor=` that a form sends.
"""

from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Generic, Literal, TypeAlias, TypedDict, TypeVar, Unpack, get_origin, get_type_hints

from litestar import Response
from litestar.datastructures import CacheControlHeader
from litestar.di import NamedDependency, Provide
from litestar.handlers import HTTPRouteHandler
from litestar.params import SkipValidation
from litestar.response import Stream
from litestar.types import Empty
from msgspec import ValidationError, convert
from msgspec.json import Decoder

from threerows_api.compression import Compressed
from threerows_api.routes.context import AnyRequest, RequestContext, authenticate
from threerows_domain.messages import Command
from threerows_domain.refusal import Code
from threerows_domain.table.codec import union
from threerows_protocol.commands import COMMANDS, malformed, read
from threerows_services.errors import Unauthorized

T = TypeVar("T")
Handler = TypeVar("Handler", bound=Callable[..., Awaitable[Any]])
ErrorHandler = Callable[[AnyRequest, Exception], Response[bytes]]
Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE"]

JSON_LINES = "application/x-ndjson"
_NEEDS_TOKEN = "needs a token"

Body: TypeAlias = NamedDependency[SkipValidation[T]]
Query: TypeAlias = NamedDependency[SkipValidation[T]]
Context: TypeAlias = NamedDependency[SkipValidation[RequestContext]]
SignedIn: TypeAlias = Annotated[Context, _NEEDS_TOKEN]

# Most answers depend on who asks, and some hold a token or hidden cards.
_NO_STORE = CacheControlHeader(no_store=True)


class JsonLines(Stream, Generic[T]):
    """A streamed answer with one `T` on each line, made at its caller's pace. For HEAD, nothing is read."""

    _DISPOSITION = "inline"

    def __init__(self, request: AnyRequest, chunks: AsyncIterator[bytes], filename: str) -> None:
        headers = {"content-disposition": f'{self._DISPOSITION}; filename="{filename}"'}
        paced = request.app.state.callers.pacer.paced(request.state.caller, chunks)
        super().__init__(() if request.method == "HEAD" else paced, headers=headers)


class JsonFile(JsonLines[T]):
    """The same for one long `T`, which a browser saves."""

    _DISPOSITION = "attachment"


class RouteOptions(TypedDict, total=False):
    """What a handler's signature cannot say. `Route` explains each."""

    limit: str
    bytes_per_count: int
    status: int
    pending: type
    media_type: str
    refusals: Sequence[Code]
    example: Mapping[str, Any]
    upload: bool
    only_reads: bool
    public: bool
    on_error: ErrorHandler


@dataclass(frozen=True)
class Route:
    """One operation of the API. Its handler's docstring is its summary and description."""

    method: Method
    path: str
    operation_id: str
    function: Callable[..., Awaitable[Any]]
    limit: str | None = None
    """The rate limit that a request counts against."""
    bytes_per_count: int | None = None
    """Where a longer body is more work: it counts once more for each so many bytes."""
    status: int = 200
    pending: type | None = None
    """The body of a 202, if the route can ask the client to come back."""
    media_type: str = "application/json"
    refusals: Sequence[Code] = ()
    """The codes that are particular to this route."""
    example: Mapping[str, Any] = field(default_factory=dict)
    """A request body."""
    upload: bool = False
    """The body is a file, which the handler reads and bounds itself."""
    only_reads: bool = False
    """A POST whose answer is compressed as a GET's is. Not for a move, which would wait for that, nor for an answer
    with a token, which its compressed length could give away."""
    public: bool = False
    """It says nothing of any game or player, so even a server for members only answers anyone."""
    on_error: ErrorHandler | None = None

    @cached_property
    def annotations(self) -> dict[str, Any]:
        return get_type_hints(self.function, include_extras=True)

    @property
    def body(self) -> Any:
        return self._input("payload")

    @property
    def query(self) -> Any:
        return self._input("params")

    @cached_property
    def token(self) -> Literal["required", "optional", "unused"]:
        if "context" not in self.annotations:
            return "unused"
        needed = self.for_moderators or _NEEDS_TOKEN in self.annotations["context"].__metadata__
        return "required" if needed else "optional"

    @property
    def for_moderators(self) -> bool:
        return self.path.startswith("/v1/moderation/")

    def admit(self, context: RequestContext) -> None:
        """A route is closed unless it says otherwise, so a new one cannot be left open by mistake."""
        if context.node.settings.members_only and not (self.public or context.viewer):
            raise Unauthorized("missing", "This server is for its members. Sign in first.")
        if self.for_moderators:
            context.require_moderator()
        if self.token == "required":
            context.require_player()

    def handler(self) -> HTTPRouteHandler:
        providers = {
            "context": self.token != "unused" and self._context_provider(),
            "payload": self.body and _body_provider(self.body),
            "params": self.query and _query_provider(self.query),
        }
        return HTTPRouteHandler(
            self.path,
            http_method=["GET", "HEAD"] if self.method == "GET" else [self.method],
            operation_id=self.operation_id,
            status_code=self.status,
            media_type=JSON_LINES if get_origin(self.annotations["return"]) is JsonLines else self.media_type,
            cache_control=_NO_STORE if self.media_type == "application/json" else None,
            request_max_body_size=None if self.upload else Empty,
            dependencies={name: Provide(provider) for name, provider in providers.items() if provider},
            middleware=[Compressed] if self.method == "GET" or self.only_reads else None,
            exception_handlers={Exception: self.on_error} if self.on_error else None,
        )(self.function)

    def _input(self, name: str) -> Any:
        return self.annotations[name].__origin__ if name in self.annotations else None

    def _context_provider(self) -> Callable[..., AsyncGenerator[RequestContext, None]]:
        async def provide_context(request: AnyRequest) -> AsyncGenerator[RequestContext, None]:
            context = await authenticate(request)
            request.state.caller = context.caller
            if self.limit:
                extra = len(await request.body()) // self.bytes_per_count if self.bytes_per_count else 0
                await context.node.limits.take(self.limit, context.caller, 1 + extra)
            self.admit(context)
            if self.limit in (None, "commands"):
                yield context
            else:
                async with context.turn():
                    yield context

        return provide_context


def _body_provider(kind: Any) -> Callable[..., Awaitable[Any]]:
    decoder = Decoder(union(COMMANDS) if kind is Command else kind)

    # Asking for `context` puts its checks first.
    async def provide_body(request: AnyRequest, context: Context) -> Any:
        return read(decoder, await request.body())

    return provide_body


def _query_provider(kind: Any) -> Callable[..., Awaitable[Any]]:
    async def provide_query(request: AnyRequest, context: Context) -> Any:
        try:
            return convert({name: value for name, value in request.query_params.items() if value}, kind, strict=False)
        except ValidationError as error:
            raise malformed(error) from None

    return provide_query


class RouteGroup:
    """The routes of one module, under one tag of the OpenAPI document."""

    def __init__(self, tag: str) -> None:
        self.tag = tag
        self.routes: list[Route] = []

    def __call__(
        self, method: Method, path: str, operation_id: str, **options: Unpack[RouteOptions]
    ) -> Callable[[Handler], Handler]:
        def declare(function: Handler) -> Handler:
            self.routes.append(Route(method, path, operation_id, function, **options))
            return function

        return declare
