"""The commands that need more than their own table: a seat at a rated table, a bot, a rematch."""

import asyncio

from msgspec.structs import replace

from threerows_domain.messages import Command
from threerows_domain.table.commands import Actor, AddBot, Join, Leave, Rematch
from threerows_domain.table.decide import rematch_id
from threerows_domain.table.state import Table
from threerows_services.eventstore.streams import attempt, refresh
from threerows_services.limits.quotas import OpenTables
from threerows_services.limits.rates import Caller, Limits
from threerows_services.people.records import Records
from threerows_services.presence.presence import Presence
from threerows_services.settings import Settings
from threerows_services.store.batched import BatchedCalls
from threerows_services.store.keys import Keys, partition_of
from threerows_services.tables.tables import LiveTable, Tables


class Seekers:
    """Whether those who wait at a quick-match table are still there."""

    def __init__(self, settings: Settings, keys: Keys, redis: BatchedCalls, presence: Presence) -> None:
        self._patience = 1000 * settings.seeker_seconds
        self._keys = keys
        self._redis = redis
        self._presence = presence

    async def note(self, player: str) -> None:
        """A seeker has just asked."""
        await self._redis.write(partition_of(player), ("SET", self._key(player), 1, "PX", self._patience))

    async def unseat_absent(self, live: LiveTable) -> None:
        table = live.state
        if table.status != "waiting" or not table.people:
            return
        crowd = self._presence.elsewhere(await self._presence.look(table.id))
        for player in table.people:
            here = live.listener is not None and live.listener.has(player)
            if not (here or player in crowd or await self._asked_lately(player)):
                await attempt(live, Actor(player), Leave())

    async def _asked_lately(self, player: str) -> bool:
        (found,) = await self._redis.read(partition_of(player), ("EXISTS", self._key(player)))
        return bool(found)

    def _key(self, player: str) -> str:
        return self._keys.of("seeker", player)


class Hosting:
    """Does what must come before a command, where that needs more than the table's own state."""

    def __init__(
        self, tables: Tables, records: Records, seekers: Seekers, limits: Limits, open_tables: OpenTables
    ) -> None:
        self._tables = tables
        self._records = records
        self._seekers = seekers
        self._limits = limits
        self._open_tables = open_tables

    @staticmethod
    def needed(table: Table, command: Command) -> bool:
        """Whether `prepare` has anything to do. A move never waits for it."""
        return isinstance(command, (AddBot, Rematch)) or (table.settings.quick_match and isinstance(command, Join))

    async def prepare(self, live: LiveTable, actor: Actor, command: Command, caller: Caller) -> Actor:
        """Do what must come before a command, and return the actor to send it as."""
        if isinstance(command, AddBot):
            await self._limits.take("bots", caller)
        elif isinstance(command, Rematch):
            if not await self._tables.has_received(live, actor.id, command.id):
                await self._create_rematch(live.state, actor, caller)
        elif self.needed(live.state, command):
            await asyncio.gather(self._seekers.note(actor.id), refresh(live))
            await self._seekers.unseat_absent(live)
            return replace(actor, skill=(await self._records.tally(actor.id, live.state.settings.game)).skill)
        return actor

    async def _create_rematch(self, table: Table, actor: Actor, caller: Caller) -> None:
        """The new table comes first, so that an offer never names one that does not exist."""
        if table.status != "ended" or not table.hand or table.rematch or table.seat_of(actor.id) is None:
            return
        await self._limits.take("tables", caller)
        await self._open_tables.require_room(caller)
        bots = {seat: occupant.bot for seat, occupant in enumerate(table.seats) if occupant and occupant.bot}
        settings = replace(
            table.settings, table=rematch_id(table.id), host=actor.id, quick_match=False, invited=tuple(table.people)
        )
        await self._tables.create(settings, bots=bots)
        await self._open_tables.remember(caller, settings.table)
