"""`threerows login` and `threerows account`."""

import sys
from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import Any

import click

from threerows_cli.exporting import FILE, replacing
from threerows_cli.terminal.identity import LABEL, Identity, name_option, remember, remembered, sign_in
from threerows_cli.terminal.keyboard import ask, has_keyboard
from threerows_cli.terminal.links import server_address, server_option, table_link
from threerows_cli.terminal.online import open_client, run
from threerows_cli.terminal.text import Failure, plain
from threerows_client import Client


@click.command(short_help="Sign this terminal in, with a link.")
@click.argument("link", required=False)
@click.option("--name", help="With a sign-up link: the new player's name.")
@click.option("--program", is_flag=True, help="With a sign-up link: an engine will play the account.")
@server_option
def login(link: str | None, name: str | None, program: bool, server: str) -> None:
    """Sign in with LINK, or its code. Your own page in a browser makes one, and so does `threerows account link`.

    A club's sign-up link makes a new player. With no LINK it is asked for, and so stays out of your shell's history.
    """
    if link is None:
        link = ask("Sign-in link", hide_input=True) if has_keyboard() else sys.stdin.readline()
    address, _, code = link.strip().strip("<>\"'").rpartition("#")
    root, _, page = address.rstrip("/").rpartition("/")
    if not code or (address and page not in ("sign-in", "join")) or "/" in code:
        raise Failure("That is not a sign-in link. One looks like https://cards.example.com/sign-in#CODE.")
    server = server_address(root) if address else server
    joining = page == "join" or (not address and name is not None)
    if joining and not name and not has_keyboard():
        raise Failure("A sign-up link makes a new player: say who you are with --name.")

    async def enter() -> None:
        before = remembered(server)
        async with Client(server, retries=0) as client:  # a code works once, so a second try could only mislead
            if joining:
                chosen = name or ask("Your name (public)")
                made = await client.register(chosen.strip(), program=program, label=LABEL, signup_code=code)
            else:
                made = await client.sign_in(code, label=LABEL)
        remember(Identity(client.url, made.id, made.name, made.token))
        click.echo(plain(f"You are now {made.name} at {client.url}."))
        if before and before.id != made.id:
            click.echo(plain(f"{before.name} is still kept here: choose between them with --name."))

    run(enter())


@click.group(short_help="Your devices, blocks, reports and data.")
def account() -> None:
    """Look after your own account."""


def _command(act: Callable[..., Awaitable[None]]) -> click.Command:
    """`act` takes a signed-in client, then its own parameters."""

    @wraps(act)
    def command(name: str | None, server: str, **parameters: Any) -> None:
        async def signed_in() -> None:
            async with open_client(server) as client:
                await sign_in(client, name, None, register=False)
                await act(client, **parameters)

        run(signed_in())

    return account.command()(name_option(server_option(command)))


@_command
async def link(client: Client) -> None:
    """Print a link that signs another device in as you. It is good once, for ten minutes."""
    click.echo((await client.sign_in_link()).url)


@_command
@click.option("--end", metavar="ID", help="Sign that device out first.")
async def devices(client: Client, end: str | None) -> None:
    """List the devices that are signed in as you."""
    tokens = await client.tokens()
    if end:
        await client.end_token(end)
    for token in (each for each in tokens if each.id != end):
        used = (
            "this one"
            if token.current
            else f"last used {datetime.fromtimestamp(token.last_used / 1000):%Y-%m-%d %H:%M}"
        )
        click.echo(plain(f"{token.id}  {token.label or 'Unnamed'}, {used}"))


@_command
@click.argument("player", required=False)
@click.option("--undo", is_flag=True, help="Unblock them.")
async def block(client: Client, player: str | None, undo: bool) -> None:
    """Block PLAYER (an id), and list those whom you block."""
    if player:
        await (client.unblock if undo else client.block)(player)
    names = [f"{id}  {(await client.player(id)).name}" for id in (await client.me()).blocks]
    for line in names or ["You block nobody."]:
        click.echo(plain(line))


@_command
@click.argument("player")
@click.argument("text")
@click.option("--table", metavar="LINK", help="Where it happened. The moderators get a copy of its chat.")
async def report(client: Client, player: str, text: str, table: str | None) -> None:
    """Tell the moderators what PLAYER (an id) did."""
    await client.report(player, text, table=table and table_link(table).table)
    click.echo("The moderators have your report.")


@_command
@click.option("--output", "-o", type=FILE, help="[default: standard output]")
async def export(client: Client, output: Path | None) -> None:
    """Download all that the server keeps about you, as one JSON file."""
    content = await client.export_me()
    with replacing(output) as file:
        file.write(content)
