"""`threerows review`."""

import shlex

import click
from msgspec import json
from rich.text import Text

from threerows_cli.terminal.grades import grade_text
from threerows_cli.terminal.links import Link
from threerows_cli.terminal.logs import link_in, load
from threerows_cli.terminal.seats import name
from threerows_cli.terminal.text import Failure, grid, open_console, progress_bar, signed, words
from threerows_cli.terminal.timeline import Timeline
from threerows_domain.review import Review


@click.command(short_help="Split a match into luck and skill, and list its mistakes.")
@click.argument("source")
@click.option("--top", type=click.IntRange(min=0), default=10, show_default=True, metavar="N", help="Mistakes to show.")
@click.option("--json", "as_json", is_flag=True, help="Print the whole review, as the server gives it.")
def review(source: str, top: int, as_json: bool) -> None:
    """Review a match: each seat's luck and skill, and the largest mistakes.

    SOURCE is a table's link, a log file, or - for standard input. A file needs no server.
    """
    timeline, link = Timeline(log := load(source)), link_in(source)
    if fault := timeline.audit.fault:
        raise Failure(f"This log does not verify, so it cannot be reviewed: {log.explain(fault)}")
    found = _from_server(link) if link else _worked_out(timeline)
    if as_json:
        click.echo(json.encode(found))
        return
    console, view = open_console(), timeline.view(timeline.last)
    seats = (
        [name(view, seat), signed(each.points), f"{each.skill:+.2f}", f"{each.luck:+.2f}", f"{each.given_up:.2f}"]
        for seat, each in enumerate(found.seats)
    )
    console.print(grid(("Player", "Points", "Skill", "Luck", "Given up"), seats), "", sep="\n")
    steps = {event.seq: step for step, event in enumerate(timeline.events)}
    for mistake in found.mistakes[:top]:
        about = Text.assemble(grade_text(mistake.grade), f" in hand {mistake.hand}, giving up {mistake.loss:.2f}:")
        console.print(about, timeline.sentence(steps[mistake.seq]), sep="\n", soft_wrap=True)
    if not found.mistakes:
        console.print("No mistakes.")
    elif top:
        worst = found.mistakes[0]
        command = f"threerows replay {shlex.quote(source)} --analyse --hand {worst.hand} --at {worst.seq}"
        console.print("", words(f"To see the better move: {command}", "dim"), sep="\n", soft_wrap=True)


def _worked_out(timeline: Timeline) -> Review:
    from threerows_cli.terminal.commentary import Commentary  # the engine takes a while to load

    return Commentary(timeline, None).review()


def _from_server(link: Link) -> Review:
    from threerows_cli.terminal.online import open_client, run

    async def ask() -> Review:
        with progress_bar() as bar:
            task = bar.add_task("Reviewing", total=None)
            async with open_client(link.server) as client:
                return await client.review(
                    link.table, progress=lambda done, hands: bar.update(task, completed=done, total=hands)
                )

    return run(ask())
