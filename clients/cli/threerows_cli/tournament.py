"""`threerows tournament`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from typing import Any, get_args

import click
from msgspec import json, to_builtins

from threerows_cli.terminal.house_rules import house_rules, rule_option
from threerows_cli.terminal.identity import name_option, remembered, sign_in, token_option
from threerows_cli.terminal.links import server_option, tournament_link
from threerows_cli.terminal.online import open_client, run
from threerows_cli.terminal.standings import Commentary, progress, standings_grid
from threerows_cli.terminal.text import Failure, counted, open_console, words
from threerows_client import Client
from threerows_domain.games import GAMES
from threerows_domain.messages import Command
from threerows_domain.table.commands import Level
from threerows_domain.table.events import MAX_HANDS, BotPace
from threerows_domain.table.state import Status
from threerows_domain.tournament import commands
from threerows_domain.tournament.decide import MAX_ROUNDS
from threerows_domain.tournament.events import TournamentFormat

_SECONDS = click.IntRange(1, 604_800)
_LEVEL = click.Choice(get_args(Level))


def _as_player(command: Any) -> Any:
    return name_option(token_option(server_option(command)))


@click.group(short_help="Create, run and follow tournaments.")
def tournament() -> None:
    """Create, run and follow tournaments. LINK is a tournament's link, or its id."""


@tournament.command()
@click.argument("game", type=click.Choice(list(GAMES), case_sensitive=False))
@click.argument("title")
@click.option("--format", type=click.Choice(get_args(TournamentFormat)), help="By default, swiss.")
@click.option("--rounds", type=click.IntRange(1, MAX_ROUNDS), metavar="N", help="Of a Swiss; by default, to suit.")
@click.option("--seats", type=click.IntRange(min=2), metavar="N", help="At each table; by default, 2.")
@click.option("--hands", type=click.IntRange(1, MAX_HANDS), metavar="N", help="In each round; by default, 1.")
@click.option("--turn-seconds", type=_SECONDS, metavar="N", help="The clock for each decision; by default, 60.")
@click.option("--show-seconds", type=_SECONDS, metavar="N", help="The time to sit down; by default, 120.")
@click.option(
    "--starts",
    type=click.DateTime(["%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M%z"]),
    metavar="'YYYY-MM-DD HH:MM'",
    help="When it starts by itself, in local time.",
)
@rule_option
@click.option("--bot", multiple=True, type=_LEVEL, help="Enter a built-in bot. Repeatable.")
@click.option("--bot-pace", type=click.Choice(get_args(BotPace)), help="Whether bots pause before a move.")
@click.option("--break-seconds", type=_SECONDS, metavar="N", help="A pause between rounds.")
@click.option("--call-rounds", is_flag=True, help="Each later round waits for your `next-round`.")
@click.option("--invite", "invited", multiple=True, metavar="PLAYER", help="Only these ids may enter. Repeatable.")
@click.option("--private", is_flag=True, help="Only its link leads to it.")
@click.option("--rated", is_flag=True, help="Its tables count on the leaderboard.")
@_as_player
def create(
    game: str,
    title: str,
    starts: datetime | None,
    rule: tuple[str, ...],
    bot: tuple[Level, ...],
    name: str | None,
    token: str | None,
    server: str,
    **flags: Any,
) -> None:
    """Create a tournament, and print its link. You are its host, and play only if you join."""
    if bot and flags["rated"]:
        raise click.UsageError("--bot does not go with --rated.")
    settings = {flag: value for flag, value in flags.items() if value}
    if settings.pop("call_rounds", False):
        if "break_seconds" in settings:
            raise click.UsageError("--call-rounds does not go with --break-seconds.")
        settings["break_seconds"] = None
    settings["options"] = to_builtins(house_rules(game, rule))
    if starts:
        settings["starts"] = int(starts.timestamp() * 1000)

    async def make() -> None:
        async with open_client(server) as client:
            await sign_in(client, name, token)
            id = (await client.create_tournament(title, game, **settings)).tournament
            click.echo(f"{server}/tournaments/{id}")
            for level in bot:
                await client.send_to_tournament(id, commands.AddBotEntrant(level=level))

    run(make())


@tournament.command()
@click.argument("link")
@click.option("--entrants", type=click.IntRange(min=2), metavar="N", help="First wait until this many have entered.")
@_as_player
def start(link: str, entrants: int | None, name: str | None, token: str | None, server: str) -> None:
    """Start the first round. For the host."""

    async def begin() -> None:
        async with _signed_in(link, server, name, token, as_host=True) as (client, id):
            if entrants:
                click.echo(f"Waiting until {entrants} have entered.", err=True)
                async with client.follow_tournament(id) as followed:
                    await followed.wait_for(lambda view: view.entrants >= entrants or view.status != "waiting")
            await _send(client, id, commands.StartTournament())

    run(begin())


@tournament.command()
@click.argument("link")
@_as_player
def next_round(link: str, **who: Any) -> None:
    """End the break, and start the next round. For the host."""
    _order(link, commands.NextRound(), as_host=True, **who)


@tournament.command()
@click.argument("link")
@_as_player
def join(link: str, **who: Any) -> None:
    """Enter. `follow` then gives the link of each of your tables."""
    _order(link, commands.JoinTournament(), as_host=False, **who)


@tournament.command()
@click.argument("link")
@_as_player
def withdraw(link: str, **who: Any) -> None:
    """Play no further round."""
    _order(link, commands.WithdrawFromTournament(), as_host=False, **who)


@tournament.command()
@click.argument("link")
@click.argument("level", type=_LEVEL)
@_as_player
def add_bot(link: str, level: Level, **who: Any) -> None:
    """Enter a built-in bot. For the host."""
    _order(link, commands.AddBotEntrant(level=level), as_host=True, **who)


@tournament.command()
@click.argument("link")
@click.argument("player")
@_as_player
def remove(link: str, player: str, **who: Any) -> None:
    """Disqualify an entrant, by their id. For the host."""
    _order(link, commands.RemoveEntrant(player=player), as_host=True, **who)


@tournament.command()
@click.argument("link")
@_as_player
def cancel(link: str, **who: Any) -> None:
    """End it with no winner. For the host."""
    _order(link, commands.CancelTournament(), as_host=True, **who)


@tournament.command()
@click.argument("link")
@server_option
def follow(link: str, server: str) -> None:
    """Print entries, pairings and results as they come, then the standings. Fails if it is cancelled."""
    server, id = tournament_link(link, server)

    async def listen() -> None:
        console, commentary = open_console(), Commentary(server)
        async with open_client(server) as client:
            async with client.follow_tournament(id, after=0) as followed:
                async for update in followed.updates():
                    for event in update.events:
                        for line in commentary.tell(event):
                            console.print(line, soft_wrap=True)
                    if update.view.status == "ended":
                        break
            view = await client.tournament(id)  # a socket carries only the top of a large field
        if view.round:
            console.print(standings_grid(view))
        if view.reason != "completed":
            raise Failure("The tournament was cancelled.")

    run(listen())


@tournament.command()
@click.argument("link")
@click.option("--json", "as_json", is_flag=True, help="Print the whole view.")
@server_option
def standings(link: str, as_json: bool, server: str) -> None:
    """Print the standings as they are now."""
    server, id = tournament_link(link, server)

    async def ask() -> None:
        async with open_client(server) as client:
            view = await client.tournament(id)
        if as_json:
            click.echo(json.encode(view))
        else:
            open_console().print(words(f"{view.name}: {progress(view)}", "bold"), standings_grid(view))

    run(ask())


@tournament.command("list")
@click.option("--status", type=click.Choice(get_args(Status)), help="Only those in this state.")
@click.option("--mine", is_flag=True, help="Only those that you host or have entered, private ones too.")
@click.option("--cursor", help="Go on from where an earlier page stopped.")
@_as_player
def list_tournaments(
    status: Status | None, mine: bool, cursor: str | None, name: str | None, token: str | None, server: str
) -> None:
    """List tournaments, newest first."""

    async def ask() -> None:
        console = open_console()
        async with open_client(server) as client:
            if mine:
                await sign_in(client, name, token, register=False)
            page = await client.tournaments(status=status, mine=mine, cursor=cursor)
        for each in page.tournaments:
            about = f"{each.game}, {counted(each.entrants, 'entrant')}, {progress(each)}"
            console.print(words(f"{server}/tournaments/{each.tournament}  {each.name} ({about})"), soft_wrap=True)
        if page.cursor or not page.tournaments:
            console.print(f"For more, add --cursor {page.cursor}" if page.cursor else "There is no such tournament.")

    run(ask())


@asynccontextmanager
async def _signed_in(
    link: str, server: str, name: str | None, token: str | None, *, as_host: bool
) -> AsyncIterator[tuple[Client, str]]:
    """A client and the tournament's id. A host's command is sent as its host, whoever played here last."""
    server, id = tournament_link(link, server)
    async with open_client(server) as client:
        view = await client.tournament(id)
        if as_host and not (name or token):
            host = remembered(server, (await client.player(view.host)).name)
            name = host.name if host and host.id == view.host else None
        await sign_in(client, name, token, register=not as_host)
        yield client, id


def _order(link: str, command: Command, *, server: str, name: str | None, token: str | None, as_host: bool) -> None:
    async def send() -> None:
        async with _signed_in(link, server, name, token, as_host=as_host) as (client, id):
            await _send(client, id, command)

    run(send())


async def _send(client: Client, id: str, command: Command) -> None:
    view = (await client.send_to_tournament(id, command)).view
    open_console().print(words(f"{view.name}: {counted(view.entrants, 'entrant')}, {progress(view)}."), soft_wrap=True)
