"""`threerows admin`: the operator's commands for tables. Those for players are in `members.py`."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click

from threerows_cli.exporting import export_options, write_logs
from threerows_cli.ops import members
from threerows_cli.ops.operating import STORE_SETTINGS, run_on_store, run_tool, setting_options
from threerows_cli.terminal.text import counted
from threerows_domain.games import GAMES
from threerows_domain.table.state import Status, Table
from threerows_services.journal.writer import BATCH
from threerows_services.node import Core
from threerows_services.ops import set_aside as setting_aside
from threerows_services.ops.forget import forget_lost
from threerows_services.ops.opening import tool_core
from threerows_services.results.lists import Filter
from threerows_services.settings import Settings
from threerows_services.tables.indexes import OPEN
from threerows_services.tables.lobby import OPEN_STATUSES, STATUSES, lists_of, newest

_reason_option = click.option("--reason", default="", help="Why, for the moderators' log.")


@click.group()
def admin() -> None:
    """Look after tables and players."""


@admin.command()
@click.option("--status", type=click.Choice(STATUSES), help="By default, waiting and playing.")
@click.option("--game", type=click.Choice(list(GAMES)))
@click.option("--limit", type=click.IntRange(1, 1000), default=50, show_default=True)
@setting_options(STORE_SETTINGS)
def tables(status: Status | None, game: str | None, limit: int, **options: Any) -> None:
    """List the newest tables, private ones too."""
    games = _games(game)

    async def page(core: Core) -> list[Table]:
        if status == "ended":
            await _catch_up(core)
            return (await core.finder.tables(Filter(games=games, status=status, everything=True), None, limit + 1))[0]
        lists = lists_of([OPEN], games, [status] if status else OPEN_STATUSES)
        return await newest(core.store, core.tables, lists, limit + 1)

    found = run_tool(options, page)
    click.echo("\n".join(map(_line, found[:limit])) or "No tables.")
    if len(found) > limit:
        click.echo("There are more: raise --limit.", err=True)


@admin.command()
@export_options
@setting_options(STORE_SETTINGS)
def export(output: Path | None, game: str | None, **options: Any) -> None:
    """Write the logs of ended tables, private ones too, as a spectator sees them."""
    filters = {name: options.pop(name) for name in ("player", "rated", "bots", "since", "until")}

    async def logs(core: Core) -> AsyncIterator[bytes]:
        await _catch_up(core)
        async for page in core.finder.ended(Filter(games=_games(game), everything=True, **filters)):
            async for log in core.tables.public_logs(page):
                yield log

    run_tool(options, lambda core: write_logs(logs(core), output))


@admin.command()
@click.argument("table")
@_reason_option
@setting_options((*STORE_SETTINGS, "wait_replicas"))
def end(table: str, reason: str, **options: Any) -> None:
    """End TABLE, or the tournament with that id, as abandoned. Its log is kept."""
    click.echo(f"Ended {run_tool(options, lambda core: core.moderation.end(None, table, reason))} {table}")


@admin.command()
@click.argument("game")
@click.argument("title")
@_reason_option
@setting_options((*STORE_SETTINGS, "wait_replicas"))
def retitle(game: str, title: str, reason: str, **options: Any) -> None:
    """Replace the title of the table GAME, or the name of the tournament with that id."""
    run_tool(options, lambda core: core.moderation.retitle(None, game, title[:80], reason))
    click.echo(f"{game} is now {title[:80]!r}")


for command in members.ban, members.rename, members.grant, members.players, members.sign_in_link, members.signup_code:
    admin.add_command(command)


@admin.command()
@click.argument("id")
@click.option("--undo", is_flag=True, help="Put it back. Then run `threerows rebuild`.")
@setting_options((*STORE_SETTINGS, "wait_replicas"))
def set_aside(id: str, undo: bool, **options: Any) -> None:
    """Take the damaged table or tournament ID out of service. Its log is kept, but is left out of backups."""
    keys = run_tool(options, lambda core: (setting_aside.put_back if undo else setting_aside.set_aside)(core, id))
    click.echo(f"{'Put back' if undo else 'Set aside'} {keys.kind} {keys.id}")


@admin.command()
@click.confirmation_option(prompt="Go on without every game that the archive has lost?")
@setting_options((*STORE_SETTINGS, "wait_replicas"))
def forget_archive(**options: Any) -> None:
    """Go on without the games that have left Redis and that the archive has lost. Stop the servers first."""

    async def forget(settings: Settings) -> int:
        async with tool_core(settings) as core:
            return await forget_lost(core)

    lost = counted(run_on_store(options, forget), "game")
    click.echo(f"Gave up {lost}. The next server writes again what Redis still has.")


async def _catch_up(core: Core) -> None:
    """Put what has ended into the journal, since there may be no server to do it."""
    core.require_archive()
    while await core.results.journal.writer.write_due() == BATCH:
        pass


def _games(game: str | None) -> tuple[str, ...]:
    return (game,) if game else tuple(GAMES)


def _line(table: Table) -> str:
    settings = table.settings
    moved = datetime.fromtimestamp(table.at / 1000, UTC).strftime("%Y-%m-%d %H:%M")
    seats = ", ".join(f"{seat.name!r} ({seat.player})" if seat else "free" for seat in table.seats)
    kind = "private" if settings.private else "public"
    hand = f"hand {table.hand}/{settings.hands}"
    return f"{table.id}  {settings.game:13}  {table.status:7}  {kind:7}  {hand}  {moved}  {seats}"
