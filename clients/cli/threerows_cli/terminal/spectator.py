"""A live table on the terminal: redrawn in place on a screen, otherwise printed as it happens."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import NoReturn, TypeVar

from rich.console import Console, Group, RenderableType
from rich.text import Text

from threerows_cli.terminal.drawing import at_showdown, countdown, draw, heading, in_play
from threerows_cli.terminal.links import Link
from threerows_cli.terminal.narration import is_routine, sentence
from threerows_cli.terminal.presenter import presenter_for
from threerows_cli.terminal.screen import Screen, full_screen, has_screen
from threerows_cli.terminal.text import Failure
from threerows_client import Client, Table
from threerows_domain.messages import Event, Move, Seat
from threerows_domain.table.events import HandEnded
from threerows_domain.table.view import View

T = TypeVar("T")

_BACKLOG = 60  # events: enough to hold the last showdown
_TICK = 0.25


async def connect(client: Client, table: str) -> Table:
    """For `async with`."""
    view = await client.view(table)
    presenter_for(view.game)  # refuses a game that this version cannot draw
    return client.connect(table, after=max(0, view.seq - _BACKLOG))


class SpectatorSession:
    """Shows a live table to a spectator. `PlayerSession` adds a draft and a prompt."""

    showdown_seconds: float = 6

    def __init__(self, console: Console, table: Table, link: Link) -> None:
        self.console = console
        self.table = table
        self.link = link
        self.screen: Screen | None = None
        self._narration: deque[Text] = deque(maxlen=12)
        self._source, self._events_handled = table.events, 0
        self._arrived_at = table.view.seq
        self._showdown: HandEnded | None = None
        self._showdown_until = 0.0
        self._state = table.state

    async def during(self, work: Callable[[], Awaitable[T]]) -> T:
        """Keep the terminal up to date while `work` runs, and leave the table's last state on it."""
        if not has_screen(self.console):
            self.console.print(heading(self.table.view), soft_wrap=True)
            return await self._while_updating(work)
        try:
            with full_screen(self.console) as self.screen:
                return await self._while_updating(work)
        finally:
            self.console.print(self.drawing(), Text(), *list(self._narration)[-1:], sep="\n")

    def refresh(self) -> None:
        if self.table.events is not self._source:
            self._source, self._events_handled, self._showdown = self.table.events, 0, None
            self._narrate(Text("The server has gone back to an earlier state of this table.", "bold yellow"))
        for event in self._source[self._events_handled :]:
            self._handle_event(event)
        self._events_handled = len(self._source)
        if self.screen:
            self.screen.paint(self.drawing(), list(self._narration), Group(self.status(), *self.prompt()))
        elif self._state != self.table.state != "closed":
            self._narrate(Text("Connected again." if self.table.state == "open" else "Connection lost; trying again."))
        self._state = self.table.state

    @property
    def showdown(self) -> HandEnded | None:
        """A showdown stays on the screen for a while, although the next hand is already dealt."""
        holding = self.table.view.status == "playing" and monotonic() < self._showdown_until
        return self._showdown if holding else None

    def dismiss_showdown(self) -> None:
        self._showdown = None

    def view(self) -> View:
        return at_showdown(self.table.view, self.showdown) if self.showdown else in_play(self.table.view)

    def drawing(self) -> RenderableType:
        return Group(heading(self.view()), draw(self.view(), self._away(), self.draft()))

    def draft(self) -> Move | None:
        return None

    def status(self) -> Text:
        view, presence = self.table.view, self.table.presence
        parts = [countdown(view.deadline - self.table.now())] if view.deadline else []
        if self.table.state == "reconnecting":
            parts.append(Text("Connection lost; trying again.", "bold red"))
        if presence and presence.spectators:
            parts.append(Text(f"{presence.spectators} watching", "dim"))
        return Text("  ", no_wrap=True).join([*parts, Text(str(self.link), "dim")])

    def prompt(self) -> list[Text]:
        return [Text("Watching. Press q to stop.", "dim")]

    def _away(self) -> list[Seat]:
        view, presence = self.table.view, self.table.presence
        people = [seat for seat, occupant in enumerate(view.seats) if occupant and not occupant.bot]
        return [seat for seat in people if presence and seat not in presence.online and seat != view.seat]

    def _handle_event(self, event: Event) -> None:
        view = self.table.view
        if not is_routine(event, view):
            self._narrate(sentence(event, view))
        if isinstance(event, HandEnded):
            if not self.screen:
                self.console.print(Text(), draw(at_showdown(view, event)), Text())
            elif event.result and (event.seq > self._arrived_at or view.result):
                self._showdown, self._showdown_until = event, monotonic() + self.showdown_seconds

    def _narrate(self, line: Text) -> None:
        self._narration.append(line)
        if not self.screen:
            self.console.print(line, soft_wrap=True)

    async def _while_updating(self, work: Callable[[], Awaitable[T]]) -> T:
        self.refresh()
        try:
            return await first_of(work(), self._follow(), self._tick())
        finally:
            self.refresh()

    async def _follow(self) -> NoReturn:
        async for _ in self.table.updates():
            self.refresh()
        raise Failure("The connection to the table is closed.")

    async def _tick(self) -> NoReturn:
        while True:
            await asyncio.sleep(_TICK)
            self.refresh()


async def first_of(*works: Awaitable[T]) -> T:
    """The outcome of whichever finishes first. The others are cancelled."""
    tasks = [asyncio.ensure_future(work) for work in works]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        return next(task for task in tasks if task.done()).result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
