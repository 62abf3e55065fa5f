"""East-West's options, move, events and state."""

from typing import Annotated

from msgspec import Meta, Struct

from threerows_domain.cards import Card, Cards
from threerows_domain.hands import RankedRow
from threerows_domain.messages import Event, Move, Moved, Seat

WEST, EAST = 0, 1
ROWS = 3
ROW_ROOM = 4
"""The cards that a player adds to a row's board card."""


class EastWestOptions(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """East-West's house rules."""

    ace_low_straight: Annotated[
        bool, Meta(title="Ace-low straight", description="A 7 8 9 10 counts as the lowest straight.")
    ] = False
    flush_beats_full_house: Annotated[
        bool,
        Meta(title="Flush beats full house", description="With 32 cards the flush is rarer, so let it rank higher."),
    ] = False


class Place(Move, frozen=True, kw_only=True, tag="place"):
    """Put the drawn card on your side of a row."""

    card: Card
    row: Annotated[int, Meta(ge=0, le=ROWS - 1)]


class DealerCut(Event, frozen=True, kw_only=True, tag="dealer_cut"):
    """The `[west, east]` cards cut for the first deal, until their ranks differed."""

    cuts: tuple[tuple[Card, Card], ...]


class BoardDealt(Event, frozen=True, kw_only=True, tag="board_dealt"):
    """The three cards that start the rows."""

    dealer: Seat
    board: Cards


class CardDrawn(Event, frozen=True, kw_only=True, tag="card_drawn"):
    """A seat drew the top card, and must place it."""

    seat: Seat
    card: Card


class CardPlaced(Moved, frozen=True, kw_only=True, tag="card_placed"):
    """A seat put its card in a row."""

    card: Card
    row: int


class EastWestPlay(Struct, frozen=True, gc=False):
    """A hand of East-West, all of it public. `rows[seat][row]` leaves out the board card."""

    dealer: Seat | None
    board: Cards
    rows: tuple[tuple[Cards, ...], ...]
    drawn: Card | None


class EastWestResult(Struct, frozen=True, gc=False):
    """The showdown. `rows[seat][row]` includes the board card."""

    points: tuple[int, ...]
    rows: tuple[tuple[RankedRow, ...], ...]
    row_winners: tuple[Seat | None, ...]


class EastWestPosition(Struct, frozen=True, forbid_unknown_fields=True):
    """A finished hand to score: `board` and `rows` as in the view."""

    board: Cards
    rows: tuple[tuple[Cards, Cards, Cards], tuple[Cards, Cards, Cards]]
