"""A finished game counts exactly once, wherever the outbox's consumer dies."""

import asyncio

from tests.services.cores import GAME, new_store, rated_table, running
from tests.support.waiting import eventually
from threerows_domain.table.commands import Actor, Join, Resign
from threerows_services.eventstore.streams import perform
from threerows_services.redis.keys import partition_of
from threerows_services.workers.projector import Projector


class Hanging:
    """Records that count a table's first few players, and then never return."""

    def __init__(self, records, players):
        self.records, self.players, self.hung = records, players, asyncio.Event()

    async def record_results(self, tables):
        for table in tables:
            counted = [occupant if seat < self.players else None for seat, occupant in enumerate(table.seats)]
            await self.records.record_results([Partly(table, counted)])
        self.hung.set()
        await asyncio.Event().wait()


class Partly:
    """A table that shows only some of its occupants."""

    def __init__(self, table, seats):
        self._table, self.seats = table, seats

    def __getattr__(self, name):
        return getattr(self._table, name)


async def test_a_game_counts_once_whether_its_consumer_died_before_during_or_after_counting(redis_url):
    async def die_after_counting(players):
        settings = new_store(redis_url)
        async with running(settings) as core:
            live = await rated_table(core, "t")
            for player, command in [("west", Join()), ("east", Join()), ("east", Resign())]:
                await perform(live, Actor(player, player), command)
            hanging = Hanging(core.records, players)
            Projector(core.store, core.tables, hanging, core.ladder, core.background)
            await hanging.hung.wait()
            tallies = [await core.records.tally(player, GAME) for player in ("west", "east")]
            assert sum(tally.won + tally.lost for tally in tallies) == players

        async with running(settings) as core:
            Projector(core.store, core.tables, core.records, core.ladder, core.background)
            outbox = core.store.keys.shared(partition_of("t"), "outbox")

            async def drained():
                return await core.store.call(partition_of("t"), "XLEN", outbox) == 0

            await eventually(drained, "the outbox to empty")
            west, east = [await core.records.tally(player, GAME) for player in ("west", "east")]
            assert (west.won, east.lost) == (1, 1)
            assert await core.records.history("west", [GAME], None, 10, private=False) == (["t"], None)
            rungs, _ = await core.ladder.page(GAME, "people", None, 10)
            assert [(rung.player, rung.standing.gained) for rung in rungs] == [("west", 111), ("east", -111)]

    await asyncio.gather(*map(die_after_counting, range(3)))
