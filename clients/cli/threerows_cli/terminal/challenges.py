"""Challenging other players, and answering their challenges."""

import re

from rich.console import Console
from rich.text import Text

from threerows_cli.terminal.drawing import heading
from threerows_cli.terminal.keyboard import ask, has_keyboard
from threerows_cli.terminal.links import Link
from threerows_cli.terminal.text import Failure, words
from threerows_client import Client, ThreeRowsError
from threerows_domain.refusal import quoted
from threerows_domain.table.commands import Decline
from threerows_domain.table.view import Summary

_PLAYER = re.compile(r"(?:\S*/p/)?([A-Za-z0-9_-]{1,40})/?")


def player_id(text: str) -> str:
    """From a bare id, or the link to a player's page."""
    found = _PLAYER.fullmatch(text.strip())
    if found is None:
        raise Failure(f"{quoted(text)} is not a player's id or link. `threerows players GAME` lists some.")
    return found[1]


def is_invited(table: Summary, player: str) -> bool:
    """Whether a seat is kept for `player`, who has yet to answer."""
    asked = player in (table.invited or ()) and player not in table.declined
    return asked and table.status == "waiting" and table.seat is None


async def invitation(client: Client, table: Summary) -> Text:
    """Who invites, and to what."""
    host = words((await client.player(table.host)).name, "bold")
    kind = "tournament table" if table.tournament else "rematch" if table.rematch_of else "challenge"
    return Text.assemble(host, f"'s {kind}: ", heading(table))


async def wait_for_challenge(console: Console, client: Client, player: str, game: str) -> str:
    """Be listed as available until a challenge is accepted, and give its table. A script accepts the first."""
    async with client.socket(available=[game]) as socket:
        console.print(f"Waiting for a challenge: threerows play {game} --challenge {player}", soft_wrap=True)
        async for id in socket.tables():
            table = await client.view(id)
            if table.game != game or not is_invited(table, player):
                continue
            console.print(await invitation(client, table), words(f"  {Link(client.url, id)}", "dim"), soft_wrap=True)
            if has_keyboard() and not ask("Accept", type=bool, default="yes"):
                await _decline_if_open(client, id)
            elif is_invited(await client.view(id), player):
                return id
            else:
                console.print("That table has closed meanwhile.")
    raise Failure("The connection has closed.")


async def _decline_if_open(client: Client, table: str) -> None:
    try:
        await client.send(table, Decline())
    except ThreeRowsError as error:
        if error.code != "wrong_status":
            raise
