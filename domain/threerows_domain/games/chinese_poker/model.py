"""Chinese Poker's options, moves, events and state."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from threerows_domain.cards import Cards
from threerows_domain.games.rows import Pairing
from threerows_domain.hands import RankedRow
from threerows_domain.messages import Move, Moved

HAND_SIZE = 13

Natural = Literal["six_pairs", "three_straights", "three_flushes", "dragon"]


class ChinesePokerOptions(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """Chinese Poker's house rules."""

    scoring: Annotated[
        Literal["per-row", "2-4", "1-6"],
        Meta(title="Scoring", description="A point a row. 2-4 adds one for winning more rows; 1-6, three for all."),
    ] = "per-row"
    fouls: Annotated[
        Literal["reject", "penalize"],
        Meta(
            title="Fouls", description="Rows out of order are sent back to try again, or accepted and lose all three."
        ),
    ] = "reject"
    equal_rows: Annotated[
        bool, Meta(title="Equal rows", description="A middle exactly as strong as the back is no foul.")
    ] = False
    wheel: Annotated[
        Literal["lowest", "second"],
        Meta(title="The wheel", description="A 2 3 4 5 is the lowest straight, or second only to the ace-high one."),
    ] = "lowest"
    royalties: Annotated[
        Literal["none", "casino"],
        Meta(title="Royalties", description="Casino pays 2 to 10 extra for winning a row with a big hand."),
    ] = "none"
    home_run: Annotated[
        bool, Meta(title="Home run", description="At four seats, winning all nine rows collects double.")
    ] = False
    surrender: Annotated[
        int,
        Meta(ge=0, le=100, title="Surrender", description="What giving up a hand costs per opponent; 0 forbids it."),
    ] = 0
    naturals: Annotated[
        Literal["none", "classic"],
        Meta(
            title="Naturals",
            description="Classic: declare six pairs, three straights or three flushes for 3, a dragon for 13.",
        ),
    ] = "none"


class Arrange(Move, frozen=True, kw_only=True, tag="arrange"):
    """Set your thirteen cards as three, five and five."""

    front: Cards
    middle: Cards
    back: Cards


class Surrender(Move, frozen=True, kw_only=True, tag="surrender"):
    """Give up the hand for the table's price."""


class Declare(Move, frozen=True, kw_only=True, tag="declare"):
    """Claim the best natural in your cards."""


class Setting(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """What a seat did with its cards: `{front, middle, back}`, `{surrender: true}` or `{declare: [13 cards]}`."""

    front: Cards = ()
    middle: Cards = ()
    back: Cards = ()
    surrender: bool = False
    declare: Cards = ()

    @property
    def rows(self) -> tuple[Cards, Cards, Cards]:
        return self.front, self.middle, self.back


class HandSet(Moved, frozen=True, kw_only=True, tag="hand_set"):
    """A seat has acted. How is hidden from everyone else."""

    setting: Setting | None


class ChinesePokerPlay(Struct, frozen=True, gc=False):
    """A hand of Chinese Poker, by seat; `null` for what is hidden or not set yet."""

    cards: tuple[Cards | None, ...]
    settings: tuple[Setting | None, ...]


class ShownSeat(Struct, frozen=True, gc=False):
    """One seat at the showdown."""

    status: Literal["arranged", "fouled", "surrendered", "declared"]
    front: RankedRow | None = None
    middle: RankedRow | None = None
    back: RankedRow | None = None
    natural: Natural | None = None


class ChinesePokerResult(Struct, frozen=True, gc=False):
    """The showdown."""

    points: tuple[int, ...]
    seats: tuple[ShownSeat, ...]
    pairs: tuple[Pairing, ...]


class ChinesePokerPosition(Struct, frozen=True, forbid_unknown_fields=True):
    """A finished hand to score: each seat's setting."""

    seats: Annotated[tuple[Setting, ...], Meta(min_length=2, max_length=4)]
