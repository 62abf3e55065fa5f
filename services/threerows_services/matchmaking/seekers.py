"""Whether those who wait at a quick-match table are still there."""

from threerows_domain.table.commands import Actor, Leave
from threerows_domain.table.state import Table
from threerows_services.background import Background
from threerows_services.eventstore.streams import attempt
from threerows_services.presence.online import Online
from threerows_services.presence.presence import Presence
from threerows_services.redis.batched import BatchedCalls
from threerows_services.redis.keys import Keys, partition_of
from threerows_services.settings import Settings
from threerows_services.tables.tables import LiveTable


class Seekers:
    """A seeker is there while they have a socket on the table or on `/v1/socket`, and for a while after they ask."""

    def __init__(
        self,
        settings: Settings,
        keys: Keys,
        redis: BatchedCalls,
        presence: Presence,
        online: Online,
        background: Background,
    ) -> None:
        self._patience = 1000 * settings.seeker_seconds
        self._keys = keys
        self._redis = redis
        self._presence = presence
        self._online = online
        self._background = background

    async def note(self, player: str) -> None:
        """A seeker has just asked."""
        await self._redis.write(partition_of(player), ("SET", self._key(player), 1, "PX", self._patience))

    def socket_closed(self, player: str) -> None:
        """Whoever waited on a socket has gone when it closes, however lately they asked."""
        self._background.spawn(self._redis.write(partition_of(player), ("DEL", self._key(player))))

    def left_table(self, table: Table, player: str | None) -> None:
        """A socket has stopped following a table."""
        if player and table.status == "waiting" and table.settings.quick_match and player in table.people:
            self.socket_closed(player)

    async def absent(self, live: LiveTable) -> list[str]:
        table = live.state
        if table.status != "waiting" or not table.people:
            return []
        connected = await self._presence.connected(live, table.people)
        return [player for player in table.people if player not in connected and not await self._is_near(player)]

    async def unseat_absent(self, live: LiveTable) -> None:
        for player in await self.absent(live):
            await attempt(live, Actor(player), Leave())

    async def _is_near(self, player: str) -> bool:
        (asked_lately,) = await self._redis.read(partition_of(player), ("EXISTS", self._key(player)))
        return bool(asked_lately) or await self._online.has(player)

    def _key(self, player: str) -> str:
        return self._keys.of("seeker", player)
