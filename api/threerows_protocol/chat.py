"""Chat, at a table or in a tournament's lobby."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from threerows_domain.messages import CommandId
from threerows_protocol.bodies import Request

ChatRoom = Literal["players", "spectators", "lobby"]


class NewLine(Request, frozen=True):
    """Something to say: one line of plain text. The same `id` again adds nothing."""

    id: CommandId
    text: Annotated[str, Meta(min_length=1, max_length=280)]


class ChatLine(Struct, frozen=True, gc=False, omit_defaults=True):
    """Something said. `id` is its author's own, so a line is known by `player` and `id` together."""

    id: str
    at: int
    player: str
    name: str
    room: ChatRoom
    text: str
    moderator: bool = False


class ChatLines(Struct, frozen=True):
    """The last 200 lines that you may read, oldest first."""

    lines: tuple[ChatLine, ...]


class Chat(Struct, frozen=True, tag="chat"):
    """New lines. With `reset` they replace all that you hold, as in the first frame after a `welcome`."""

    lines: tuple[ChatLine, ...]
    reset: bool = False
