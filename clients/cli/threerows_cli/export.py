"""`threerows export`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO

import click

from threerows_cli.terminal.identity import name_option, remembered
from threerows_cli.terminal.links import server_option
from threerows_cli.terminal.online import open_client, run
from threerows_cli.terminal.text import Failure, counted
from threerows_client import ThreeRowsError
from threerows_domain.games import GAMES

_SHORTEST_MILLISECONDS = 11
"""Digits. Fewer are a date such as 20260131, or seconds given by mistake."""


def _milliseconds(context: click.Context, option: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    if text.isdecimal() and (len(text) >= _SHORTEST_MILLISECONDS or text == "0"):
        return int(text)
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        raise click.BadParameter(
            "give a date such as 2026-01-31, with a time if you like, or Unix milliseconds"
        ) from None
    return max(0, int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000))


@click.command(short_help="Download the logs of ended tables.")
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="[default: standard output]")
@click.option("--game", type=click.Choice(list(GAMES), case_sensitive=False), help="Only this game.")
@click.option("--player", metavar="ID", help="Only tables at which this player played.")
@click.option("--mine", is_flag=True, default=None, help="Only tables that you hosted, sat at or were invited to.")
@click.option("--rated/--no-rated", default=None, help="Only rated tables, or only the others.")
@click.option("--bots/--no-bots", default=None, help="Only tables with built-in bots, or only the others.")
@click.option("--since", metavar="TIME", callback=_milliseconds, help="Ended at or after this date or time, in UTC.")
@click.option("--until", metavar="TIME", callback=_milliseconds, help="Ended before this one.")
@name_option
@click.option("--token", help="Be the player with this token, for their private tables.")
@server_option
def export(output: Path | None, name: str | None, token: str | None, server: str, **filters: Any) -> None:
    """Download the logs of the ended tables that you may list, as JSON Lines, oldest end first.

    `threerows verify` checks the result. With --output, the file appears only once it is whole.
    """
    known = None if token else remembered(server, name)
    token = token.strip() if token else known.token if known else None
    if not token and (name or filters["mine"]):
        raise Failure(f"You have not played at {server}{f' as {name}' if name else ''} yet.")
    logs = run(_download(server, token, filters, output))
    click.echo(f"Exported {counted(logs, 'log')}{f' to {output}' if output else ''}", err=True)


async def _download(server: str, token: str | None, filters: dict[str, Any], output: Path | None) -> int:
    logs = 0
    async with open_client(server) as client:
        client.token = token
        with _writing(output) as file:
            try:
                async for log in client.export(**filters):
                    file.write(log)
                    logs += 1
            except ThreeRowsError as error:
                if logs:
                    raise Failure(f"The export broke off, so it is not whole. {error}") from None
                raise
    return logs


@contextmanager
def _writing(path: Path | None) -> Iterator[BinaryIO]:
    if path is None:
        yield sys.stdout.buffer
        return
    # A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    draft = path if path.exists() and not path.is_file() else path.with_name(f".{path.name}.part")
    try:
        with draft.open("wb") as file:
            yield file
        if draft != path:
            draft.replace(path)
    except OSError as error:
        raise Failure(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if draft != path:
            draft.unlink(missing_ok=True)
