"""Writing to a terminal. Nothing here is parsed as markup, and nothing from outside may carry an escape code."""

import io
import sys
import unicodedata

import click
from rich.console import Console
from rich.text import Text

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


class Failure(click.ClickException):
    """One plain line, and exit status 1."""

    def __init__(self, message: str) -> None:
        super().__init__(plain(message))
