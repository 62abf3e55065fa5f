"""Writing to a terminal. Nothing here is parsed as markup, and nothing from outside may carry an escape code."""

import io
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import click
from rich.console import Console
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    from rich.progress import Progress

_UNPRINTED = ("Cc", "Cs", "Zl", "Zp")
_REORDERING = ("LRE", "RLE", "PDF", "LRO", "RLO", "LRI", "RLI", "FSI", "PDI")


def plain(text: str) -> str:
    """`text` with whatever could move the cursor or reorder the line spelt out."""
    return text if text.isprintable() else "".join(ascii(char)[1:-1] if _acts(char) else char for char in text)


def _acts(char: str) -> bool:
    return unicodedata.category(char) in _UNPRINTED or unicodedata.bidirectional(char) in _REORDERING


def words(text: str, style: str = "") -> Text:
    return Text(plain(text), style)


def signed(points: int) -> str:
    return f"{points:+}" if points else "0"


def points_text(points: int) -> Text:
    return Text(signed(points), "bold green" if points > 0 else "bold red" if points < 0 else "bold")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def open_console(*, stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="replace")  # a name may be in a script that the terminal's encoding lacks
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def grid(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    table = Table(*headings, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else words(str(cell)) for cell in row))
    return table


def progress_bar() -> "Progress":
    """On standard error."""
    from rich.progress import MofNCompleteColumn, Progress  # most commands need none

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(*columns, console=open_console(stderr=True))


class Failure(click.ClickException):
    """One plain line, and exit status 1."""

    def __init__(self, message: str) -> None:
        super().__init__(plain(message))
