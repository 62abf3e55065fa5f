"""The open-face games' options, move, events and state. Both games share all but their options and positions."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from threerows_domain.cards import Cards
from threerows_domain.games.rows import Pairing
from threerows_domain.hands import RankedRow
from threerows_domain.messages import Event, Move, Moved, Seat

BOARD_SIZE = 13
FIRST_ROUND = 5
"""The cards dealt, and all set, in round one."""


class OpenFaceOptions(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """Open-face Chinese Poker's house rules."""

    fantasyland: Annotated[
        Literal["standard", "none"],
        Meta(title="Fantasyland", description="Queens or better in front earn an extra hand of 13 cards at once."),
    ] = "standard"


class PineappleOptions(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """Pineapple's house rules."""

    fantasyland: Annotated[
        Literal["standard", "progressive", "none"],
        Meta(
            title="Fantasyland",
            description="Queens or better in front earn an extra hand of 14 cards at once. "
            "Progressive: 15 for kings, 16 for aces and 17 for trips.",
        ),
    ] = "standard"
    stay_keeps_cards: Annotated[
        bool,
        Meta(title="A stay keeps its cards", description="Progressive: stay with 15, 16 or 17 cards, and not with 14."),
    ] = False
    middle_stays: Annotated[
        bool,
        Meta(title="Stay on a full house", description="A full house or better in the middle stays in Fantasyland."),
    ] = False


EitherOptions = OpenFaceOptions | PineappleOptions


class SetCards(Move, frozen=True, kw_only=True, tag="set_cards"):
    """Add cards from your hand to your rows. What is left over is discarded."""

    front: Cards = ()
    middle: Cards = ()
    back: Cards = ()


class Board(Struct, frozen=True, gc=False):
    """A seat's three rows, each in the order in which it was set."""

    front: Cards
    middle: Cards
    back: Cards

    @property
    def rows(self) -> tuple[Cards, Cards, Cards]:
        return self.front, self.middle, self.back

    @property
    def cards(self) -> Cards:
        return self.front + self.middle + self.back


EMPTY_BOARD = Board((), (), ())


class ButtonCut(Event, frozen=True, kw_only=True, tag="button_cut"):
    """The card that each seat cut for the first button."""

    cards: Cards


class ButtonPlaced(Event, frozen=True, kw_only=True, tag="button_placed"):
    """Who has the button for this hand, and by seat the cards dealt at once in Fantasyland, or 0."""

    button: Seat
    fantasyland: tuple[int, ...]


class CardsSet(Moved, frozen=True, kw_only=True, tag="cards_set"):
    """The cards that a seat added to each row. In Fantasyland they are hidden from everyone else."""

    front: Cards | None
    middle: Cards | None
    back: Cards | None


class TurnPassed(Event, frozen=True, kw_only=True, tag="turn_passed"):
    """The next seat of the round is to act, and its clock starts."""

    seat: Seat


class OpenFacePlay(Struct, frozen=True, gc=False):
    """An open-face hand, by seat; `null` for what is hidden.

    `cards` are those in hand. `fantasyland` is the number of cards dealt at once, or 0.
    """

    button: Seat | None
    boards: tuple[Board | None, ...]
    cards: tuple[Cards | None, ...]
    discards: tuple[Cards | None, ...]
    fantasyland: tuple[int, ...]


class ShownBoard(Struct, frozen=True, gc=False):
    """One seat at the showdown. `fantasyland` is the number of cards that it earned for the next hand, or 0."""

    status: Literal["arranged", "fouled"]
    front: RankedRow
    middle: RankedRow
    back: RankedRow
    royalties: int
    fantasyland: int


class OpenFaceResult(Struct, frozen=True, gc=False):
    """The showdown."""

    points: tuple[int, ...]
    seats: tuple[ShownBoard, ...]
    pairs: tuple[Pairing, ...]


class FinishedBoard(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """A board to score. `fantasyland` says that it was set there, so it must stay rather than enter.

    Where a stay keeps its cards, `dealt` says how many there were, if more than 14.
    """

    front: Cards
    middle: Cards
    back: Cards
    fantasyland: bool = False
    dealt: Annotated[int, Meta(ge=13, le=17)] | None = None


class OpenFacePosition(Struct, frozen=True, forbid_unknown_fields=True):
    """A finished hand to score: each seat's board."""

    seats: Annotated[tuple[FinishedBoard, ...], Meta(min_length=2, max_length=4)]


class PineapplePosition(Struct, frozen=True, forbid_unknown_fields=True):
    """A finished hand to score: each seat's board."""

    seats: Annotated[tuple[FinishedBoard, ...], Meta(min_length=2, max_length=3)]
