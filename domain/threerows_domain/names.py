"""What a name or a line of chat may hold."""

import unicodedata
from typing import get_args

import regex

from threerows_domain.refusal import Refusal
from threerows_domain.table.commands import Level

LONGEST = 40
DELETED = "Deleted player"
"""Stands wherever a deleted player's name was."""

# Embeddings, overrides and isolates would reorder the text around a name. The marks LRM, RLM and ALM would not.
_CONTROL = regex.compile(r"[\p{Cc}\p{Cs}\p{Zl}\p{Zp}[\p{Bidi_Control}--\u200e\u200f\u061c]]", regex.V1)
# Unicode says of these few only in their names that they are empty.
_EMPTY_SYMBOLS = "\N{BRAILLE PATTERN BLANK}\N{MUSICAL SYMBOL NULL NOTEHEAD}\ufffc\U00013441\U00013442"
_DRAWS = rf"[\p{{L}}\p{{N}}\p{{P}}\p{{S}}--[\p{{Default_Ignorable_Code_Point}}{_EMPTY_SYMBOLS}]]"
_DRAWN = regex.compile(f"{_DRAWS}+", regex.V1)
_NO_WIDTH = regex.compile(r"[\p{M}\p{Cf}]")


def require_visible(text: str, what: str) -> None:
    """Refuse text that draws nothing, or that holds a control character. `what` starts the message."""
    if control := _CONTROL.search(text):
        raise Refusal("bad_request", f"{what} cannot hold the control character U+{ord(control[0]):04X}.")
    if not _DRAWN.search(text):
        raise Refusal("bad_request", f"{what} needs at least one visible character.")


def as_read(name: str) -> str:
    """The same for names that differ only in case, width, accents, spacing or what is not drawn."""
    return " ".join(_DRAWN.findall(_NO_WIDTH.sub("", unicodedata.normalize("NFKD", name)).casefold()))


_RESERVED = {as_read(name): name for name in (DELETED, *(f"{level.capitalize()} bot" for level in get_args(Level)))}
_BOT_NUMBER = regex.compile(r"(?<= bot) \d+$")  # a tournament numbers its bots


def require_name(name: str) -> None:
    """Refuse a name that no player may have."""
    if len(name) > LONGEST:
        raise Refusal("bad_request", f"A name has at most {LONGEST} characters.")
    require_visible(name, "A name")
    if reserved := _RESERVED.get(_BOT_NUMBER.sub("", as_read(name))):
        raise Refusal("bad_request", f'The name "{reserved}" is the server\'s own. Choose another.')
