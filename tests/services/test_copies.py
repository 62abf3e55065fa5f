"""The cache may drop a table that is still in use, so one node can hold two copies of it."""

from tests.services.cores import new_store, rated_table, running
from tests.support.waiting import eventually
from threerows_domain.messages import Actor
from threerows_domain.table.commands import Join
from threerows_services.eventstore.streams import perform


async def test_what_a_dropped_copy_appends_reaches_the_copy_with_the_sockets(redis_url):
    async with running(new_store(redis_url, cached_tables=1)) as core:
        dropped = await rated_table(core, "first")
        await rated_table(core, "second")
        assert len(core.tables) == 1
        watched = core.tables.watched["first"] = await core.tables.open("first")
        assert watched is not dropped

        async def caught_up():
            return watched.state.seq == 2

        await perform(dropped, Actor("west", "West"), Join())
        await eventually(caught_up, "the watched copy")  # nothing here runs the regular check
        await perform(watched, Actor("east", "East"), Join())
        assert watched.state.people == ["west", "east"]
