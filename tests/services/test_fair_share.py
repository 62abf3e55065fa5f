"""The order in which bots get to think."""

import asyncio

from threerows_services.limits.fair_share import FairShare


async def served(*requests):
    """The owners of `(owner, for_people)` requests, all made at once, in the order of their turns."""
    share, order = FairShare(1), []

    async def think(owner, for_people):
        async with share.turn(owner, for_people=for_people):
            order.append(owner)
            await asyncio.sleep(0)

    await asyncio.gather(*(think(*request) for request in requests))
    assert share.waiting == 0
    return order


async def test_a_person_waits_only_for_the_thought_under_way():
    order = await served(*[("greedy", False)] * 120, ("person", True))
    assert order.index("person") == 1


async def test_hosts_take_turns_however_many_tables_each_has():
    order = await served(*[("greedy", False)] * 120, *[("modest", False)] * 3)
    assert order[1:7] == ["greedy", "modest"] * 3


async def test_sitting_at_many_tables_is_no_way_round_it():
    order = await served(*[("greedy", True)] * 120, ("person", True))
    assert order.index("person") <= 3


async def test_giving_up_a_place_in_the_queue_loses_no_process():
    share = FairShare(1)

    async def think():
        async with share.turn("host", for_people=False):
            return "thought"

    async with share.turn("host", for_people=False):
        waiting, granted = asyncio.create_task(think()), asyncio.create_task(think())
        await asyncio.sleep(0)
        waiting.cancel()
    granted.cancel()
    assert await asyncio.wait_for(think(), 10) == "thought"
