"""What the operator's long commands print when they have finished."""

import click

from threerows_cli.terminal.text import plain
from threerows_services.ops.progress import Report

_FINISHED_WITH_DAMAGE = 3


def totals(report: Report, *always: str) -> str:
    """Such as "12 tables and 3 players". Other kinds than tables and those given are named only if there are any."""
    counts = report.counts
    kinds = dict.fromkeys(["table", *(kind for kind in counts if counts[kind] and kind not in always), *always])
    *first, last = (f"{counts[kind]:,} {kind}{'' if counts[kind] == 1 else 's'}" for kind in kinds)
    return f"{', '.join(first)} and {last}" if first else last


def name_damaged(report: Report, heading: str) -> None:
    for damage in report.damaged:
        click.echo(plain(f"{heading}: {damage.keys.kind} {damage.keys.id}: {damage.cause}"))


def end_with(report: Report, advice: str) -> None:
    """Name the damaged logs, with an exit status that a scheduler can tell from both success and failure."""
    if report.damaged:
        name_damaged(report, "Damaged")
        click.echo(advice, err=True)
        raise SystemExit(_FINISHED_WITH_DAMAGE)
