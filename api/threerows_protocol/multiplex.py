"""The frames of `/v1/socket`. It also sends a table's frames, each with `table` added."""

from typing import Annotated, Any

from msgspec import Meta, Struct, defstruct

from threerows_domain.messages import Command
from threerows_domain.table.view import Summary
from threerows_protocol.commands import COMMANDS
from threerows_protocol.frames import MAX_SEQ, Detail

MAX_FOLLOWED = 1000

StreamId = Annotated[str, Meta(min_length=1, max_length=64)]


class SocketHello(Struct, frozen=True, tag="hello", omit_defaults=True, forbid_unknown_fields=True):
    """The first frame. No `token` makes a spectator. `available` lists the games at which you take challenges.

    `chat` asks for the chat of everything that you follow. `detail` holds for each `follow` that names none.
    """

    token: str | None = None
    available: Annotated[tuple[str, ...], Meta(max_length=64)] = ()
    chat: bool = False
    detail: Detail = "view"


class Follow(Struct, frozen=True, tag="follow", omit_defaults=True, forbid_unknown_fields=True):
    """Names a table or a tournament. Answered by `welcome`; or by an `error`, and the socket stays open."""

    table: StreamId | None = None
    after: Annotated[int, Meta(ge=0, le=MAX_SEQ)] | None = None
    mark: str | None = None
    tournament: StreamId | None = None
    chat: bool = False
    detail: Detail | None = None


class Unfollow(Struct, frozen=True, tag="unfollow", omit_defaults=True, forbid_unknown_fields=True):
    """Takes effect once the commands sent before it have been answered. It has no answer of its own."""

    table: StreamId | None = None
    tournament: StreamId | None = None


class Available(Struct, frozen=True, tag="available", forbid_unknown_fields=True):
    """Replaces the games at which you take challenges. It has no answer, unless it is refused."""

    games: Annotated[tuple[str, ...], Meta(max_length=64)]


class Ready(Struct, frozen=True, tag="ready", gc=False):
    """Answers `hello`. `tables` are the ids of all the open ones that you host, sit at or are invited to."""

    player: str | None
    tables: tuple[str, ...]


class TableNotice(Struct, frozen=True, tag="table", gc=False):
    """You are now part of this table. It may come twice."""

    table: str
    view: Summary


class AccountNotice(Struct, frozen=True, tag="account", gc=False):
    """Your name has changed, or a moderator has made a sign-in link for you: see `GET /v1/me`."""

    name: str


def _with_table(command: type[Command]) -> Any:
    # The default is what lets the server take the field off again. It refuses a command that leaves it out.
    namespace = {"__doc__": command.__doc__}
    tag = command.__struct_config__.tag
    fields = [("table", StreamId, "")]
    return defstruct(f"Table{command.__name__}", fields, bases=(command,), namespace=namespace, tag=tag, kw_only=True)


TABLE_COMMANDS: tuple[type[Command], ...] = tuple(map(_with_table, COMMANDS))
"""Each command, with the `table` that it is for."""
