"""`threerows bot`."""

import os
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any

import click

from threerows_cli.terminal.functions import load_function
from threerows_cli.terminal.identity import config_folder
from threerows_cli.terminal.links import server_option, tournament_link
from threerows_cli.terminal.text import Failure, plain
from threerows_client import BotOptions, ThreeRowsError
from threerows_client.sync import Client, run_bot

_COUNT = click.IntRange(min=1)


def _bound(name: str, help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    default = getattr(BotOptions, name.replace("-", "_"))
    return click.option(f"--{name}", type=_COUNT, metavar="N", default=default, show_default=True, help=help)


@click.command(short_help="Keep a function of yours online as a player.")
@click.argument("function", metavar="MODULE:FUNCTION")
@server_option
@click.option("--name", help="The program's name; a new name makes a new player. By default, MODULE:FUNCTION.")
@click.option("--token", envvar="THREEROWS_BOT_TOKEN", show_envvar=True, help="Be the program that has this token.")
@click.option("--token-file", type=click.Path(dir_okay=False, path_type=Path), help="Keep the token in this file.")
@click.option("--game", "games", multiple=True, metavar="GAME", help="Take challenges only at this game. Repeatable.")
@click.option("--seek", multiple=True, metavar="GAME", help="Play rated quick matches of this game. Repeatable.")
@_bound("seats", "The table size to seek.")
@click.option("--tournament", "tournaments", multiple=True, metavar="LINK", help="Enter this tournament. Repeatable.")
@_bound("matches", "Stop after so many matches.")
@_bound("max-tables", "Play at most so many games at once.")
@_bound("idle-seconds", "Do not count a slow game in which it has had no turn for so long.")
@_bound("think-seconds", "Give up a call of FUNCTION that takes longer.")
@_bound("max-per-challenger", "Decline a player who has so many tables with it.")
@_bound("max-hands", "Decline longer matches.")
@_bound("min-turn-seconds", "Decline faster clocks.")
@_bound("max-turn-seconds", "Decline slower clocks, and tables with none.")
@click.option("--rated/--unrated", default=None, help="Take only rated challenges, or only unrated ones.")
@click.option(
    "--grace",
    type=click.FloatRange(min=0),
    metavar="SECONDS",
    default=BotOptions.grace,
    show_default=True,
    help="How long games in play may go on after Ctrl-C or SIGTERM.",
)
def bot(
    function: str,
    server: str,
    name: str | None,
    token: str | None,
    token_file: Path | None,
    tournaments: tuple[str, ...],
    games: tuple[str, ...],
    **options: Any,
) -> None:
    """Play as a program. FUNCTION takes a view in which it is to move, and returns the move.

    It registers, keeps its token, takes the challenges that are within its bounds, and goes on with its open tables
    when it is started again. With --tournament and no --seek, it stops when the tournaments have ended.
    """
    choose, name = load_function(function), (name or function[-40:]).strip()
    links = [tournament_link(text, server) for text in tournaments]
    server = links[0][0] if links else server
    if any(elsewhere != server for elsewhere, _ in links):
        raise Failure("The tournaments are at different servers. Run one bot for each.")
    try:
        options |= {"name": name, "games": games or None, "tournaments": [id for _, id in links]}
        options |= {"token_file": None if token else token_file or _usual_token_file(server, name), "log": _print}
        with Client(server, token=token and token.strip()) as client:
            run_bot(client, choose, **options)
    except ThreeRowsError as error:
        raise Failure(error.message) from None
    except BrokenPipeError:
        raise  # Whoever read the output has gone, which click handles.
    except OSError as error:
        raise Failure(f"Cannot keep the token ({error.filename}: {error.strerror}). See --token-file.") from None


def _usual_token_file(server: str, name: str) -> Path:
    folder = config_folder("bots", server)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder / f"{sha256(os.fsencode(name)).hexdigest()[:20]}.token"


def _print(text: str) -> None:
    click.echo("\n".join(map(plain, text.splitlines())))
