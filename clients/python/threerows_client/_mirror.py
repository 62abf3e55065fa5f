"""What the server has said of one table or tournament, over any number of sockets."""

from typing import Any, Generic, TypeVar

from threerows_client._changes import Changes
from threerows_client._errors import ThreeRowsError
from threerows_client._outline import outline
from threerows_client._reading import read, read_events
from threerows_domain.messages import Event, Move
from threerows_domain.table.view import View
from threerows_protocol.chat import Chat, ChatLine
from threerows_protocol.frames import Ack, Detail, Error, Presence

V = TypeVar("V")

_CHAT_LINES = 200


class Gap(ConnectionError):
    """A frame does not follow on from the last, so the stream must be asked for again."""


class Mirror(Changes, Generic[V]):
    """Folds frames into a view and a list of events, and wakes whoever waits for them."""

    def __init__(
        self, view_type: type[V], after: int | None, mark: str | None, chat: bool, detail: Detail = "view"
    ) -> None:
        super().__init__()
        self.seq = after
        self.mark = mark
        self.head = 0
        self.view: V | None = None
        self.events: list[Event] = []
        """A resync replaces the list, which is how readers notice one."""
        self.resynced = False
        self.presence: Presence | None = None
        self.chat: tuple[ChatLine, ...] = ()
        self.changes = 0
        """Counts all that a screen might show."""
        self.losses = 0
        self.awaited: object = None
        """The `id` of the command on the wire."""
        self.answer: int | ThreeRowsError | None = None
        self._view_type = view_type
        self._wants_chat = chat
        self._detail = None if detail == "view" else detail

    @property
    def caught_up(self) -> bool:
        return self.state == "open" and (self.seq or 0) >= self.head

    def hello(self) -> dict[str, Any]:
        """What a `hello` or a `follow` asks for."""
        return {"after": self.seq, "mark": self.mark, "chat": self._wants_chat or None, "detail": self._detail}

    def received(self, frame: dict[str, Any]) -> None:
        """Raises `Gap`."""
        kind = frame.get("type")
        # Until the welcome, whatever comes is left over from an earlier `follow`.
        if self.ending or (self.state != "open" and kind != "welcome"):
            return
        match kind:
            case "welcome" | "update":
                self._advance(frame)
            case "ack":
                ack = read(Ack, frame)
                self._answered(ack.ack, ack.seq)
            case "error":
                error = read(Error, frame)
                # An error without an id is about a frame that the server could not read.
                self._answered(error.id or self.awaited, ThreeRowsError(error.code, error.message, retry=error.retry))
            case "presence":
                self.presence = read(Presence, frame)
                self.changes += 1
            case "chat":
                said = read(Chat, frame)
                self.chat = (said.lines if said.reset else self.chat + said.lines)[-_CHAT_LINES:]
                self.changes += 1
        self.wake()

    def lost(self) -> None:
        if self.state == "open":
            self.state = "reconnecting"
        self.presence = None
        self.losses += 1
        self.changes += 1
        self.wake()

    def end(self, why: ThreeRowsError) -> None:
        self.presence = None
        super().end(why)

    def _advance(self, frame: dict[str, Any]) -> None:
        seq, resync = read(int, frame.get("seq")), frame.get("resync")
        view: Any = self.view
        if isinstance(view, View) and self._detail and "view" not in frame:
            events = read(tuple[Event, ...], frame.get("events"), view.game)
            legal = read(tuple[Move, ...], frame.get("legal", []), view.game)
            if (view := outline(view, seq, events, legal, own="ack" in frame)) is None:
                raise Gap("only a view says who has sat down")
        else:
            view, events = read(self._view_type, frame.get("view")), read_events(frame)
        # The frame's own events, since those of unknown types count too.
        before = read(int, frame["events"][0].get("seq")) - 1 if frame["events"] else seq
        if resync:
            self.events, self.resynced = [], True
        elif self.seq not in (None, before):
            raise Gap("the events have a gap")
        self.state, self.seq, self.mark, self.view = "open", seq, read(str, frame.get("mark")), view
        self.head = read(int, frame.get("head", self.head))
        self.events.extend(events)
        self.changes += 1
        self._answered(frame.get("ack"), seq)

    def _answered(self, command_id: object, answer: int | ThreeRowsError) -> None:
        if command_id is not None and command_id == self.awaited:
            self.answer = answer
