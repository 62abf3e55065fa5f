"""Play a game against a bot: python play.py [SERVER] [GAME]"""

import asyncio
import sys

from threerows_client import Client


async def main(url: str = "http://127.0.0.1:8000", game: str = "east-west") -> None:
    async with Client(url) as client:
        await client.register("Example")
        created = await client.create_table(game, seats=2, bot_pace="instant")
        async with client.connect(created.table) as table:
            await table.join()
            await table.add_bot("easy")
            async for view in table.turns():
                await table.move(view.legal[0])
            print(f"Scores {list(table.view.scores)}. Replay: {url}/t/{table.id}")


asyncio.run(main(*sys.argv[1:]))
