"""One socket's conversation, as a state machine with no I/O: hello, then frames routed to its subscriptions.

AWAITING_HELLO ──> AUTHENTICATING ──> OPEN ──> DRAINING          any state ──> CLOSED
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from enum import Enum, auto
from typing import Any, ClassVar, Protocol

from msgspec import Struct
from msgspec.json import Decoder, encode

from threerows_api.problems import problem
from threerows_api.socket.subscription import READY, WAITING, Refused, Subscription
from threerows_api.socket.topic import TABLES, Topic
from threerows_api.socket.transport import Transport
from threerows_domain.messages import Actor, Command, CommandId
from threerows_domain.refusal import Refusal
from threerows_domain.table.codec import union
from threerows_protocol.commands import COMMANDS, MAX_MESSAGE_BYTES, read, require_id
from threerows_protocol.frames import Close, Error, Hello, Ping, Pong
from threerows_services.players.player import Player

HELLO_SECONDS = 10
_CLOSES = {
    "bad_request": Close.BAD_HELLO,
    "unauthorized": Close.WRONG_TOKEN,
    "not_found": Close.NO_TABLE,
    "damaged": Close.NO_TABLE,
}


class State(Enum):
    """Where a connection is in its conversation."""

    AWAITING_HELLO = auto()
    AUTHENTICATING = auto()
    OPEN = auto()
    DRAINING = auto()
    """The server is stopping: the commands under way are answered, and nothing more is read."""
    CLOSED = auto()


AWAITING_HELLO, AUTHENTICATING, OPEN, DRAINING, CLOSED = State


class Services(Protocol):
    """The I/O that a connection asks for. No answer comes during the call that asks."""

    def authenticate(self, token: str | None) -> None:
        """Answered by `Connection.on_authenticated`, or `refuse`."""

    def start(self, subscription: Subscription, *, resync: bool = False) -> None:
        """Send a backlog. Answered by `Subscription.on_caught_up`, or `Connection.on_failed`."""

    def stop(self, subscription: Subscription) -> None: ...

    def submit(self, subscription: Subscription, actor: Actor, command: Command) -> None:
        """Answered by `Subscription.on_outcome`. Raises `Refusal`."""

    def set_available(self, games: tuple[str, ...]) -> None: ...

    def record_error(self, subscription: Subscription | None, code: str) -> None: ...


class Connection(ABC):
    """What both kinds of socket share. A frame is `None` if it was binary."""

    _HELLO: ClassVar["Decoder[Any]"]
    _MOST_QUEUED: ClassVar[int]
    """With this many frames waiting, or a KiB for each, the socket is not read until they have been taken."""

    def __init__(self, transport: Transport, services: Services, clock: Callable[[], int]) -> None:
        self.transport = transport
        self.state = AWAITING_HELLO
        self.hello: Any = None
        self.player: str | None = None
        self.subscriptions: dict[tuple[str, str], Subscription] = {}
        """By kind and id."""
        self._services = services
        self._clock = clock
        self._actor: Actor | None = None
        self._count_frame: Callable[[], None] | None = None
        self._early: list[bytes | None] = []
        self._queued_frames = self._queued_bytes = 0
        self._paused = False

    def receive(self, frame: bytes | None) -> None:
        if self.state is OPEN:
            self._dispatch(frame)
        elif self.state is AUTHENTICATING:
            self._early.append(frame)
            self.on_queued(1, len(frame or b""))
        elif self.state is AWAITING_HELLO:
            try:
                self.hello = self._read_hello(frame or b"")
            except Refusal as refusal:
                self.refuse(refusal)
            else:
                self.state = AUTHENTICATING
                self._services.authenticate(self.hello.token)

    def on_hello_overdue(self) -> None:
        if self.state is AWAITING_HELLO:
            self.close(Close.BAD_HELLO, f"Send hello within {HELLO_SECONDS} seconds.")

    def on_authenticated(self, actor: Actor | None, count_frame: Callable[[], None] | None) -> None:
        """`count_frame` raises `Refusal` while the client is over its rate."""
        if self.state is AUTHENTICATING:
            self.state, self._actor, self._count_frame = OPEN, actor, count_frame
            self.player = actor.id if actor else None
            self._opened()
            early, self._early = self._early, []
            for frame in early:
                self.receive(frame)
            self.on_queued(-len(early), -sum(len(frame or b"") for frame in early))

    def on_player_changed(self, player: Player) -> None:
        """Its player will sit down under this name from now on."""
        self._actor = player.actor

    def submit(self, subscription: Subscription, command: Command) -> None:
        if self._count_frame:
            self._count_frame()
        if self._actor is None:
            raise Refusal("unauthorized", "A spectator cannot send commands. Say hello with a token.")
        self._services.submit(subscription, self._actor, command)

    def send_error(self, subscription: Subscription | None, id: str | None, error: Exception) -> None:
        document = problem(error)
        send = subscription.send if subscription else self.transport.send
        send(encode(Error(id, document.code, document.detail, document.retry)))
        self._services.record_error(subscription, document.code)

    def on_queued(self, frames: int, size: int) -> None:
        self._queued_frames += frames
        self._queued_bytes += size
        full = self._queued_frames >= self._MOST_QUEUED or self._queued_bytes >= 1024 * self._MOST_QUEUED
        if full != self._paused and (full or not self._queued_frames):
            self._paused = full
            self.transport.pause_reading(full)

    def on_rewound(self, subscription: Subscription) -> None:
        self._services.start(subscription, resync=True)

    def refuse(self, error: Exception) -> None:
        document = problem(error)
        self.close(_CLOSES.get(document.code, Close.OVERLOADED), document.detail)

    def close(self, code: int, reason: str) -> None:
        self.state = CLOSED
        self.transport.close(code, reason)

    def drain(self) -> None:
        """The server is stopping: answer the commands under way, then close. The client resends the rest."""
        self.state = DRAINING
        for subscription in self.subscriptions.values():
            subscription.drop_queued()
        busy = [subscription for subscription in self.subscriptions.values() if subscription.state is WAITING]
        _after(busy, lambda: self.transport.close(Close.RESTARTING, "The server is restarting. Reconnect.", 2))

    def on_closed(self) -> None:
        self.state = CLOSED
        for subscription in list(self.subscriptions.values()):
            subscription.drop_queued()
            self._unsubscribe(subscription)

    @abstractmethod
    def on_failed(self, subscription: Subscription, error: Exception) -> None:
        """A stream cannot be followed."""

    @abstractmethod
    def _opened(self) -> None:
        """The hello has been accepted."""

    @abstractmethod
    def _dispatch(self, frame: bytes | None) -> None:
        """Take a frame that follows the hello."""

    def _read_hello(self, frame: bytes) -> Any:
        hello = read(self._HELLO, frame)
        if isinstance(hello, Ping):
            raise Refusal("bad_request", "The first frame must be hello.")
        return hello

    def _decode(self, decoder: "Decoder[Any]", frame: bytes | None) -> Any:
        """Counts the frame against the client's rate, unless it is a command: that counts when its turn comes."""
        is_command = False
        try:
            if frame is None:
                raise Refusal("bad_request", "Send JSON in text frames, not binary ones.")
            message = read(decoder, frame)
            if isinstance(message, Command):
                require_id(message)
                is_command = True
            return message
        finally:
            if self._count_frame and not is_command:
                self._count_frame()

    def _answer_ping(self) -> None:
        busy = [subscription for subscription in self.subscriptions.values() if subscription.state is not READY]
        _after(busy, lambda: self.transport.send(encode(Pong(self._clock()))))

    def _subscribe(self, topic: Topic, id: str, request: Any, send: Callable[[bytes], None]) -> Subscription:
        subscription = self.subscriptions[topic.kind, id] = Subscription(self, topic, id, request, send)
        self._services.start(subscription)
        return subscription

    def _unsubscribe(self, subscription: Subscription) -> str | None:
        """Returns the id of a command that it leaves unanswered."""
        del self.subscriptions[subscription.topic.kind, subscription.id]
        self._services.stop(subscription)
        return subscription.close()


class TableConnection(Connection):
    """`/v1/tables/{id}/socket`: one subscription, which the hello asks for."""

    _HELLO = Decoder(Hello | Ping)  # in a union, `type` is required
    _MOST_QUEUED = MAX_MESSAGE_BYTES // 1024
    _FRAME: ClassVar["Decoder[Any]"] = Decoder(union((*COMMANDS, Ping)))

    def __init__(self, transport: Transport, services: Services, clock: Callable[[], int], table: str) -> None:
        super().__init__(transport, services, clock)
        self._table = table

    def on_failed(self, subscription: Subscription, error: Exception) -> None:
        self.refuse(error)

    def _opened(self) -> None:
        self._subscription = self._subscribe(TABLES, self._table, self.hello, self.transport.send)

    def _dispatch(self, frame: bytes | None) -> None:
        item: Any
        try:
            item = self._decode(self._FRAME, frame)
        except Refusal as refusal:
            item = Refused(id_of(frame), refusal)
        if type(item) is Ping:
            self._answer_ping()
        else:
            self._subscription.receive(item, len(frame or b""))


class _Identified(Struct):
    id: CommandId | None = None


def id_of(frame: bytes | None) -> str | None:
    id: str | None = salvage(frame, _Identified).id
    return id


def salvage(frame: bytes | None, fields: Any) -> Any:
    """Some fields of a frame that may be wrong in every other way; their defaults, if they too are wrong."""
    try:
        return read(Decoder(fields), frame or b"")
    except Refusal:
        return fields()


def _after(subscriptions: list[Subscription], then: Callable[[], None]) -> None:
    """Call `then` once each of these has dealt with all that it has been given so far."""
    left = len(subscriptions)

    def reached() -> None:
        nonlocal left
        left -= 1
        if not left:
            then()

    for subscription in subscriptions:
        subscription.receive(reached, 0)
    if not subscriptions:
        then()
