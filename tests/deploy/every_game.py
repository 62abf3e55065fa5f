"""Run by the Python under test: plays and analyses every game at the server named, and prints the tables' ids."""

import asyncio
import sys

from threerows_client import Client
from threerows_domain.games import GAMES


async def play(client: Client, game: str) -> str:
    created = await client.create_table(game, seats=2, bot_pace="instant")
    async with client.connect(created.table) as table:
        await table.join()
        await table.add_bot("strong")
        async for view in table.turns():
            await table.send(view.legal[0])
    assert table.view.reason == "completed"
    assert await client.analysis(table.id, hand=1)
    return table.id


async def main(url: str) -> None:
    async with Client(url) as client:
        await client.register("Installed")
        for game in GAMES:
            print(await play(client, game))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
