"""The bodies of the moderators' routes."""

from typing import Annotated

from msgspec import Meta, Struct

from threerows_protocol.accounts import Moment, OwnReport, Token
from threerows_protocol.bodies import Name, Request
from threerows_protocol.chat import ChatLine

_Reason = Annotated[str, Meta(max_length=280)]


class Grounds(Request, frozen=True):
    """Why, for the log."""

    reason: _Reason = ""


class NewBan(Request, frozen=True):
    """The player is told `reason`. With no `until` it is for good. `void` takes their rated matches out of ratings."""

    reason: Annotated[str, Meta(min_length=1, max_length=280)]
    until: Moment | None = None
    void: bool = False


class NewName(Request, frozen=True):
    """It takes the place of every name that the player has had."""

    name: Name
    reason: _Reason = ""


class NewTitle(Request, frozen=True):
    """A table's title, or a tournament's name."""

    title: Annotated[str, Meta(min_length=1, max_length=80)]
    reason: _Reason = ""


class Ban(Struct, frozen=True):
    """`until` is `null` if it is for good."""

    reason: str
    until: Moment | None


class Member(Struct, frozen=True):
    """A player, as a moderator sees them. `ban` is `null` unless one is in force."""

    id: str
    name: str
    created: int
    program: bool
    moderator: bool
    deleted: bool
    ban: Ban | None
    voided: bool
    tokens: tuple[Token, ...]
    passkeys: int
    sso: bool


class MemberList(Struct, frozen=True):
    """A page of players, by name."""

    players: tuple[Member, ...]
    cursor: str | None


class Report(OwnReport, frozen=True):
    """`by` reported `player`. `chat` is as they could read it then."""

    by: str
    chat: tuple[ChatLine, ...]


class ReportList(Struct, frozen=True):
    """A page of reports, newest first. `names` has the name of each player in it, by id."""

    reports: tuple[Report, ...]
    names: dict[str, str]
    cursor: str | None


class Action(Struct, frozen=True):
    """What a moderator did, or with no `by` the operator. `chat` holds the lines that it removed."""

    id: str
    at: int
    by: str | None
    action: str
    player: str | None
    table: str | None
    tournament: str | None
    reason: str
    detail: str
    until: Moment | None
    chat: tuple[ChatLine, ...]


class ActionList(Struct, frozen=True):
    """A page of the log, newest first. `names` has the name of each player in it, by id."""

    actions: tuple[Action, ...]
    names: dict[str, str]
    cursor: str | None


class NewSignupCode(Request, frozen=True):
    """How many newcomers it lets in."""

    uses: Annotated[int, Meta(ge=1, le=100_000)] = 1


class SignupCode(Struct, frozen=True):
    """`uses` are those left. `code` and its `url` are given only when it is made."""

    id: str
    at: int
    uses: int
    code: str | None = None
    url: str | None = None


class SignupCodeList(Struct, frozen=True):
    """A page of the codes that still work, newest first."""

    codes: tuple[SignupCode, ...]
    cursor: str | None


class ServerState(Struct, frozen=True):
    """`nodes` counts server processes. `backlog` is the ended games that wait for the archive."""

    nodes: int
    online: int
    waiting: int
    playing: int
    backlog: int
    archive_up: bool
    open_reports: int
