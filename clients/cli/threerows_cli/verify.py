"""`threerows verify`."""

from collections.abc import Iterator

import click

from threerows_cli.terminal.logs import load
from threerows_cli.terminal.text import counted, open_console, plain, signed
from threerows_domain.audit import Audit, audit
from threerows_domain.games import GAMES
from threerows_domain.table.state import fold


@click.command(short_help="Check a table's log: the deals, the moves and the scores.")
@click.argument("source")
def verify(source: str) -> None:
    """Check that a log's deals follow from its seeds, and that its moves and scores follow the rules.

    SOURCE is a log file, - for standard input, or a table's link. A file needs no server. The exit status is 0, or 1
    with the first seq that is wrong. A log cannot prove who chose a move.
    """
    log = load(source)
    found = audit(log.entries)
    console = open_console()
    if found.fault:
        verdict = "CANNOT CHECK" if found.fault.unknown else "WRONG at"
        console.print(f"{verdict} {plain(log.explain(found.fault))}", style="bold red", soft_wrap=True)
        raise SystemExit(1)
    for line, style in _report(found):
        console.print(plain(line), style=style, soft_wrap=True)


def _report(found: Audit) -> Iterator[tuple[str, str]]:
    table = fold(None, found.events)
    yield f"OK: {counted(table.seq, 'event')} of {GAMES[table.settings.game].name}, table {table.id}.", "bold green"
    if found.hands_proved:
        yield f"{counted(found.hands_proved, 'hand')} proved: the shuffle, every move and the score.", ""
        scores = (f"{table.occupant(seat).name} {signed(score)}" for seat, score in enumerate(table.scores))
        yield f"Score: {', '.join(scores)}.", ""
    yield f"Commitment: {table.settings.commitment}", ""
    if found.ended:
        yield f"The table ended: {table.reason}.", ""
    else:
        yield f"The log stops at seq {table.seq}, before the table's end.", "bold yellow"
    if found.hand_open:
        yield f"Hand {table.hand} is unfinished, so its shuffle and any hidden moves are not checked.", "yellow"
