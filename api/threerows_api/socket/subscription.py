"""One connection's interest in one stream, as a state machine with no I/O: the backlog, then commands in order.

CATCHING_UP ──> READY <──> WAITING          any state ──> CLOSED
     ^────────────┴───────────┘  (the log was rewound)
"""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any, NamedTuple, Protocol

from msgspec.json import encode

from threerows_api.socket.topic import Topic
from threerows_domain.messages import Command
from threerows_domain.refusal import Refusal
from threerows_protocol.codes import RETRYABLE
from threerows_protocol.frames import Ack


class State(Enum):
    """Where a subscription is in its conversation."""

    CATCHING_UP = auto()
    """Its backlog is being sent, and everything from the client waits."""
    READY = auto()
    WAITING = auto()
    """A command is under way, and the rest wait behind it."""
    CLOSED = auto()


CATCHING_UP, READY, WAITING, CLOSED = State


class Refused(NamedTuple):
    """A frame that has already failed, and waits for its turn to be answered."""

    id: str | None
    error: Exception


Item = Command | Refused | Callable[[], None]
"""What takes its turn in a subscription. A callable, such as the answer to a ping, is called."""


class Owner(Protocol):
    """The connection."""

    player: str | None

    def submit(self, subscription: "Subscription", command: Command) -> None:
        """Start a command, whose outcome comes later to `on_outcome`. Raises `Refusal`."""

    def send_error(self, subscription: "Subscription", id: str | None, error: Exception) -> None: ...

    def on_queued(self, frames: int, size: int) -> None:
        """That many more frames and bytes are waiting; or fewer, if negative."""

    def on_rewound(self, subscription: "Subscription") -> None:
        """Send the backlog again, from event 1."""

    def on_failed(self, subscription: "Subscription", error: Exception) -> None:
        """The stream cannot be followed."""


class Subscription:
    """Every command gets exactly one ack or one error, and an ack never comes before the command's events."""

    __slots__ = ("_acked", "_command", "_outcome", "_queue", "id", "owner", "request", "send", "state", "topic")

    def __init__(self, owner: Owner, topic: Topic, id: str, request: Any, send: Callable[[bytes], None]) -> None:
        self.owner = owner
        self.topic = topic
        self.id = id
        self.request = request
        """The `hello` or `follow` that asked for it."""
        self.send = send
        self.state = CATCHING_UP
        self._queue: list[tuple[Item, int]] = []
        self._command: Command | None = None
        self._outcome: int | Exception | None = None
        """Kept only while catching up."""
        self._acked = False

    def receive(self, item: Item, size: int) -> None:
        if self.state is READY:
            self._take(item)
        else:
            self._queue.append((item, size))
            self.owner.on_queued(1, size)

    def acknowledge(self, update: bytes) -> None:
        """Send the update that carries the ack of the command under way."""
        self._acked = True
        self.send(update)

    def on_outcome(self, outcome: int | Exception) -> None:
        """The command under way reached this `seq`, or failed."""
        if self.state is not WAITING:
            self._outcome = outcome
            return
        command, acked = self._command, self._acked
        assert command is not None
        self.state, self._command, self._outcome, self._acked = READY, None, None, False
        if isinstance(outcome, Exception):
            self._fail(command.id, outcome)
        elif not acked:
            self.send(encode(Ack(command.id, outcome)))
        if self._queue:
            self._take_queued()

    def on_caught_up(self) -> None:
        self.state = READY if self._command is None else WAITING
        if self._outcome is not None:
            self.on_outcome(self._outcome)
        self._take_queued()

    def on_rewound(self) -> None:
        self.state = CATCHING_UP
        self.owner.on_rewound(self)

    def drop_queued(self) -> list[tuple[Item, int]]:
        """Give up what waits, unanswered."""
        dropped, self._queue = self._queue, []
        self.owner.on_queued(-len(dropped), -sum(size for _, size in dropped))
        return dropped

    def close(self) -> str | None:
        """Returns the id of the command under way, if that will now go unanswered."""
        self.state = CLOSED
        return self._command.id if self._command and not self._acked else None

    def _take_queued(self) -> None:
        while self._queue and self.state is READY:
            item, size = self._queue.pop(0)
            self.owner.on_queued(-1, -size)
            self._take(item)

    def _take(self, item: Item) -> None:
        if isinstance(item, Command):
            try:
                self.owner.submit(self, item)
            except Exception as error:
                self._fail(item.id, error)
            else:
                self.state, self._command = WAITING, item
        elif isinstance(item, Refused):
            self._fail(*item)
        else:
            item()

    def _fail(self, id: str | None, error: Exception) -> None:
        self.owner.send_error(self, id, error)
        if isinstance(error, Refusal) and error.code in RETRYABLE:
            # The client will send this command again, so those behind it fail too: none may overtake it.
            for item, size in self.drop_queued():
                if isinstance(item, Command | Refused) and item.id:
                    self.owner.send_error(self, item.id, error)
                else:
                    self._queue.append((item, size))
                    self.owner.on_queued(1, size)
