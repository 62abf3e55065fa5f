"""What needs more than one table's own state: making a table, a seat at a rated one, a bot, a rematch."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from threerows_domain.messages import Actor, Command, Seat
from threerows_domain.table import rematch
from threerows_domain.table.commands import AddBot, Decline, Join, Level, Rematch
from threerows_domain.table.events import TableCreated
from threerows_domain.table.state import Table
from threerows_services.eventstore.streams import attempt, refresh
from threerows_services.limits.quotas import OpenStreams
from threerows_services.limits.rates import Caller, Limits
from threerows_services.matchmaking.seekers import Seekers, needs_presence
from threerows_services.players.blocks import Blocks
from threerows_services.players.players import Players
from threerows_services.results.records import Records
from threerows_services.results.totals import Record
from threerows_services.settings import Settings
from threerows_services.tables.tables import LiveTable, Tables


@dataclass
class Hosting:
    """Makes tables, and does what must come before a command."""

    settings: Settings
    tables: Tables
    players: Players
    blocks: Blocks
    records: Records
    seekers: Seekers
    limits: Limits
    open_tables: OpenStreams

    async def create(
        self, settings: TableCreated, fingerprint: int = 0, bots: Mapping[Seat, Level] | None = None
    ) -> LiveTable:
        """Whoever is given a day for a move is given a day to sit down too."""
        wait = max(self.settings.idle_waiting_seconds, 0 if settings.quick_match else settings.turn_seconds or 0)
        return await self.tables.create(replace(settings, wait_seconds=wait), fingerprint, bots)

    @staticmethod
    def needed(command: Command) -> bool:
        """Whether `prepare` has anything to do. A move never waits for it."""
        return isinstance(command, (Join, AddBot, Rematch))

    async def prepare(self, live: LiveTable, actor: Actor, command: Command, caller: Caller) -> Actor:
        """Do what must come before a command, and return the actor to send it as."""
        if isinstance(command, AddBot):
            await self.limits.take("bots", caller)
        elif isinstance(command, Rematch):
            if not await self.tables.has_received(live, actor.id, command.id):
                await self._create_rematch(live.state, actor, caller)
        elif isinstance(command, Join):
            return await self._seating(live, actor)
        return actor

    async def _seating(self, live: LiveTable, actor: Actor) -> Actor:
        settings, owner = live.state.settings, live.state.owner
        if owner and live.state.seat_of(actor.id) is None:
            await self.blocks.require_welcome(actor.id, owner)
        if needs_presence(live.state):
            wary, *_ = await asyncio.gather(self.blocks.is_wary(actor.id), self.seekers.note(actor.id), refresh(live))
            await self.seekers.unseat_absent(live)
            if wary and settings.quick_match:  # whoever sits down after this look makes the join fail, and be retried
                people = tuple(live.state.people)
                actor = replace(actor, company=() if await self.blocks.between(actor.id, people) else people)
        if settings.rated or settings.quick_match:
            actor = replace(actor, skill=(await self.records.of(actor.id)).get(settings.game, Record()).rating.skill)
        return actor

    async def _create_rematch(self, table: Table, actor: Actor, caller: Caller) -> None:
        """The new table comes first, so that an offer never names one that does not exist."""
        seat = table.seat_of(actor.id)
        if seat is None or table.rematch:
            return
        rematch.require_offerable(table, seat)
        await self.limits.take("tables", caller)
        others = [id for id in table.people if id != actor.id]
        gone = await self.players.silenced(others)
        settings, bots = rematch.next_table(table, actor.id)
        async with self.open_tables.making(caller, settings.table):
            live = await self.create(settings, bots=bots)
        for absent in gone.union([id for id in others if await self.blocks.between(actor.id, [id])]):
            await attempt(live, Actor(absent), Decline())  # nobody should wait for one who can never come
