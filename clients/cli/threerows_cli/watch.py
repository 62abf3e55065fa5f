"""`threerows watch`."""

import click
from rich.console import Console
from rich.text import Text

from threerows_cli.terminal.keyboard import END_OF_INPUT, Keyboard
from threerows_cli.terminal.links import Link, server_option, table_link
from threerows_cli.terminal.lobby import choose, listed
from threerows_cli.terminal.online import open_client, run
from threerows_cli.terminal.spectator import SpectatorSession, connect, first_of
from threerows_cli.terminal.text import Failure, open_console, words
from threerows_client import Client

_MOST_LISTED = 15
"""So that the first is still on the screen when the question is asked."""


@click.command(short_help="Watch a table live.")
@click.argument("table", required=False)
@server_option
def watch(table: str | None, server: str) -> None:
    """Watch a TABLE, named by its link or id, until it ends. With none, choose from those that are open."""
    link = table_link(table, server) if table else None
    run(_watch(link.server if link else server, link))


async def _watch(server: str, link: Link | None) -> None:
    console = open_console()
    async with open_client(server) as client:
        link = link or Link(server, await _choose(console, client))
        async with await connect(client, link.table) as table:
            watching = SpectatorSession(console, table, link)

            async def stay() -> object:
                ending = table.wait_for(lambda view: view.status == "ended")
                return await (first_of(ending, _quit_key()) if watching.screen else ending)

            await watching.during(stay)


async def _choose(console: Console, client: Client) -> str:
    playing = (await client.tables(status="playing")).tables
    waiting = [table for table in (await client.tables(status="waiting", limit=100)).tables if any(table.seats)]
    tables = listed([*playing, *waiting][:_MOST_LISTED])
    if not tables:
        raise Failure(f"Nobody is at a table at {client.url}.")
    lines = {table: Text.assemble(line, words(f"  {table}", "dim")) for table, line in tables.items()}
    return choose(console, lines, "Name one of these tables by its id.")


async def _quit_key() -> object:
    keyboard = Keyboard()
    while (key := await keyboard.key()) not in ("q", "\x1b", END_OF_INPUT):
        pass
    return key
