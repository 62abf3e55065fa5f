"""The services with no server around them, so that a test decides what runs and when."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from threerows_domain.games import GAMES, read_options
from threerows_domain.table.events import TableCreated
from threerows_services.node import Core
from threerows_services.ops.opening import open_core, prepare_store
from threerows_services.settings import Settings
from threerows_services.tables.tables import LiveTable

GAME = "east-west"


def new_store(redis_url: str, **settings: int) -> Settings:
    return Settings(redis_url=redis_url, prefix=f"test{secrets.token_hex(4)}", **settings)


@asynccontextmanager
async def running(settings: Settings) -> AsyncIterator[Core]:
    """A node that does no follow-up work unless it is given some. Leaving the block is its death."""
    await prepare_store(settings)
    async with open_core(settings) as core:
        yield core


async def rated_table(core: Core, id: str) -> LiveTable:
    options = read_options(GAMES[GAME], None)
    return await core.tables.create(
        TableCreated(table=id, game=GAME, seats=2, hands=1, options=options, host="h", commitment="", quick_match=True)
    )
