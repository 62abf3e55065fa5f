"""`threerows export`."""

import asyncio
from collections.abc import AsyncIterator
from itertools import count
from math import inf
from pathlib import Path
from typing import Any

import click

from threerows_cli.exporting import FILE, append, export_options, replacing, report, write_logs
from threerows_cli.terminal.identity import name_option, remembered
from threerows_cli.terminal.links import server_option
from threerows_cli.terminal.online import open_client, run
from threerows_cli.terminal.text import Failure
from threerows_client import Client, ThreeRowsError
from threerows_client.messages import EndedTable

_TRIES, _PAUSE_SECONDS = 100, 3


@click.command(short_help="Download the logs of ended tables.")
@export_options
@click.option("--mine", is_flag=True, default=None, help="Only tables that you hosted, sat at or were invited to.")
@click.option("--cursor", type=FILE, help="Keep your place in this file, and add only what is new since the last run.")
@click.option("--follow", is_flag=True, help="Go on for ever, and add each table as it ends.")
@name_option
@click.option("--token", help="Be the player with this token, for their private tables.")
@server_option
def export(
    output: Path | None,
    cursor: Path | None,
    follow: bool,
    name: str | None,
    token: str | None,
    server: str,
    **filters: Any,
) -> None:
    """Download the logs of the ended tables that you may list, as JSON Lines, oldest end first.

    `threerows verify` checks the result. With --output, the file appears only once it is whole. With --cursor or
    --follow, logs are added to its end.
    """
    known = None if token else remembered(server, name)
    token = token.strip() if token else known.token if known else None
    if not token and (name or filters["mine"]):
        raise Failure(f"You have not played at {server}{f' as {name}' if name else ''} yet.")
    if (cursor or follow) and filters.pop("until") is not None:
        raise click.UsageError("--cursor and --follow have no end: leave --until out.")
    if cursor and output and cursor.resolve() == output.resolve():
        raise click.UsageError("--cursor needs a file of its own.")

    async def download() -> None:
        async with open_client(server) as client:
            client.token = token
            if cursor or follow:
                await _add_new(client, output, cursor, follow, **filters)
            else:
                await write_logs(_exported(client, filters), output)

    run(download())


async def _exported(client: Client, filters: dict[str, Any]) -> AsyncIterator[bytes]:
    begun = False
    try:
        async for log in client.export(**filters):
            yield log
            begun = True
    except ThreeRowsError as error:
        if begun:
            raise Failure(f"The export broke off, so it is not whole. {error}") from None
        raise


async def _add_new(
    client: Client, output: Path | None, cursor: Path | None, follow: bool, since: int | None, **filters: Any
) -> None:
    """The cursor is saved only after its log, so a crash cannot miss any."""
    added = 0
    async for item in client.feed(_saved(cursor), follow=follow, patience=inf if follow else 600, **filters):
        if not isinstance(item, EndedTable) or (item.view.ended or 0) < (since or 0):
            continue
        if log := await _log(client, item.view.table, inf if follow else _TRIES):
            append(log, output)
            added += 1
        if cursor:
            with replacing(cursor) as file:
                file.write(f"{item.cursor}\n".encode())
    report(added, output)


def _saved(cursor: Path | None) -> str | None:
    try:
        return cursor.read_text("utf-8-sig").strip()[:200] if cursor else None
    except FileNotFoundError:
        return None
    except (OSError, UnicodeError):
        raise Failure(f"Cannot read a cursor from {cursor}.") from None


async def _log(client: Client, table: str, most_tries: float) -> bytes | None:
    """`None` for a damaged log, which every export leaves out. It waits for a rate limit or an outage to pass."""
    tries = count(1)
    while True:
        try:
            return await client.log(table)
        except ThreeRowsError as error:
            if error.code == "damaged":
                return None
            if not error.retry or next(tries) >= most_tries:
                raise
            await asyncio.sleep(error.retry_after or _PAUSE_SECONDS)
