"""A game between two players, for tests that care where it is played and not how."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from ssl import SSLContext

from threerows_client import Client, Table
from threerows_domain.audit import audit


@asynccontextmanager
async def two_seated(
    west_url: str, east_url: str, hands: int = 1, ssl: SSLContext | None = None
) -> AsyncIterator[tuple[Table, Table]]:
    """Both players' connections to a new East-West table at which play has just started."""
    async with Client(west_url, ssl=ssl) as west, Client(east_url, ssl=ssl) as east:
        await west.register("West")
        await east.register("East")
        table = (await west.create_table("east-west", hands=hands)).table
        async with west.connect(table, after=0) as first, east.connect(table, after=0) as second:
            await first.join()
            await second.join()
            await first.wait_for(lambda view: view.status == "playing")
            yield first, second


async def play_out(*seats: Table) -> None:
    """Play to the end, and check that every seat was sent the same whole, true log."""

    async def play(seat: Table) -> None:
        async for view in seat.turns():
            await seat.send(view.legal[0])

    await asyncio.gather(*map(play, seats))
    checked = audit(seats[0].events)
    assert checked.fault is None
    assert checked.ended
    assert all(seat.events == seats[0].events for seat in seats)
