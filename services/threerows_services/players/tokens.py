"""Checking, issuing and ending tokens. A check is one read from Redis."""

import hmac
from dataclasses import dataclass

from msgspec.structs import replace

from threerows_domain.refusal import Refusal
from threerows_services.clock import now
from threerows_services.errors import Banned, Unauthorized
from threerows_services.ids import digest_of
from threerows_services.players.devices import (
    PREFIX,
    Device,
    Fields,
    adding,
    devices_in,
    ending,
    new_device,
    read_device,
)
from threerows_services.players.player import FIELDS, Player, player_in
from threerows_services.players.players import Players
from threerows_services.redis.keys import partition_of
from threerows_services.redis.store import Store

_USE_NOTED_MS = 60_000


@dataclass
class Tokens:
    store: Store
    players: Players

    async def authenticate(self, token: str) -> Player:
        id, digest = token.partition(".")[0], digest_of(token)
        field = PREFIX + digest[:12]
        stored = await self.players.some_fields(id, *FIELDS, "last_devices", field)
        if digest[:12] in stored.get("last_devices", "").split():
            raise Unauthorized("deleted", "This player has been deleted.")
        if field not in stored or not hmac.compare_digest((device := read_device(stored[field])).digest, digest):
            raise _unknown()
        player = _unbanned(player_in(id, stored, device.id))
        if device.replaces:
            await self.players.change(id, lambda fields: _taking_over(fields, device))
        elif now() - device.last_used > _USE_NOTED_MS:
            key, noted = self.players.key(id), replace(device, last_used=now()).fields[field]
            noting = self.store.write_if(partition_of(id), key, field, stored[field], ("HSET", key, field, noted))
            self.store.background.spawn(noting)
        return player

    async def issue(self, id: str, label: str, *, replaces: bool = False) -> tuple[Player, str]:
        token, device = new_device(id, label, replaces=replaces)

        def changes(stored: Fields) -> Fields:
            _unbanned(player_in(id, stored))
            return adding(stored, device)

        return await self.players.change(id, changes), token

    async def rotate(self, player: Player) -> str:
        labels = (each.label for each in await self.of(player.id) if each.id == player.device)
        return (await self.issue(player.id, next(labels, ""), replaces=True))[1]

    async def of(self, id: str) -> list[Device]:
        return devices_in(await self.players.fields(id))

    async def remove(self, id: str, field: str, what: str) -> None:
        """A device or a passkey."""

        def changes(stored: Fields) -> Fields:
            if field not in stored:
                raise Refusal("not_found", f"You have no such {what}.")
            return {field: ""}

        await self.players.change(id, changes)


def _taking_over(stored: Fields, device: Device) -> Fields:
    """Of two requests that use a new token at once, the second finds the work done."""
    own = next((each for each in devices_in(stored) if each.id == device.id), None)
    if own is None:
        raise _unknown()
    alone = ending(devices_in(stored)) | replace(own, replaces=False, last_used=now()).fields | {"link_open": ""}
    return alone if own.replaces else {}


def _unbanned(player: Player) -> Player:
    if player.ban:
        raise Banned(player.ban.reason, player.ban.until)
    return player


def _unknown() -> Unauthorized:
    return Unauthorized("unknown", "That token is not valid.")
