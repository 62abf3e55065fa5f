"""The bodies of signing in, devices, passkeys and reports."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from threerows_domain.messages import Event
from threerows_domain.tournament.events import TournamentEvent
from threerows_protocol.bodies import Label, Me, PlayerId, Request, Secret
from threerows_protocol.chat import ChatLine

Moment = Annotated[int, Meta(ge=0, le=10**13 - 1)]
Registration = Literal["open", "closed"]
_Long = Annotated[str, Meta(max_length=8192)]


class ServerInfo(Struct, frozen=True):
    """Who may come in, and how. `passkeys` says whether the address that you asked can have them."""

    registration: Registration
    members_only: bool
    passkeys: bool
    sso: bool


class Token(Struct, frozen=True):
    """One device's. `current` marks the one that asked. `last_used` is right to about a minute."""

    id: str
    label: str
    created: int
    last_used: Moment
    current: bool


class TokenList(Struct, frozen=True):
    """The one used last comes first."""

    tokens: tuple[Token, ...]


class SignInLink(Struct, frozen=True):
    """Good once, until it `expires`. The `code` is the fragment of the `url`."""

    code: str
    url: str
    expires: int


class LinkCode(Request, frozen=True):
    """The code of a sign-in link."""

    code: Secret


class LinkOwner(Struct, frozen=True):
    """Whom a sign-in link would make you."""

    id: str
    name: str


class SsoVisit(Struct, frozen=True):
    """Send the browser to `url`, and keep `key` until it comes back."""

    url: str
    key: str


class SsoAnswer(Request, frozen=True):
    """`code` and `state` as the provider sent the browser back with them, and the `key` that it kept."""

    code: _Long
    state: Secret
    key: Secret


class SignIn(Request, frozen=True):
    """One of `code` (a link's), `passkey` (a WebAuthn answer, as JSON) and `sso`. `label` names this device."""

    code: Secret | None = None
    passkey: dict[str, Any] | None = None
    sso: SsoAnswer | None = None
    label: Label = ""


class PasskeyOptions(Struct, frozen=True):
    """`options` are WebAuthn's, as JSON. They are good once, for five minutes."""

    options: dict[str, Any]


class NewPasskey(Request, frozen=True):
    """`passkey` is the WebAuthn answer to your options, as JSON."""

    passkey: dict[str, Any]
    label: Label = ""


class Passkey(Struct, frozen=True):
    """One of yours."""

    id: str
    label: str
    created: int


class PasskeyList(Struct, frozen=True):
    """The oldest first."""

    passkeys: tuple[Passkey, ...]


class NewReport(Request, frozen=True):
    """What a player did. With a `table` or a `tournament`, a copy of its chat is kept."""

    player: PlayerId
    text: Annotated[str, Meta(min_length=1, max_length=1000)]
    table: PlayerId | None = None
    tournament: PlayerId | None = None


class OwnReport(Struct, frozen=True):
    """A report, as whoever made it sees it."""

    id: str
    at: int
    player: str
    text: str
    table: str | None
    tournament: str | None
    closed: bool


class OwnLines(Struct, frozen=True):
    """What you said in the chat of the table or tournament with this `id`."""

    id: str
    lines: tuple[ChatLine, ...]


class Sanction(Struct, frozen=True):
    """Something that a moderator did about you."""

    at: int
    action: str
    reason: str
    until: Moment | None
    chat: tuple[ChatLine, ...]


class OwnData(Struct, frozen=True):
    """All that is kept about you. `logs` are those of your tables, as a spectator sees them."""

    account: Me
    devices: tuple[Token, ...]
    passkeys: tuple[Passkey, ...]
    blocks: tuple[str, ...]
    address: str | None
    """The network address from which you last made a table, which the limits keep for 30 days."""
    chat: tuple[OwnLines, ...]
    reports: tuple[OwnReport, ...]
    moderation: tuple[Sanction, ...]
    tournaments: tuple[tuple[TournamentEvent, ...], ...] = ()
    logs: tuple[tuple[Event, ...], ...] = ()
