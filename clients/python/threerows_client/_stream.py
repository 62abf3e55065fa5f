"""What a live table and a live tournament share."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from typing import Generic, NoReturn, Protocol, Self

from msgspec import Struct
from typing_extensions import TypeVar

from threerows_client._changes import Changes, ConnectionState
from threerows_client._errors import ThreeRowsError, closed
from threerows_client._mirror import Mirror
from threerows_domain.messages import Event
from threerows_domain.table.view import View
from threerows_domain.tournament.view import TournamentView
from threerows_protocol.chat import ChatLine
from threerows_protocol.frames import Presence

V = TypeVar("V", default=View)

_NOT_ENTERED = "Enter it first, as in `async with client.connect(id) as table`."


class Update(Struct, Generic[V], frozen=True):
    """New events and the view after them. With `resync` the log was rewound: drop what you had."""

    events: tuple[Event, ...]
    view: V
    resync: bool


class Channel(Protocol):
    """The way from one stream to the server: a socket of its own, or a share of one."""

    @property
    def has_old_token(self) -> bool: ...

    def now(self) -> int: ...

    async def run(self) -> NoReturn:
        """Keep the mirror going. Raises `ThreeRowsError` when another try is pointless."""

    async def write(self, frame: dict[str, object]) -> None: ...

    def drop(self) -> None:
        """Give up this socket for a new one."""


class Connection:
    """Something kept connected by a task, from `async with` until it is closed."""

    def __init__(self, changes: Changes, channel: Channel) -> None:
        self._changes = changes
        self._channel = channel
        self._task: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        if self._task:
            raise RuntimeError("A connection is entered once. Make a new one.")
        self._task = asyncio.create_task(self._run())
        try:
            await self._changes.until(self._is_ready)
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Commands still waiting raise `closed`; the first of them may have been applied."""
        self._changes.end(closed())
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
            if not self._task.cancelled():
                self._task.result()

    def _is_ready(self) -> bool:
        return self._changes.state == "open"

    async def _run(self) -> None:
        try:
            await self._channel.run()
        except ThreeRowsError as error:
            self._changes.end(error)
        finally:
            # Whatever stopped the channel, nobody may be left waiting on it.
            self._changes.end(closed())


class StreamState(Generic[V]):
    """What is known of a stream, without waiting."""

    id: str
    _mirror: Mirror[V]
    _channel: Channel

    @property
    def view(self) -> V:
        """The latest view."""
        if self._mirror.view is None:
            raise RuntimeError(_NOT_ENTERED)
        return self._mirror.view

    @property
    def events(self) -> Sequence[Event]:
        """The events received so far, but for types that this SDK does not know. A resync starts a new list."""
        return self._mirror.events

    @property
    def mark(self) -> str | None:
        """With `view.seq`, where a later connection can resume."""
        return self._mirror.mark

    @property
    def presence(self) -> Presence | None:
        """Who has a live socket; `None` while disconnected."""
        return self._mirror.presence

    @property
    def chat(self) -> Sequence[ChatLine]:
        """The last 200 lines, if you asked for `chat`."""
        return self._mirror.chat

    @property
    def state(self) -> ConnectionState:
        return self._mirror.state

    def now(self) -> int:
        """The server's time in Unix milliseconds, to compare with a view's `deadline`."""
        return self._channel.now()


class Stream(Connection, StreamState[V]):
    """A table or a tournament, followed live, for `async with`. It reconnects and resumes by itself."""

    def __init__(self, id: str, mirror: Mirror[V], channel: Channel) -> None:
        super().__init__(mirror, channel)
        self.id = id
        self._mirror = mirror

    async def wait_for(self, condition: Callable[[V], object]) -> V:
        """The first view that meets `condition` while the stream is connected and has caught up."""
        if not self._task:
            raise RuntimeError(_NOT_ENTERED)
        await self._mirror.until(lambda: self._mirror.caught_up and condition(self.view))
        return self.view

    async def updates(self) -> AsyncIterator[Update[V]]:
        """All received so far, then each change until you close it. A slow reader gets more events at once.

        A change of `presence`, `chat` or `state` comes as an update without events.
        """
        mirror = self._mirror
        source, position, resync, seen = mirror.events, 0, mirror.resynced, -1

        def has_changed() -> bool:
            return mirror.changes != seen

        try:
            while True:
                await mirror.until(has_changed)
                if mirror.events is not source:
                    source, position, resync = mirror.events, 0, True
                update = Update(tuple(source[position:]), self.view, resync)
                position, resync, seen = len(source), False, mirror.changes
                yield update
        except ThreeRowsError as error:
            if error.code != "closed":
                raise

    def _is_ready(self) -> bool:
        return self._mirror.caught_up


class Tournament(Stream[TournamentView]):
    """A live tournament, from `follow_tournament`. Its commands go by `Client.send_to_tournament`."""
