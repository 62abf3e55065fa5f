"""Work that only one process should do at a time."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from threerows_services.redis.keys import HOME
from threerows_services.redis.store import Store

_TURN_MS = 3000


@asynccontextmanager
async def turn(store: Store, name: str) -> AsyncIterator[None]:
    """Waits for the others. A process that dies loses its turn in a few seconds."""
    key = store.keys.shared(HOME, name)

    async def hold() -> None:
        while True:
            await asyncio.sleep(_TURN_MS / 5000)
            await store.force(HOME, ("PEXPIRE", key, _TURN_MS))

    while await store.force(HOME, ("SET", key, "taken", "NX", "PX", _TURN_MS)) == [None]:
        await asyncio.sleep(0.1)
    holding = store.background.spawn(hold())
    try:
        yield
    finally:
        holding.cancel()
        await store.force(HOME, ("DEL", key))
