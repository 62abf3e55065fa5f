"""A player's tokens, one for each device, and their passkeys, as fields of their account.

A token is `{player id}.{secret}`, so it leads to its player with no index. Only its digest is stored.
"""

import secrets

from msgspec import Struct, json

from threerows_services.clock import now
from threerows_services.ids import digest_of

Fields = dict[str, str]
"""An account's hash, or changes to it. An empty value stands for a field that is not there."""

PREFIX = "device:"
PASSKEY_PREFIX = "passkey:"
MOST_DEVICES = 30


class Device(Struct, frozen=True, omit_defaults=True):
    """With `replaces`, its first use ends all the others. Not sooner, so that a lost answer locks nobody out."""

    digest: str
    label: str
    created: int
    last_used: int
    replaces: bool = False

    @property
    def id(self) -> str:
        return self.digest[:12]

    @property
    def fields(self) -> Fields:
        return {PREFIX + self.id: json.encode(self).decode()}


class Passkey(Struct, frozen=True):
    """`key` is its public key, and `count` how often it has signed."""

    credential: bytes
    key: bytes
    count: int
    label: str
    created: int

    @property
    def id(self) -> str:
        return digest_of(self.credential.hex())[:12]

    @property
    def fields(self) -> Fields:
        return {PASSKEY_PREFIX + self.id: json.encode(self).decode()}


def passkeys_in(stored: Fields) -> list[Passkey]:
    found = (json.decode(text, type=Passkey) for field, text in stored.items() if field.startswith(PASSKEY_PREFIX))
    return sorted(found, key=lambda passkey: passkey.created)


def new_device(player: str, label: str, *, replaces: bool = False) -> tuple[str, Device]:
    token = f"{player}.{secrets.token_urlsafe(24)}"
    return token, Device(digest_of(token), label, now(), now(), replaces)


def read_device(text: str) -> Device:
    return json.decode(text, type=Device)


def devices_in(stored: Fields) -> list[Device]:
    """The one used last comes first."""
    found = (read_device(text) for field, text in stored.items() if field.startswith(PREFIX))
    return sorted(found, key=lambda device: (-device.last_used, -device.created))


def adding(stored: Fields, new: Device) -> Fields:
    """The device used longest ago makes room. Only the newest replacement is kept."""
    others = devices_in(stored)
    replaced = [each for each in others if each.replaces and new.replaces]
    return ending([*replaced, *others[MOST_DEVICES - 1 :]]) | new.fields


def ending(devices: list[Device]) -> Fields:
    return {PREFIX + device.id: "" for device in devices}


def converting(stored: Fields) -> Fields:
    """From formats 1 and 2, in which an account had one token and perhaps its replacement."""
    changes, created = Fields(), int(stored["created"])
    for field in "token", "next_token":
        if digest := stored.get(field):
            changes |= Device(digest, "", created, created, field == "next_token").fields | {field: ""}
    return changes
