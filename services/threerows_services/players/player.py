"""An account, as most of the server sees it."""

import hmac

from msgspec import Struct

from threerows_domain.messages import Actor
from threerows_services.clock import now
from threerows_services.ids import spell_id
from threerows_services.players.devices import Fields

_FLAGS = ("program", "deleted", "voided", "moderator")
FIELDS = (*_FLAGS, "name", "created", "salt", "no_invitations", "banned", "ban_reason", "ban_until", "link_made")
"""All that `player_in` reads. The hash may hold much more."""


class Ban(Struct, frozen=True, gc=False):
    reason: str = ""
    until: int | None = None


class Player(Struct, frozen=True, gc=False):
    """With `voided`, the rated matches that they sat in count for nobody. `device` is the token's, if one was given."""

    id: str
    name: str
    created: int
    salt: str
    ban: Ban | None = None
    program: bool = False
    invitations: bool = True
    deleted: bool = False
    voided: bool = False
    moderator: bool = False
    device: str = ""
    link_made: int = 0
    """When a moderator last made a sign-in link for them."""

    @property
    def gone(self) -> bool:
        """Banned or deleted."""
        return self.deleted or self.ban is not None

    @property
    def actor(self) -> Actor:
        return Actor(self.id, self.name, program=self.program)

    def table_id(self, idempotency_key: str) -> str:
        """The same for the same key, on any node, and unguessable without the player's salt."""
        return spell_id(hmac.digest(self.salt.encode(), idempotency_key.encode(), "sha256"), 20)


def player_in(id: str, stored: Fields, device: str = "") -> Player:
    """A ban ends by itself, with no write."""
    until = int(stored.get("ban_until", 0)) or None
    ban = Ban(stored.get("ban_reason", ""), until) if stored.get("banned") and not (until and until <= now()) else None
    flags = {flag: bool(stored.get(flag)) for flag in _FLAGS} | {"invitations": not stored.get("no_invitations")}
    created, link_made = int(stored["created"]), int(stored.get("link_made", 0))
    return Player(id, stored["name"], created, stored["salt"], ban, device=device, link_made=link_made, **flags)


def flag(on: bool) -> str:
    return "1" if on else ""
