"""Drawing a front, a middle and a back on one line, and what pairs of seats owe each other."""

import re
from collections.abc import Iterable

from rich.text import Text

from threerows_cli.terminal.cards import face
from threerows_cli.terminal.seats import name
from threerows_cli.terminal.text import plain, signed
from threerows_domain.cards import Card, rank_of
from threerows_domain.games.rows import ROW_SIZES, Pairing, Row
from threerows_domain.table.view import View

_WIDTHS = (18, 29, 29)


def columns(cells: Iterable[Text]) -> Text:
    line = Text("  ", no_wrap=True, overflow="crop")
    for cell, width in zip(cells, _WIDTHS, strict=True):
        line.append(cell).append(" " * (width - cell.cell_len))
    return line


def by_rank(cards: Iterable[Card]) -> list[Card]:
    return sorted(cards, key=lambda card: (rank_of(card), card), reverse=True)


def in_rows(rows: Iterable[Iterable[Card]]) -> Text:
    """A whole hand, narrow enough for a line with figures beside it."""
    return Text(" / ").join(Text("").join(map(face, by_rank(row))) for row in rows)


def settlement(view: View, pair: Pairing) -> Text:
    """From the side of whoever collects."""
    sign = -1 if pair.points < 0 else 1
    winner, loser = (name(view, seat) for seat in pair.seats[::sign])
    items = ", ".join(f"{_short(item.label)} {signed(sign * item.points)}" for item in pair.items)
    total = (" wins ", (str(abs(pair.points)), "bold green"), " from ") if pair.points else (" is level with ",)
    return Text.assemble(winner, *total, loser, (f": {items}" if items else "", "dim"))


def split_words(line: str) -> list[str]:
    return re.split(r"[\s,;|/]+", line.strip(" ,;|/"))


def row_named(word: str) -> Row | None:
    """A row by its name or its first letter."""
    return next((row for row in ROW_SIZES if word.lower() in (row, row[0])), None)


def _short(label: str) -> str:
    """A royalty's hand is enough to tell its row, and six pairs must fit a small window."""
    return plain(label.lower().partition(" in the ")[0])
