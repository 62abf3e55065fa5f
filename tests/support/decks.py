"""A new deck for one table of a running server."""

import secrets

from tests.support.servers import Server
from threerows_domain.messages import SERVER
from threerows_domain.table.commands import ReplaceDeck
from threerows_services.eventstore.streams import perform
from threerows_services.ops.opening import open_core
from threerows_services.settings import Settings


async def replace_deck(server: Server, table: str) -> None:
    async with open_core(Settings(redis_url=str(server.settings["redis_url"]), prefix=str(server.prefix))) as core:
        await perform(await core.tables.open(table), SERVER, ReplaceDeck(secret=secrets.token_hex(32)))
