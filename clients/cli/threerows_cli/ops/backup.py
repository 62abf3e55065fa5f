"""`threerows backup` and `threerows restore`."""

from pathlib import Path
from typing import Any

import click

from threerows_cli.ops.bars import progress_bars
from threerows_cli.ops.operating import INDEX_SETTINGS, STORE_SETTINGS, run_on_store, run_tool, setting_options
from threerows_cli.ops.reports import end_with, name_damaged, totals
from threerows_services.ops import restore as restoring
from threerows_services.ops.backup import back_up


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@setting_options(STORE_SETTINGS)
def backup(file: Path, **options: Any) -> None:
    """Copy every table and player to FILE, from Redis and the archive, while the server runs.

    The file holds the seeds of games in play, so only its owner can read it. Damaged logs are named and copied as they
    are, and the exit status is then 3.
    """
    with progress_bars() as progress:
        report = run_tool(options, lambda core: back_up(core, file, progress))
    click.echo(f"Backed up {totals(report, 'player')} to {file}")
    end_with(report, "The file is whole, but restoring it needs --skip-damaged.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--keep-deals",
    is_flag=True,
    help="For a backup taken after the last move: hands in play go on as they are. Otherwise they are dealt again.",
)
@click.option("--abandon-live", is_flag=True, help="End the open tables and tournaments.")
@click.option("--skip-damaged", is_flag=True, help="Leave out the logs that are damaged, and restore the rest.")
@click.option(
    "--keep-archive",
    is_flag=True,
    help="Redis was lost and its archive was not: take that archive over, with the games that it gained since.",
)
@setting_options(INDEX_SETTINGS)
def restore(file: Path, **options: Any) -> None:
    """Read the backup in FILE into an empty store. Each open table gets a new deck, and its match goes on."""
    choices = {name: options.pop(name) for name in ("keep_deals", "abandon_live", "skip_damaged", "keep_archive")}
    with progress_bars() as progress:
        report = run_on_store(
            options, lambda settings: restoring.restore(settings, file, progress, **choices), new=True
        )
    name_damaged(report, "Left out")
    click.echo(f"Restored {totals(report, 'player')} from {file}")
