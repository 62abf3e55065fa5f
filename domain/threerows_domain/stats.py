"""A player's hands of one game, added up."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from math import sqrt

from threerows_domain.messages import Event
from threerows_domain.table.events import HandEnded
from threerows_domain.table.state import Table

Sums = tuple[int, ...]
"""The hands, their points, the squares of those, and then the game's own `counts`. Empty for no hands."""


def add_hands(by_seat: Sequence[Sums], table: Table, events: Iterable[Event]) -> Sequence[Sums]:
    """With any hands that these events play out. `by_seat` is empty before the first."""
    for result in (event.result for event in events if type(event) is HandEnded and event.result):
        hand = [(1, points, points**2, *table.game.counts(result, seat)) for seat, points in enumerate(result.points)]
        by_seat = list(map(total, zip_longest(by_seat, hand, fillvalue=())))
    return by_seat


def total(parts: Iterable[Sequence[int]]) -> Sums:
    return tuple(map(sum, zip_longest(*parts, fillvalue=0)))


def margin_of(count: int, summed: float, squares: float) -> float | None:
    """Half the width of the 95% confidence interval of a mean. One sample has none.

    >>> margin_of(2, 0, 2)
    1.96
    """
    return 1.96 * sqrt(max(0, squares - summed * summed / count) / (count - 1) / count) if count > 1 else None
