"""A live table."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from itertools import count
from time import monotonic, time
from typing import Any, Self

from msgspec import Struct

from threerows_client._backoff import pause
from threerows_client._commands import AnyCommand, lacks_hand, name_hand, to_wire
from threerows_client._errors import ThreeRowsError
from threerows_client._feed import Feed
from threerows_client._link import PATIENCE, Address, ConnectionState, Link
from threerows_domain.messages import Event
from threerows_domain.table.commands import AddBot, Join, Leave, Level, Rematch, Resign
from threerows_domain.table.view import View
from threerows_protocol.frames import Presence

_NOT_ENTERED = "Enter the table first: `async with client.connect(id) as table`."


class Update(Struct, frozen=True):
    """New events and the view after them. With `resync` the log was rewound: drop what you had."""

    events: tuple[Event, ...]
    view: View
    resync: bool


class Table:
    """From `Client.connect`, for `async with`. It reconnects, resumes and resends by itself."""

    def __init__(
        self, id: str, address: Address, after: int | None, mark: str | None, heartbeat: float, patience: float | None
    ) -> None:
        self.id = id
        self._feed = Feed(after, mark)
        self._link = Link(address, self._feed, heartbeat, patience)
        self._patience = PATIENCE if patience is None else patience
        self._task: asyncio.Task[None] | None = None
        # One command is on the wire at a time, so one that must be sent again cannot be overtaken.
        self._sending = asyncio.Lock()
        self._unanswered = 0
        self._refusals = 0

    async def __aenter__(self) -> Self:
        if self._task:
            raise RuntimeError("A table is entered once. Call `connect` again.")
        self._task = asyncio.create_task(self._run())
        try:
            await self.wait_for(lambda view: True)
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Commands still waiting raise `closed`; the first of them may have been applied."""
        self._feed.end(ThreeRowsError("closed", "The connection to the table is closed."))
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
            if not self._task.cancelled():
                self._task.result()

    @property
    def view(self) -> View:
        """The latest view."""
        if self._feed.view is None:
            raise RuntimeError(_NOT_ENTERED)
        return self._feed.view

    @property
    def events(self) -> Sequence[Event]:
        """The events received so far, but for types that this SDK does not know. A resync starts a new list."""
        return self._feed.events

    @property
    def mark(self) -> str | None:
        """With `view.seq`, where a later connection can resume."""
        return self._feed.mark

    @property
    def presence(self) -> Presence | None:
        """Who has a live socket; `None` while disconnected."""
        return self._feed.presence

    @property
    def state(self) -> ConnectionState:
        return "closed" if self._feed.ending else self._link.state

    def now(self) -> int:
        """The server's time in Unix milliseconds, to compare with a view's `deadline`."""
        return round((time() + self._link.clock_offset) * 1000)

    async def wait_for(self, condition: Callable[[View], object]) -> View:
        """The first view that meets `condition` while the table is connected and has caught up."""
        if not self._task:
            raise RuntimeError(_NOT_ENTERED)
        feed = self._feed
        await feed.until(lambda: self.state == "open" and feed.caught_up and condition(self.view))
        return self.view

    async def updates(self) -> AsyncIterator[Update]:
        """All received so far, then each change until you close the table. A slow reader gets more events at once.

        A change of `presence` or `state` comes as an update without events.
        """
        feed = self._feed
        source, position, resync, seen = feed.events, 0, feed.resynced, -1

        def has_changed() -> bool:
            return feed.changes != seen

        try:
            while True:
                await feed.until(has_changed)
                if feed.events is not source:
                    source, position, resync = feed.events, 0, True
                update = Update(tuple(source[position:]), self.view, resync)
                position, resync, seen = len(source), False, feed.changes
                yield update
        except ThreeRowsError as error:
            if error.code != "closed":
                raise

    async def turns(self) -> AsyncIterator[View]:
        """The view each time that you are to move, and again after a refusal, until the table ends."""
        offered = None

        def is_due(view: View) -> bool:
            is_new = (view.seq, self.mark, self._refusals) != offered and not self._unanswered
            return view.status == "ended" or (bool(view.legal) and is_new)

        while (view := await self.wait_for(is_due)).status != "ended":
            offered = (view.seq, self.mark, self._refusals)
            yield view

    async def send(self, command: AnyCommand) -> int:
        """Returns, once the command is stored and `view` shows it, the `seq` of the last event that it caused.

        Its `id`, `hand` and `entropy` are filled in where missing. While disconnected it waits its turn.
        """
        wire, hand = to_wire(command), self.view.hand
        if lacks_hand(wire):
            name_hand(wire, hand)
        self._unanswered += 1
        try:
            async with self._sending:
                return await self._deliver(wire)
        finally:
            self._unanswered -= 1
            self._feed.wake()

    async def join(self, seat: int | None = None) -> int:
        """Take a seat, by default the lowest free one."""
        return await self.send(Join(seat=seat))

    async def leave(self) -> int:
        return await self.send(Leave())

    async def resign(self) -> int:
        return await self.send(Resign())

    async def add_bot(self, level: Level, seat: int | None = None) -> int:
        return await self.send(AddBot(level=level, seat=seat))

    async def rematch(self) -> str:
        """Offer a rematch, unless this seat already has. Returns the new table's id: connect to it and `join`."""
        try:
            await self.send(Rematch())
        except ThreeRowsError as error:
            if error.code != "wrong_status" or not self.view.rematch:
                raise
        return str((await self.wait_for(lambda view: view.rematch)).rematch)

    async def _run(self) -> None:
        try:
            await self._link.run()
        except ThreeRowsError as error:
            self._feed.end(error)
        finally:
            # Whatever stopped the link, nobody may be left waiting on it.
            self._feed.end(ThreeRowsError("closed", "The connection to the table is closed."))

    async def _deliver(self, wire: dict[str, Any]) -> int:
        first_refused, attempts = None, count()
        while not isinstance(answer := await self._offer(wire), int):
            if answer is None:
                continue
            first_refused = first_refused or monotonic()
            if not answer.retry or monotonic() - first_refused >= self._patience:
                self._refusals += 1
                raise answer
            await asyncio.sleep(pause(next(attempts)))
        return answer

    async def _offer(self, wire: dict[str, Any]) -> int | ThreeRowsError | None:
        """One socket's answer to a command; `None` if the socket was lost first."""
        feed = self._feed
        await feed.until(lambda: self.state == "open")
        feed.awaited, feed.answer, losses = wire["id"], None, feed.losses
        if self._link.has_old_token:
            self._link.drop()
        else:
            await self._link.write(wire)
        await feed.until(lambda: feed.answer is not None or feed.losses != losses)
        return feed.answer
