"""The frames of `/v1/tables/{id}/socket`. A client also sends commands, as they are."""

from enum import IntEnum
from typing import Annotated, Literal

from msgspec import Meta, Struct

from threerows_domain.messages import Event, Move, Seat
from threerows_domain.table.view import View
from threerows_protocol.chat import Chat

MAX_SEQ = 2**53 - 1
MAX_FRAME_BYTES = 256 * 1024
"""The server sends no frame longer than this."""

Detail = Literal["view", "legal", "events"]
"""What an update holds beside its events: the view, only the view's `legal`, or nothing."""


class Close(IntEnum):
    """Why the server closed a socket."""

    TOO_LARGE = 1009
    RESTARTING = 1012
    OVERLOADED = 1013
    BAD_HELLO = 4400
    WRONG_TOKEN = 4401
    NO_TABLE = 4404


class Hello(Struct, frozen=True, tag="hello", omit_defaults=True, forbid_unknown_fields=True):
    """The first frame. No `token` makes a spectator; `after` and `mark` say where you left off."""

    token: str | None = None
    after: Annotated[int, Meta(ge=0, le=MAX_SEQ)] | None = None
    mark: str | None = None
    chat: bool = False
    detail: Detail = "view"


class Ping(Struct, frozen=True, tag="ping", forbid_unknown_fields=True):
    """Asks for a `pong`."""


class Welcome(Struct, frozen=True, tag="welcome", gc=False):
    """Answers `hello`. Updates follow up to `head`. With `resync`, forget what you had: `events` start from 1."""

    seq: int
    head: int
    mark: str
    resync: bool
    events: tuple[Event, ...]
    view: View


class Update(Struct, frozen=True, tag="update", omit_defaults=True, gc=False):
    """The next events, and as `detail` asks the `view` or `legal` after them. `ack` names the command behind them."""

    seq: int
    mark: str
    events: tuple[Event, ...]
    view: View | None = None
    legal: tuple[Move, ...] | None = None
    ack: str | None = None


class Ack(Struct, frozen=True, tag="ack", gc=False):
    """A command is stored, and this socket has already been sent its events."""

    ack: str
    seq: int


class Error(Struct, frozen=True, tag="error", gc=False):
    """A frame was refused. With `retry`, sending the same command again is safe and may work."""

    id: str | None
    code: str
    message: str
    retry: bool


class Pong(Struct, frozen=True, tag="pong", gc=False):
    """The server's time, for showing a `deadline`."""

    now: int


class Presence(Struct, frozen=True, tag="presence", gc=False):
    """The seats with a live socket, and how many other sockets are watching."""

    online: tuple[Seat, ...]
    spectators: int


SERVER_FRAMES = (Welcome, Update, Ack, Error, Pong, Presence, Chat)
