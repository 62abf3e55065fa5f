"""Where each of a player's browsers takes messages. They are kept in the account, and each ends with its token."""

import re
from dataclasses import dataclass

from msgspec import Struct, json

from threerows_domain.refusal import Refusal
from threerows_services.players.devices import Fields, devices_in
from threerows_services.players.players import Players

# Those of Chrome, Firefox, Safari and Edge. A player chooses the address, so any other could be inside our network.
_SERVICES = re.compile(
    r"https://(fcm\.googleapis\.com|[a-z0-9-]+\.(push\.services\.mozilla|push\.apple|notify\.windows)\.com)/"
)


class Subscription(Struct, frozen=True):
    """`site` is the origin of the page, which a push service wants as a contact."""

    endpoint: str
    key: bytes
    secret: bytes
    site: str


@dataclass
class Subscriptions:
    """`own_service` is the origin of one more push service, or empty."""

    players: Players
    own_service: str

    async def set(self, player: str, device: str, subscription: Subscription | None) -> None:
        if subscription and not self._is_allowed(subscription.endpoint):
            raise Refusal("bad_request", "This server sends only to the push services of the well-known browsers.")

        def changes(stored: Fields) -> Fields:
            kept = {id: each for id, each in _live(stored).items() if id != device}
            if subscription:
                kept = {id: each for id, each in kept.items() if each.endpoint != subscription.endpoint}
                kept[device] = subscription
            return {"push": json.encode(kept).decode() if kept else ""}

        await self.players.change(player, changes)

    async def of(self, player: str) -> dict[str, Subscription]:
        """By device."""
        if not await self.players.some_fields(player, "push"):
            return {}
        found = _live(await self.players.fields(player))
        return {device: each for device, each in found.items() if self._is_allowed(each.endpoint)}

    def _is_allowed(self, endpoint: str) -> bool:
        own = self.own_service and endpoint.startswith(self.own_service.rstrip("/") + "/")
        return bool(own or _SERVICES.match(endpoint))


def _live(stored: Fields) -> dict[str, Subscription]:
    found = json.decode(stored.get("push", "{}"), type=dict[str, Subscription])
    return {device.id: found[device.id] for device in devices_in(stored) if device.id in found}
