"""Bots at the table. A bot gets its seat's view and sends the same commands as anyone."""

import asyncio
import random
from dataclasses import dataclass

from msgspec.structs import replace

from threerows_domain.messages import Actor, Move, Seat
from threerows_domain.refusal import Refusal
from threerows_domain.table.state import Table
from threerows_domain.table.view import view
from threerows_services.clock import now
from threerows_services.errors import RateLimited
from threerows_services.eventstore.schedule import Schedule
from threerows_services.eventstore.streams import attempt, refresh
from threerows_services.limits.hosts import Hosts
from threerows_services.limits.rates import Caller, Limits
from threerows_services.presence.presence import Presence
from threerows_services.process_pool import ProcessPool, choose_move
from threerows_services.redis.store import Store
from threerows_services.tables.indexes import bots_due
from threerows_services.tables.tables import LiveTable, Tables

_LEASE_MS = 1000
"""A table that waits longer than this for its turn here is queued on another node too. The first to move wins."""

MOST_WAITING = 20_000
"""Well above the open tables that one address may have, so that none can fill the queue."""

_CLAIMED_AT_ONCE = 200
_PAUSE_MS = 30_000
_POLL_SECONDS = 0.25
_ALONE_SECONDS = 0.01
"""A move at a table of bots alone keeps its address's turn this much longer, so that such play cannot fill a node."""


@dataclass
class Bots:
    """Claims the tables at which a bot is due, and makes its move."""

    store: Store
    tables: Tables
    pool: ProcessPool
    limits: Limits
    hosts: Hosts
    presence: Presence

    def __post_init__(self) -> None:
        self._schedule = Schedule("bots", _LEASE_MS, self.store, self.tables)
        self._claims: dict[str, bool] = {}
        """The tables in hand, and whether each has been claimed again since it was last read."""
        self._wake = self.store.background.every(_POLL_SECONDS, self._poll)
        self.tables.after_append.append(self._on_append)

    def _on_append(self, table: Table) -> None:
        if table.has_bots and (due := bots_due(table)) is not None and due <= now():
            self._wake()

    async def _poll(self) -> None:
        # All that is due is claimed, since only here can it be seen whose table each is.
        while len(self._claims) < MOST_WAITING - _CLAIMED_AT_ONCE:
            claimed = await self._schedule.claim(_CLAIMED_AT_ONCE)
            for id in claimed:
                if id not in self._claims:
                    self.store.background.spawn(self._take_turns(id))
                self._claims[id] = True
            if len(claimed) < _CLAIMED_AT_ONCE:
                return

    async def _take_turns(self, id: str) -> None:
        try:
            while self._claims[id]:
                self._claims[id] = False
                await self._move(id)
        finally:
            del self._claims[id]

    async def _move(self, id: str) -> None:
        live = await self._schedule.open(id)
        if live is None:
            return
        host, for_people, asked = await self.hosts.of(live.state), live.state.people_in_play, now()
        if not (for_people or await self._may_play_alone(live, host)):
            await self._schedule.put_off(live, now() + random.randrange(_PAUSE_MS))
            return
        # A host's own game takes turns with all their tables of bots alone, not with each.
        async with self.pool.queue.turn(host.address, (host.player, for_people)):
            if now() - asked > _LEASE_MS // 2:
                await refresh(live)
            table, self._claims[id] = live.state, False
            due = bots_due(table)
            if due is None or due > now():
                await self._schedule.put_off(live, due)
                return
            seat = table.bots_to_act[0]
            bot = table.occupant(seat)
            move = await self.pool.run(choose_move, view(table, seat), bot.bot, random.getrandbits(32))
            if self.limits.on and not for_people:
                await asyncio.sleep(_ALONE_SECONDS)
        await attempt(live, Actor(bot.player), replace(move, id=str(table.seq)))

    async def _may_play_alone(self, live: LiveTable, host: Caller) -> bool:
        """Bots with no person to wait for would fill the store, so the host's limits pause them."""
        try:
            self.limits.require_storage(host)
            if not (
                live.listener or (self.limits.on and self.presence.elsewhere(await self.presence.look(live.keys.id)))
            ):
                self.limits.count("bot_moves", host)
        except RateLimited:
            return False
        return True


async def hint(pool: ProcessPool, table: Table, seat: Seat | None, caller: Caller) -> Move:
    """The strong bot's move for a person's seat."""
    if seat is None:
        raise Refusal("not_seated", "You have no seat at this table.")
    if table.rated or table.settings.tournament:
        raise Refusal("not_offered", "There are no hints at a rated table, or in a tournament.")
    if table.status != "playing":
        raise Refusal("wrong_status", "No hand is in play.")
    if seat not in table.to_act:
        raise Refusal("not_your_turn", "You have no move to make just now.")
    async with pool.queue.turn(caller.address, (caller.player, True)):
        return await pool.run(choose_move, view(table, seat), "strong", table.seq)
