"""`threerows rules`, `whoami`, `history`, `stats`, `players`, `decline` and `leaderboard`."""

from datetime import datetime

import click
from msgspec import json
from rich.padding import Padding
from rich.text import Text

from threerows_cli.terminal.challenges import invitation, is_invited
from threerows_cli.terminal.house_rules import GAME, game_option
from threerows_cli.terminal.identity import Identity, name_option, remember, sign_in, token_option
from threerows_cli.terminal.links import Link, server_option, table_link
from threerows_cli.terminal.online import open_client, run
from threerows_cli.terminal.seats import name as seat_name
from threerows_cli.terminal.text import counted, grid, open_console, signed, words
from threerows_domain.games import GAMES
from threerows_domain.table.commands import Decline
from threerows_domain.table.view import Summary
from threerows_protocol.bodies import Record

_RECORD = ("Rating", "Played", "Won", "Drawn", "Lost")
_limit_option = click.option(
    "--limit", type=click.IntRange(1, 100), default=20, show_default=True, help="Lines to show."
)
_cursor_option = click.option("--cursor", help="Go on from where an earlier page stopped.")


@click.command()
@click.argument("game", type=GAME, required=False)
def rules(game: str | None) -> None:
    """List the house rules that `play --rule` takes."""
    console = open_console()
    for each in [GAMES[game]] if game else GAMES.values():
        console.print(f"{each.name} ({each.id})", style="bold")
        (schema,) = json.schema(each.options_type)["$defs"].values()
        for rule, about in schema["properties"].items():
            default = str(about["default"]).lower()
            choices = about.get("enum") or (["true"] if about["type"] == "boolean" else [f"1..{about['maximum']}"])
            others = "|".join(choice for choice in choices if choice != default)
            console.print(
                f"  {rule}={others} (default {default})",
                Padding(Text(about["description"], "dim"), (0, 0, 0, 4), expand=False),
                sep="\n",
            )


@click.command(short_help="Show who you are at a server, and your record.")
@click.option("--show-token", is_flag=True, help="Print only your token, to use in a browser or on another machine.")
@click.option("--new-token", is_flag=True, help="Replace your token; the old one stops working everywhere.")
@name_option
@token_option
@server_option
def whoami(show_token: bool, new_token: bool, name: str | None, token: str | None, server: str) -> None:
    """Show who you are at a server, your record, and your open tables."""

    async def ask() -> None:
        console = open_console()
        async with open_client(server) as client:
            me = await sign_in(client, name, token, register=False)
            if new_token:
                remember(Identity(server, me.id, me.name, (await client.rotate_token()).token))
                await client.me()  # using the new token is what retires the old one
            invitations = {
                table.table: await invitation(client, table) for table in me.tables if is_invited(table, me.id)
            }
        if show_token:
            console.print(words(client.token or ""), soft_wrap=True)
            return
        console.print(words(f"{me.name} at {server}, player {me.id}", "bold"), soft_wrap=True)
        console.print(grid(("Game", *_RECORD), ([record.game, *_record(record)] for record in me.records)))
        for table in me.tables:
            about = invitations.get(table.table) or words(f"Open: {table.game}, {table.status}")
            console.print(Text.assemble(about, f", {Link(server, table.table)}"), soft_wrap=True)

    run(ask())


@click.command(short_help="List a player's finished tables.")
@click.argument("player", required=False)
@click.option("--game", type=GAME, help="Only this game.")
@_limit_option
@_cursor_option
@name_option
@server_option
def history(
    player: str | None, game: str | None, limit: int, cursor: str | None, name: str | None, server: str
) -> None:
    """List your finished tables, or those of the PLAYER with that id, newest first."""

    async def ask() -> None:
        console = open_console()
        async with open_client(server) as client:
            whose = player or (await sign_in(client, name, None, register=False)).id
            page = await client.history(whose, game=game, limit=limit, cursor=cursor)
        for table in page.tables:
            console.print(
                _match(table, whose), words(f"    {Link(server, table.table)}", "dim"), sep="\n", soft_wrap=True
            )
        _page_end(bool(page.tables), page.cursor, "No finished tables yet.")

    run(ask())


@click.command(short_help="Show a player's points a hand, and their rates.")
@click.argument("player", required=False)
@game_option
@click.option("--since", type=click.DateTime(["%Y-%m-%d"]), help="Only matches that ended on this day or later.")
@click.option("--until", type=click.DateTime(["%Y-%m-%d"]), help="Only matches that ended before this day.")
@name_option
@server_option
def stats(
    player: str | None, game: str, since: datetime | None, until: datetime | None, name: str | None, server: str
) -> None:
    """Show your points a hand and your rates at a game, or those of the PLAYER with that id."""

    async def ask() -> None:
        start, end = (max(0, round(1000 * day.timestamp())) if day else None for day in (since, until))
        async with open_client(server) as client:
            whose = player or (await sign_in(client, name, None, register=False)).id
            found = await client.stats(whose, game, since=start, until=end)
        console = open_console()
        if found.points_per_hand is None:
            console.print("No finished hands.")
            return
        margin = "" if found.margin is None else f" ± {found.margin:.2f}"
        console.print(f"{found.points_per_hand:+.2f}{margin} points a hand, over {counted(found.hands, 'hand')}.")
        console.print(grid(("Each hand", "On average"), ((rate, f"{mean:.3f}") for rate, mean in found.rates.items())))
        if found.ratings:
            console.print(f"Rating: from {found.ratings[0].rating} to {found.ratings[-1].rating}.")

    run(ask())


@click.command(short_help="List who can be challenged.")
@click.argument("game", type=GAME)
@_limit_option
@_cursor_option
@server_option
def players(game: str, limit: int, cursor: str | None, server: str) -> None:
    """List the players who are online and take challenges at GAME. `threerows play GAME --challenge ID` sends one."""

    async def ask() -> None:
        async with open_client(server) as client:
            page = await client.available_players(game, limit=limit, cursor=cursor)
        rows = [
            [player.name, "program" if player.program else "person", _rating(record), player.id]
            for player in page.players
            for record in player.records
            if record.game == game
        ]
        if rows:
            open_console().print(grid(("Player", "Kind", "Rating", "Id"), rows))
        _page_end(bool(rows), page.cursor, f"Nobody is available. To be so yourself: threerows play {game} --wait")

    run(ask())


@click.command(short_help="Turn down an invitation.")
@click.argument("table")
@name_option
@server_option
def decline(table: str, name: str | None, server: str) -> None:
    """Turn down the invitation to a TABLE, given by its link or id. `threerows whoami` lists yours."""
    link = table_link(table, server)

    async def ask() -> None:
        async with open_client(link.server) as client:
            await sign_in(client, name, None, register=False)
            await client.send(link.table, Decline())
        open_console().print("Declined.")

    run(ask())


@click.command()
@click.argument("game", type=GAME)
@click.option("--programs", is_flag=True, help="List programs instead of people.")
@_limit_option
@_cursor_option
@server_option
def leaderboard(game: str, programs: bool, limit: int, cursor: str | None, server: str) -> None:
    """List a game's best rated players. A rating with ? is provisional."""

    async def ask() -> None:
        async with open_client(server) as client:
            page = await client.leaderboard(game, program=programs, limit=limit, cursor=cursor)
        if page.players:
            rows = ([leader.place, leader.name, *_rated_record(leader.record), leader.id] for leader in page.players)
            open_console().print(grid(("#", "Player", *_RECORD, "Id"), rows))
        _page_end(
            bool(page.players), page.cursor, "Nobody is rated yet. Quick matches are: threerows play GAME --quick"
        )

    run(ask())


def _rating(record: Record) -> str:
    return "-" if record.rating is None else f"{record.rating}{'?' if record.provisional else ''}"


def _record(record: Record) -> list[object]:
    return [_rating(record), record.played, record.won, record.drawn, record.lost]


def _rated_record(record: Record) -> list[object]:
    return [_rating(record), record.rated, record.rated_won, record.rated_drawn, record.rated_lost]


def _match(table: Summary, player: str) -> Text:
    winners = {occupant.player for seat in table.winners or () if (occupant := table.seats[seat])}
    outcome = "won" if player in winners else "lost" if winners else "drawn" if table.reason == "completed" else None
    scores = (Text.assemble(seat_name(table, seat), f" {signed(score)}") for seat, score in enumerate(table.scores))
    when = datetime.fromtimestamp(table.created / 1000).strftime("%Y-%m-%d %H:%M")
    return Text.assemble(words(f"{when}  {table.game}, {outcome or table.reason}: "), Text(", ").join(scores))


def _page_end(has_lines: bool, cursor: str | None, if_empty: str) -> None:
    if cursor or not has_lines:
        open_console().print(words(f"For more, add --cursor {cursor}" if cursor else if_empty), soft_wrap=True)
