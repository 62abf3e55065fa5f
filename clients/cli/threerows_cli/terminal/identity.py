"""Who you are at each server: one owner-only file for each player, so two terminals never write the same one."""

import sys
from pathlib import Path
from time import time

import click
from msgspec import DecodeError, Struct, json

from threerows_cli.terminal.config import config_home, file_name, reporting, save_privately
from threerows_cli.terminal.keyboard import ask, has_keyboard
from threerows_cli.terminal.text import Failure, plain
from threerows_client import Client, ThreeRowsError
from threerows_protocol.bodies import Me

_LINK_TOLD_MS = 7 * 24 * 3600 * 1000
LABEL = "Terminal"

name_option = click.option("--name", help="Which of your players to be; a new name makes a new player.")
token_option = click.option(
    "--token", help="Be the player with this token (the browser's key) from now on. With -, ask for it unseen."
)


class Identity(Struct, frozen=True):
    """One remembered player at one server."""

    server: str
    id: str
    name: str
    token: str


def remembered(server: str, name: str | None = None) -> Identity | None:
    """The player of that name, or else the one who played there last."""
    with reporting("read who you are"):
        files = sorted(
            config_folder("players", server).glob("*.json"), key=lambda file: file.stat().st_mtime_ns, reverse=True
        )
        for file in files:
            try:
                identity = json.decode(file.read_bytes(), type=Identity)
            except (DecodeError, UnicodeError, RecursionError):
                raise Failure(f"{file} should hold a player's token, but is damaged. Mend or remove it.") from None
            if name is None or identity.name == name.strip():
                return identity
    return None


def remember(identity: Identity) -> None:
    folder = config_folder("players", identity.server)
    with reporting("save who you are"):
        save_privately(folder / f"{file_name(identity.id)}.json", json.encode(identity))


async def sign_in(client: Client, name: str | None, token: str | None, *, register: bool = True) -> Me:
    """Give `client` a token: the one given, the one remembered, or with `register` a new player's."""
    if token == "-":
        token = ask("Token", hide_input=True) if has_keyboard() else sys.stdin.readline()
    known = None if token else remembered(client.url, name)
    client.token = token.strip() if token else known.token if known else None
    if not client.token:
        if not register:
            raise Failure(f"You have not played at {client.url}{f' as {name}' if name else ''} yet.")
        await _register(client, name or await _ask_name(client))
    try:
        me = await client.me()
    except ThreeRowsError as error:
        if error.reason == "banned":
            terms = str(error).removeprefix("This player is banned")
            raise Failure(f"You are banned at {client.url}{f' as {known.name}' if known else ''}{terms}") from None
        if error.reason not in ("unknown", "deleted") or not (known and register):
            raise
        notice = f"{known.name}'s token no longer works, so you start afresh. To get back in, use `threerows login`."
        if error.reason == "deleted":
            notice = f"The player {known.name} has been deleted, so you start afresh."
        click.echo(plain(notice), err=True)
        await _register(client, known.name)
        me = await client.me()
    if me.link_made and 1000 * time() - me.link_made < _LINK_TOLD_MS:
        advice = "If you did not ask for one, look at `threerows account`."
        click.echo(f"A moderator has made a sign-in link for your account this week. {advice}", err=True)
    remember(Identity(client.url, me.id, me.name, client.token or ""))
    return me


async def _register(client: Client, name: str) -> None:
    credentials = await client.register(name.strip(), label=LABEL)
    remember(Identity(client.url, credentials.id, credentials.name, credentials.token))


async def _ask_name(client: Client) -> str:
    if not has_keyboard():
        raise Failure(f"You are new at {client.url}: say who you are with --name.")
    await client.games()  # no use asking if nobody is there
    name: str = ask("Your name (public)")
    return name


def config_folder(kind: str, server: str) -> Path:
    """Where things of one kind are kept for one server."""
    return config_home() / kind / file_name(server.replace("://localhost:", "://127.0.0.1:"))
