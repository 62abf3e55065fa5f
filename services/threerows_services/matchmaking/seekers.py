"""Whether those who wait for a rated game with a short clock are still there."""

from dataclasses import dataclass

from threerows_domain.messages import Actor
from threerows_domain.table.commands import Leave
from threerows_domain.table.state import Table
from threerows_services.eventstore.streams import attempt
from threerows_services.presence.online import Online
from threerows_services.presence.presence import Presence
from threerows_services.redis.keys import partition_of
from threerows_services.redis.store import Store
from threerows_services.settings import Settings
from threerows_services.tables.tables import LiveTable


def is_slow(table: Table) -> bool:
    """With a clock of an hour or more, or none, a player need not stay."""
    return (table.settings.turn_seconds or 3600) >= 3600


def needs_presence(table: Table) -> bool:
    """Whether starting it without someone would cost them rating. A tournament's players have chosen their time."""
    settings = table.settings
    return settings.quick_match or (settings.rated and not (is_slow(table) or settings.tournament))


@dataclass
class Seekers:
    """A seeker is there while they have a socket on the table or on `/v1/socket`, and for a while after they ask."""

    settings: Settings
    store: Store
    presence: Presence
    online: Online

    async def note(self, player: str) -> None:
        """A seeker has just asked."""
        noting = ("SET", self._key(player), 1, "PX", 1000 * self.settings.seeker_seconds)
        await self.store.write(partition_of(player), noting)

    def socket_closed(self, player: str) -> None:
        """Whoever waited on a socket has gone when it closes, however lately they asked."""
        self.store.background.spawn(self.store.write(partition_of(player), ("DEL", self._key(player))))

    def left_table(self, table: Table, player: str | None) -> None:
        """A socket has stopped following a table."""
        if player and table.status == "waiting" and needs_presence(table) and player in table.people:
            self.socket_closed(player)

    async def absent(self, live: LiveTable) -> list[str]:
        table = live.state
        if table.status != "waiting" or not table.people:
            return []
        connected = await self.presence.connected(live, table.people)
        return [player for player in table.people if player not in connected and not await self._is_near(player)]

    async def unseat_absent(self, live: LiveTable) -> None:
        for player in await self.absent(live):
            await attempt(live, Actor(player), Leave())

    async def _is_near(self, player: str) -> bool:
        (asked_lately,) = await self.store.read(partition_of(player), ("EXISTS", self._key(player)))
        return bool(asked_lately) or await self.online.has(player)

    def _key(self, player: str) -> str:
        return self.store.keys.of("seeker", player)
