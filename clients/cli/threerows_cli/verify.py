"""`threerows verify`."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import click
from rich.console import Console

from threerows_cli.terminal.links import server_option
from threerows_cli.terminal.logs import load_each
from threerows_cli.terminal.narration import replaced_deck
from threerows_cli.terminal.receipts import kept_receipts, objection
from threerows_cli.terminal.seats import name as seat_name
from threerows_cli.terminal.text import Failure, counted, open_console, plain, signed
from threerows_domain.audit import Audit, Fault, audit
from threerows_domain.games import GAMES
from threerows_domain.table.state import fold
from threerows_protocol.log_files import Log


@click.command(short_help="Check tables' logs: the deals, the moves and the scores.")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@server_option
def verify(sources: tuple[str, ...], server: str) -> None:
    """Check that a log's deals follow from its seeds, and that its moves and scores follow the rules.

    SOURCE is a file of one log or many, - for standard input, a table's link, or its id at --server. A file needs no
    server. The exit status is 0, or 1 with the first seq that is wrong. A log cannot prove who chose a move.
    """
    logs = _logs(sources, server)
    first = list(islice(logs, 2))
    console = open_console()
    if not (_verify_one(console, first[0][1]) if len(first) == 1 else _verify_many(console, chain(first, logs))):
        raise SystemExit(1)


def _logs(sources: Iterable[str], server: str) -> Iterator[tuple[str, Log | Failure]]:
    """Each log with its source. A source that cannot be read does not stop the others."""
    for source in sources:
        try:
            for log in load_each(source, server):
                yield source, log
        except Failure as failure:
            yield source, failure


def _verify_one(console: Console, log: Log | Failure) -> bool:
    if isinstance(log, Failure):
        raise log
    found = _audit(log)
    for line, style in [(_verdict(log, found.fault), "bold red")] if found.fault else _report(found):
        console.print(plain(line), style=style, soft_wrap=True)
    return not found.fault


def _verify_many(console: Console, logs: Iterable[tuple[str, Log | Failure]]) -> bool:
    """A line for each log that is wrong, stops early or has a replaced deck, then the totals."""
    passed = failed = hands = 0

    def say(line: str, style: str) -> None:
        console.print(plain(line), style=style, soft_wrap=True)

    for source, log in logs:
        if isinstance(log, Failure):
            failed += 1
            say(f"{source}: CANNOT READ: {log.message}", "bold red")
            continue
        found, name = _audit(log), f"{source}, table {str(log.entries[0].get('table'))[:40]}"
        if found.fault:
            failed += 1
            say(f"{name}: {_verdict(log, found.fault)}", "bold red")
            continue
        passed, hands = passed + 1, hands + found.hands_proved
        if found.replaced_from:
            say(f"{name}: {replaced_deck(found.replaced_from)}", "yellow")
        if not found.ended:
            say(f"{name}: right so far, but it stops at seq {len(log.entries)}, before the table's end.", "yellow")
    totals = f"{counted(passed, 'log')} verified, {counted(hands, 'hand')} proved."
    say(
        f"FAILED: {failed} did not verify; {totals}" if failed else f"OK: {totals}",
        f"bold {'red' if failed else 'green'}",
    )
    return not failed


def _audit(log: Log) -> Audit:
    """If this machine played at the table, the log must also agree with what it kept."""
    found = audit(log.entries)
    if found.fault:
        return found
    started = bool(found.hands_proved or found.hand_open)
    cause = objection(kept_receipts(log.entries[0]["table"]), found.events, started=started)
    return Audit(found.events, Fault(1, f"This is not the table that was played here. {cause}") if cause else None)


def _verdict(log: Log, fault: Fault) -> str:
    return f"{'CANNOT CHECK' if fault.unknown else 'WRONG at'} {log.explain(fault)}"


def _report(found: Audit) -> Iterator[tuple[str, str]]:
    table = fold(None, found.events)
    yield f"OK: {counted(table.seq, 'event')} of {GAMES[table.settings.game].name}, table {table.id}.", "bold green"
    if found.hands_proved:
        yield f"{counted(found.hands_proved, 'hand')} proved: the shuffle, every move and the score.", ""
        scores = (f"{seat_name(table, seat).plain} {signed(score)}" for seat, score in enumerate(table.scores))
        yield f"Score: {', '.join(scores)}.", ""
    yield f"Commitment: {table.settings.commitment}", ""
    if table.hand and kept_receipts(table.id):
        yield "That, and your entropy, are as this machine saw and sent them.", ""
    if found.replaced_from:
        yield replaced_deck(found.replaced_from), "bold yellow"
    if found.ended:
        yield f"The table ended: {table.reason}.", ""
    else:
        yield f"The log stops at seq {table.seq}, before the table's end.", "bold yellow"
    if found.hand_open:
        yield f"Hand {table.hand} is unfinished, so its shuffle and any hidden moves are not checked.", "yellow"
