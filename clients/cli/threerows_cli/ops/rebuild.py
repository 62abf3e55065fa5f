"""`threerows rebuild` and `threerows check`."""

from typing import Any

import click

from threerows_cli.ops.bars import progress_bars
from threerows_cli.ops.operating import INDEX_SETTINGS, STORE_SETTINGS, run_tool, setting_options
from threerows_cli.ops.reports import end_with, totals
from threerows_services.ops import check as checking
from threerows_services.ops import rebuild as rebuilding

_ADVICE = "`threerows rebuild` mends one that has a sound copy. `threerows admin set-aside ID` retires one."


@click.command()
@setting_options(INDEX_SETTINGS)
def rebuild(**options: Any) -> None:
    """Recreate the lists, histories and ratings from the logs.

    It is safe while the server runs. Damaged logs are named and left out, and the exit status is then 3.
    """
    with progress_bars() as progress:
        report = run_tool(options, lambda core: rebuilding.rebuild(core, progress))
    click.echo(f"Rebuilt the projections of {totals(report)}")
    end_with(report, _ADVICE)


@click.command()
@setting_options(STORE_SETTINGS)
def check(**options: Any) -> None:
    """Read every log, and name the damaged ones.

    It reads Redis and the archive. The exit status is 3 if a log is damaged.
    """
    with progress_bars() as progress:
        report = run_tool(options, lambda core: checking.check(core, progress))
    click.echo(f"Sound: {totals(report)}")
    end_with(report, _ADVICE)
