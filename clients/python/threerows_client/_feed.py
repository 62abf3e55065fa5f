"""What a table's sockets have said so far."""

import asyncio
from collections.abc import Callable
from typing import Any

from threerows_client._errors import ThreeRowsError
from threerows_client._reading import read
from threerows_domain.messages import Event
from threerows_domain.table.view import View
from threerows_protocol.frames import Ack, Error, Presence, Update, Welcome


class Feed:
    """Folds frames into a view and a list of events, and wakes whoever waits for them."""

    def __init__(self, after: int | None, mark: str | None) -> None:
        self.seq = after
        self.mark = mark
        self.head = 0
        self.view: View | None = None
        self.events: list[Event] = []
        """A resync replaces the list, which is how readers notice one."""
        self.resynced = False
        self.presence: Presence | None = None
        self.changes = 0
        """Counts all that a screen might show."""
        self.losses = 0
        self.awaited: object = None
        """The `id` of the command on the wire."""
        self.answer: int | ThreeRowsError | None = None
        self.ending: ThreeRowsError | None = None
        self._changed = asyncio.Event()

    @property
    def caught_up(self) -> bool:
        return self.view is not None and self.view.seq >= self.head

    def resume_at(self) -> tuple[int | None, str | None]:
        return self.seq, self.mark

    def received(self, frame: dict[str, Any]) -> None:
        match frame.get("type"):
            case "welcome":
                welcome = read(Welcome, frame, _game(frame))
                if welcome.resync:
                    self.events, self.resynced = [], True
                self.head = welcome.head
                self._advance(welcome)
            case "update":
                update = read(Update, frame, _game(frame))
                # The frame's own events, since those of unknown types count too.
                if frame["events"] and frame["events"][0].get("seq") != (self.seq or 0) + 1:
                    raise ConnectionError("the events have a gap")
                self._advance(update)
                self._answered(update.ack, update.seq)
            case "ack":
                ack = read(Ack, frame)
                self._answered(ack.ack, ack.seq)
            case "error":
                error = read(Error, frame)
                # An error without an id is about a command whose id the server could not read.
                self._answered(error.id or self.awaited, ThreeRowsError(error.code, error.message, retry=error.retry))
            case "presence":
                self.presence = read(Presence, frame)
                self.changes += 1
        self.wake()

    def lost(self) -> None:
        self.presence = None
        self.losses += 1
        self.changes += 1
        self.wake()

    def end(self, why: ThreeRowsError) -> None:
        self.ending = self.ending or why
        self.presence = None
        self.wake()

    async def until(self, condition: Callable[[], object]) -> None:
        """Raises why the connection ended, if that comes first."""
        while not condition():
            if self.ending:
                raise self.ending
            await self._changed.wait()

    def wake(self) -> None:
        self._changed.set()
        self._changed.clear()

    def _advance(self, frame: Welcome | Update) -> None:
        self.seq, self.mark, self.view = frame.seq, frame.mark, frame.view
        self.events.extend(frame.events)
        self.changes += 1

    def _answered(self, command_id: object, answer: int | ThreeRowsError) -> None:
        if command_id is not None and command_id == self.awaited:
            self.answer = answer


def _game(frame: dict[str, Any]) -> str | None:
    match frame:
        case {"view": {"game": str(game)}}:
            return game
    return None
