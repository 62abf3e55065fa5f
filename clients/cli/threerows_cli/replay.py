"""`threerows replay`."""

import asyncio
from collections.abc import Iterable

import click
from rich.console import Console
from rich.text import Text

from threerows_cli.terminal.logs import link_in, load
from threerows_cli.terminal.narration import is_routine
from threerows_cli.terminal.screen import has_screen
from threerows_cli.terminal.stepping import Commentator, browse
from threerows_cli.terminal.text import Failure, counted, open_console, words
from threerows_cli.terminal.timeline import Timeline
from threerows_domain.table.events import HandEnded


@click.command(short_help="Step through a table's log, forwards and back.")
@click.argument("source")
@click.option("--at", type=click.IntRange(min=1), metavar="SEQ", help="Start at this event; printed, show only it.")
@click.option("--hand", type=click.IntRange(min=1), metavar="N", help="Start at this hand; print or analyse only it.")
@click.option("--analyse", is_flag=True, help="Have the engine value each move and mark the mistakes.")
@click.option("--print", "printed", is_flag=True, help="Print the game, as happens anyway without a terminal.")
def replay(source: str, at: int | None, hand: int | None, analyse: bool, printed: bool) -> None:
    """Step through a table's log with the arrow keys. Hands that have ended show everyone's cards.

    SOURCE is a log file, - for standard input, or a table's link. A file needs no server.
    """
    log, link = load(source), link_in(source)
    timeline = Timeline(log)
    at = at or (link.at if link else None)
    steps = _chosen(timeline, at, hand)
    commentator = _commentator(timeline, hand) if analyse else None
    fault = timeline.audit.fault
    warning = words(f"This log does not verify: {log.explain(fault)}" if fault else "", "yellow")
    console = open_console()
    if has_screen(console) and not printed:
        asyncio.run(browse(console, timeline, steps[0], commentator, warning))
        return
    if warning:
        open_console(stderr=True).print(warning, soft_wrap=True)
    _print(console, timeline, steps, commentator)


def _chosen(timeline: Timeline, at: int | None, hand: int | None) -> list[int]:
    if at and at > timeline.events[-1].seq:
        raise Failure(f"The log has no seq {at}: its last is {timeline.events[-1].seq}.")
    if at:
        return [max(step for step, event in enumerate(timeline.events) if event.seq <= at)]
    steps = [step for step, table in enumerate(timeline.tables) if hand in (None, table.hand)]
    if not steps:
        raise Failure(f"The log has no hand {hand}: it holds {counted(timeline.tables[-1].hand, 'hand')}.")
    return steps


def _commentator(timeline: Timeline, hand: int | None) -> Commentator:
    from threerows_cli.terminal.commentary import Commentary  # the engine takes a while to load

    return Commentary(timeline, hand)


def _print(console: Console, timeline: Timeline, steps: list[int], commentator: Commentator | None) -> None:
    """The narration, with the table at each showdown and where the narration stops inside a hand."""
    for step in steps:
        event, is_last = timeline.events[step], step == steps[-1]
        if is_last or not is_routine(event, timeline.view(step)):
            comments: Iterable[Text] = commentator.on(step) if commentator else ()
            console.print(timeline.sentence(step), *comments, sep="\n", soft_wrap=True)
        if isinstance(event, HandEnded) or (is_last and (len(steps) == 1 or not timeline.tables[step].hand_over)):
            console.print(Text(), timeline.drawing(step), Text())
