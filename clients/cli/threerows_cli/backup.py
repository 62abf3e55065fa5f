"""`threerows backup` and `threerows restore`."""

from pathlib import Path
from typing import Any

import click

from threerows_cli.bars import progress_bars
from threerows_cli.operating import INDEX_SETTINGS, STORE_SETTINGS, run_tool, setting_options
from threerows_services.maintenance import restore as restoring
from threerows_services.maintenance.backup import back_up


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@setting_options(STORE_SETTINGS)
def backup(file: Path, **options: Any) -> None:
    """Copy every table and player to FILE, while the server runs.

    The file holds the seeds of games in play, so only its owner can read it.
    """
    with progress_bars() as progress:
        counts = run_tool(options, lambda core: back_up(core, file, progress))
    click.echo(f"Backed up {counts.tables:,} tables and {counts.players:,} players to {file}")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--abandon-live",
    is_flag=True,
    help="End the tables that were open. Otherwise they carry on, and may deal cards that were already seen.",
)
@setting_options(INDEX_SETTINGS)
def restore(file: Path, abandon_live: bool, **options: Any) -> None:
    """Read the backup in FILE into an empty store."""
    with progress_bars() as progress:
        counts = run_tool(
            options, lambda core: restoring.restore(core, file, progress, abandon_live=abandon_live), new=True
        )
    click.echo(f"Restored {counts.tables:,} tables and {counts.players:,} players from {file}")
