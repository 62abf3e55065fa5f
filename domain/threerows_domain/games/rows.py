"""What the games of thirteen cards share: a front, a middle and a back, compared between every pair of seats."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from threerows_domain.cards import Cards, rank_of
from threerows_domain.hands import Ranking, fives_by_strength
from threerows_domain.messages import Event, Seat

Row = Literal["front", "middle", "back"]
ROW_SIZES: dict[Row, int] = {"front": 3, "middle": 5, "back": 5}

Pair = tuple[Seat, Seat]
Winners = tuple[Seat | None, ...]


class CardsDealt(Event, frozen=True, kw_only=True, tag="cards_dealt"):
    """Cards dealt to a seat, hidden from everyone else."""

    seat: Seat
    cards: Cards | None


class Item(Struct, frozen=True, gc=False):
    """One reason for which points changed hands. `points` are those of the pair's first seat."""

    kind: Literal["row", "bonus", "royalty", "home_run", "surrender", "natural"]
    label: str
    points: int


class Pairing(Struct, frozen=True, gc=False):
    """Two seats compared. Each row names its winner; the numbers are the first seat's.

    `points` is the rows plus `royalties` plus `bonus`, which is everything else. `items` add up to `points` too.
    """

    seats: tuple[Seat, Seat]
    front: Seat | None
    middle: Seat | None
    back: Seat | None
    bonus: int
    royalties: int
    points: int
    items: tuple[Item, ...]


def pairing_of(pair: Pair, winners: Winners, items: Sequence[Item]) -> Pairing:
    front, middle, back = winners
    bonus = sum(item.points for item in items if item.kind not in ("row", "royalty"))
    royalties = sum(item.points for item in items if item.kind == "royalty")
    return Pairing(pair, front, middle, back, bonus, royalties, sum(item.points for item in items), tuple(items))


def splits(cards: Cards, ranking: Ranking) -> Iterator[tuple[Cards, Cards, Cards]]:
    """Every front, middle and back from thirteen cards: the strongest back first, then the strongest middle."""
    for back, rest in _best_fives(tuple(sorted(cards, key=rank_of, reverse=True)), ranking):
        for middle, front in _best_fives(rest, ranking):
            yield front, middle, back


def _best_fives(cards: Cards, ranking: Ranking) -> Iterator[tuple[Cards, Cards]]:
    """Every five of `cards`, strongest first, with the cards left over."""
    for five in fives_by_strength(cards, ranking):
        yield five, tuple(card for card in cards if card not in five)
