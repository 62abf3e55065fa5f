"""`threerows rebuild`."""

from typing import Any

import click

from threerows_cli.bars import progress_bars
from threerows_cli.operating import INDEX_SETTINGS, run_tool, setting_options
from threerows_services.maintenance import rebuild as rebuilding


@click.command()
@setting_options(INDEX_SETTINGS)
def rebuild(**options: Any) -> None:
    """Recreate the lobby, histories and ratings from the streams."""
    with progress_bars() as progress:
        tables = run_tool(options, lambda core: rebuilding.rebuild(core, progress))
    click.echo(f"Rebuilt the projections of {tables:,} tables")
