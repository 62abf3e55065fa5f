"""`threerows admin`: list or export tables, end one, ban or rename a player."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import click

from threerows_cli.exporting import export_options, write_logs
from threerows_cli.ops.bars import progress_bars
from threerows_cli.ops.operating import INDEX_SETTINGS, STORE_SETTINGS, run_on_store, run_tool, setting_options
from threerows_cli.terminal.text import counted
from threerows_domain.games import GAMES
from threerows_domain.messages import SERVER
from threerows_domain.table.commands import Abandon
from threerows_domain.table.state import Status, Table
from threerows_services.eventstore.streams import perform
from threerows_services.node import Core
from threerows_services.ops import set_aside as setting_aside
from threerows_services.ops.forget import forget_lost
from threerows_services.ops.opening import tool_core
from threerows_services.results.lists import Filter
from threerows_services.settings import Settings
from threerows_services.tables.indexes import OPEN
from threerows_services.tables.lobby import OPEN_STATUSES, STATUSES, lists_of, newest


@click.group()
def admin() -> None:
    """List or export tables, end one, or ban or rename a player."""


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
@setting_options((*STORE_SETTINGS, "wait_replicas"))
def end(table: str, **options: Any) -> None:
    """End TABLE, or the tournament with that id, as abandoned. Its log is kept."""

    async def abandon(core: Core) -> str:
        live = await core.tournaments.find(table) or await core.tables.open(table)
        await perform(live, SERVER, Abandon())
        return live.keys.kind

    click.echo(f"Ended {run_tool(options, abandon)} {table}")


@admin.command()
@click.argument("player")
@click.option("--void", is_flag=True, help="Also take their rated matches out of everyone's ratings.")
@click.option("--lift", is_flag=True, help="Let the player back in, and count any voided matches again.")
@setting_options((*INDEX_SETTINGS, "wait_replicas"))
def ban(player: str, void: bool, lift: bool, **options: Any) -> None:
    """Refuse the token of PLAYER (an id), and take them from their tables, the leaderboards and the chat."""
    if void and lift:
        raise click.UsageError("Give --void or --lift, not both.")

    async def act(core: Core) -> None:
        if void or (lift and (await core.players.find(player)).voided):
            core.require_archive()
        if lift:
            was = await core.players.ban(player, banned=False)
            await core.accounts.finish(player)
            click.echo(f"Lifted the ban on {was.name!r} ({was.id})")
        else:
            was, left = await core.accounts.ban(player, void=void)
            taken = f", and took them from {counted(left, 'open table')}" if left else ""
            click.echo(f"Banned {was.name!r} ({was.id}){taken}")
        if void or (lift and was.voided):
            await core.results.recorder.relist(player)
            click.echo("Working out the ratings again. If this is interrupted, run threerows rebuild.", err=True)
            with progress_bars() as progress:
                await core.results.recorder.rebuild(partial(progress, "Counting results"))

    run_tool(options, act)


@admin.command()
@click.argument("player")
@click.argument("name")
@setting_options((*STORE_SETTINGS, "wait_replicas"))
def rename(player: str, name: str, **options: Any) -> None:
    """Call PLAYER (an id) NAME, in old games too. Their earlier names are never served again."""
    renamed = run_tool(options, lambda core: core.players.rename(player, name))
    click.echo(f"Player {renamed.id} is now {renamed.name!r}")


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
    await core.results.journal.writer.write_due()


def _games(game: str | None) -> tuple[str, ...]:
    return (game,) if game else tuple(GAMES)


def _line(table: Table) -> str:
    settings = table.settings
    moved = datetime.fromtimestamp(table.at / 1000, UTC).strftime("%Y-%m-%d %H:%M")
    seats = ", ".join(f"{seat.name!r} ({seat.player})" if seat else "free" for seat in table.seats)
    kind = "private" if settings.private else "public"
    hand = f"hand {table.hand}/{settings.hands}"
    return f"{table.id}  {settings.game:13}  {table.status:7}  {kind:7}  {hand}  {moved}  {seats}"
