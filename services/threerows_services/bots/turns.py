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
from threerows_services.eventstore.streams import attempt, refresh
from threerows_services.limits.fair_share import MOST_WAITING
from threerows_services.process_pool import ProcessPool, choose_move
from threerows_services.tables.indexes import bots_due

LEASE_MS = 1000
"""A table that waits longer than this for its turn here is queued on another node too. The first to move wins."""

_CLAIMED_AT_ONCE = 200
_POLL_SECONDS = 0.25


class Bots:
    """Claims the tables at which a bot is due, and makes its move."""

    def __init__(self, schedule: Schedule[Table], pool: ProcessPool, background: Background) -> None:
        self._schedule = schedule
        self._pool = pool
        self._background = background
        self._claims: dict[str, bool] = {}
        """The tables in hand, and whether each has been claimed again since it was last read."""
        self._wake = background.every(_POLL_SECONDS, self._poll)

    def on_append(self, table: Table) -> None:
        if table.has_bots and (due := bots_due(table)) is not None and due <= now():
            self._wake()

    async def _poll(self) -> None:
        # All that is due is claimed, since only here can it be seen whose table each is.
        while len(self._claims) < MOST_WAITING - _CLAIMED_AT_ONCE:
            claimed = await self._schedule.claim(_CLAIMED_AT_ONCE)
            for id in claimed:
                if id not in self._claims:
                    self._background.spawn(self._take_turns(id))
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
        for_people, asked = live.state.people_in_play, now()
        async with self._pool.queue.turn(live.state.settings.host, for_people=for_people):
            if now() - asked > LEASE_MS // 2:
                await refresh(live)
            table, self._claims[id] = live.state, False
            due = bots_due(table)
            if due is None or due > now():
                await self._schedule.put_off(live, due)
                return
            seat = table.bots_to_act[0]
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
    async with pool.queue.turn(table.occupant(seat).player, for_people=True):
        return await pool.run(choose_move, view(table, seat), "strong", table.seq)
