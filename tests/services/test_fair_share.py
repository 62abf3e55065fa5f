"""The order in which a scarce thing is handed out."""

import asyncio

import pytest

from threerows_services.errors import RateLimited, Unavailable
from threerows_services.limits.fair_share import FairShare


async def served(*requests):
    """`(address, player)` requests, all made at once, in the order of their turns."""
    share, order = FairShare(1, 1, 1000), []

    async def work(request):
        async with share.turn(*request):
            order.append(request)
            await asyncio.sleep(0)

    await asyncio.gather(*map(work, requests))
    return order


async def test_addresses_take_turns_however_many_players_each_has():
    order = await served(*[("greedy", player) for player in range(200)], *[("modest", 0)] * 3)
    assert [address for address, _ in order[1:7]] == ["greedy", "modest"] * 3


async def test_players_at_one_address_take_turns_however_much_each_asks():
    order = await served(*[("school", "greedy")] * 120, *[("school", "modest")] * 3)
    assert [player for _, player in order[1:7]] == ["greedy", "modest"] * 3


async def test_one_address_leaves_a_slot_for_a_stranger_and_cannot_fill_the_queue():
    share = FairShare(2, 1, 3)
    await share.acquire("greedy", 0)
    waiting = [asyncio.create_task(share.acquire("greedy", player)) for player in range(3)]
    await asyncio.sleep(0)
    with pytest.raises(RateLimited):
        await share.acquire("greedy", 4)
    await share.acquire("stranger", 0)
    assert not any(task.done() for task in waiting)

    waiting += [asyncio.create_task(share.acquire(f"address {number}", 0)) for number in range(27)]
    await asyncio.sleep(0)
    with pytest.raises(Unavailable):
        await share.acquire("one more", 0)
    for task in waiting:
        task.cancel()


async def test_giving_up_a_place_in_the_queue_loses_no_slot():
    share = FairShare(1, 1, 10)

    async def work():
        async with share.turn("address", "player"):
            return "done"

    async with share.turn("address", "player"):
        waiting, granted = asyncio.create_task(work()), asyncio.create_task(work())
        await asyncio.sleep(0)
        waiting.cancel()
    granted.cancel()
    assert await asyncio.wait_for(work(), 10) == "done"
