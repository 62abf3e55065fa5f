"""Bots at the table. A bot gets its seat's view and sends the same commands as anyone."""

import random

from msgspec.structs import replace

from threerows_domain.messages import Move, Seat
from threerows_domain.refusal import Refusal
from threerows_domain.table.commands import Actor
from threerows_domain.table.state import Table
from threerows_domain.table.view import view
from threerows_services.background import Background
from threerows_services.clock import now
from threerows_services.eventstore.schedule import Schedule
from threerows_services.eventstore.streams import attempt
from threerows_services.tables.indexes import bots_due, bots_to_act
from threerows_services.workers.process_pool import ProcessPool, choose_move

LEASE_MS = 3000
_POLL_SECONDS = 0.25


class Bots:
    """Claims the tables at which a bot is due, and makes its move."""

    def __init__(self, schedule: Schedule[Table], pool: ProcessPool, background: Background) -> None:
        self._schedule = schedule
        self._pool = pool
        self._background = background
        self._turns = 0
        self._wake = background.every(_POLL_SECONDS, self._poll)

    def on_append(self, table: Table) -> None:
        if table.has_bots and (due := bots_due(table)) is not None and due <= now():
            self._wake()

    async def _poll(self) -> None:
        # Claim only what can be thought about soon: the rest stays in Redis, for whichever node is free first.
        room = 2 * self._pool.processes - self._turns
        for id in await self._schedule.claim(room) if room > 0 else ():
            self._turns += 1
            self._background.spawn(self._take_turn(id))

    async def _take_turn(self, id: str) -> None:
        try:
            await self._move(id)
        finally:
            self._turns -= 1
            self._wake()

    async def _move(self, id: str) -> None:
        live = await self._schedule.open(id)
        if live is None:
            return
        table = live.state
        due = bots_due(table)
        if due is None or due > now():
            await self._schedule.put_off(live, due)
            return
        seat = bots_to_act(table)[0]
        bot = table.occupant(seat)
        move = await self._pool.run(choose_move, view(table, seat), bot.bot, random.getrandbits(32))
        await attempt(live, Actor(bot.player), replace(move, id=str(table.seq)))


async def hint(pool: ProcessPool, table: Table, seat: Seat | None) -> Move:
    """The strong bot's move for a person's seat."""
    if seat is None:
        raise Refusal("not_seated", "You have no seat at this table.")
    if table.rated or table.settings.tournament:
        raise Refusal("not_offered", "There are no hints at a rated table, or in a tournament.")
    if table.status != "playing":
        raise Refusal("wrong_status", "No hand is in play.")
    if seat not in table.to_act:
        raise Refusal("not_your_turn", "You have no move to make just now.")
    return await pool.run(choose_move, view(table, seat), "strong", table.seq)
