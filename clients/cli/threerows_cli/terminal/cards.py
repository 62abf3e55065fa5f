"""Cards, four columns wide."""

import sys
from collections.abc import Iterable

from rich.text import Text

from threerows_domain.cards import FULL_DECK, Card

FACE_DOWN = "??"
NO_CARD = ""

_SYMBOLS = {"c": "♣", "d": "♦", "h": "♥", "s": "♠"}
_INKS = {"c": "color(16)", "d": "color(160)", "h": "color(160)", "s": "color(16)"}
_KNOWN = frozenset(FULL_DECK)


def face(card: Card, *, lit: bool = False) -> Text:
    """A `lit` card is the one to look at. What is no card is drawn face down."""
    if card == NO_CARD:
        return Text(" __ ", "dim")
    if card not in _KNOWN:
        return Text(" ## ", "color(111) on color(25)")
    rank, suit = card[0], card[1]
    symbol = _SYMBOLS[suit] if "utf" in (sys.stdout.encoding or "").lower() else suit
    return Text(f"{rank.replace('T', '10'):>2}{symbol} ", f"bold {_INKS[suit]} on color({228 if lit else 231})")


def spread(cards: Iterable[Card], *, lit: bool = False) -> Text:
    return Text(" ").join(face(card, lit=lit) for card in cards)
