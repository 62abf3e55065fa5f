"""Views as arrays and moves as numbers, for policies that learn. Needs only NumPy.

A move may take several actions, one for each card: there are far too many ways to set a whole hand to number them.
"""

from collections.abc import Callable, Iterator, Sequence
from operator import index
from typing import Any, SupportsIndex

import numpy as np
from msgspec import to_builtins

from threerows_domain.cards import FULL_DECK, Card, Cards
from threerows_domain.games import load_part
from threerows_domain.messages import Move, Seat
from threerows_domain.table.view import View
from threerows_engine.arrays import Ints
from threerows_engine.parts import seat_to_act

Observation = dict[str, Ints]
"""`observation` and `action_mask`: flat arrays of zeros and ones."""

_NUMBERS = {card: number for number, card in enumerate(FULL_DECK)}


class Encoding:
    """How a game looks to a policy. `taken` is always the actions so far towards the seat's move.

    As it stands it serves any game, crudely: it shows the cards in sight, and an action is a place in `legal`.
    """

    actions = 256

    def planes(self, view: View, seat: Seat, taken: Sequence[int]) -> list[Cards]:
        """Groups of cards, always as many, that each become a number for every card of the deck."""
        return [tuple(_cards_in(to_builtins(view.play)))]

    def flags(self, view: View, seat: Seat) -> list[bool]:
        """What follows the planes, always as many."""
        return []

    def allowed(self, view: View, seat: Seat, taken: Sequence[int]) -> list[int]:
        """At least one action, for a seat that is to act."""
        return list(range(min(len(view.legal), self.actions)))

    def move(self, view: View, seat: Seat, taken: Sequence[int]) -> Move | None:
        """`None` while it needs more actions."""
        return view.legal[taken[0]]


def encoding_for(game: str) -> Encoding:
    return load_part(game, "encoding") or Encoding()


class Draft:
    """A seat's move in the making."""

    def __init__(self, view: View) -> None:
        assert view.seat is not None
        self._view, self._seat, self._encoding = view, view.seat, encoding_for(view.game)
        self._taken: list[int] = []

    def observe(self) -> Observation:
        """No action is allowed if the view offers no move."""
        planes = self._encoding.planes(self._view, self._seat, self._taken)
        shown = [len(FULL_DECK) * plane + _NUMBERS[card] for plane, cards in enumerate(planes) for card in cards]
        cards, mask = np.zeros(len(planes) * len(FULL_DECK), np.int8), np.zeros(self._encoding.actions, np.int8)
        cards[shown], mask[self._allowed()] = 1, 1
        flags = np.array(self._encoding.flags(self._view, self._seat), np.int8)
        return {"observation": np.concatenate([cards, flags]), "action_mask": mask}

    def take(self, action: SupportsIndex) -> Move | None:
        """The move, once this action completes it. An action that the mask forbids changes nothing."""
        if index(action) not in self._allowed():
            raise ValueError(f"Action {action} is not allowed now. The action mask allows {self._allowed()}.")
        self._taken.append(index(action))
        return self._encoding.move(self._view, self._seat, self._taken)

    def _allowed(self) -> list[int]:
        return self._encoding.allowed(self._view, self._seat, self._taken) if self._view.legal else []


def move_by(policy: Callable[[Observation], SupportsIndex], view: View) -> Move:
    """The move that a policy from the environment makes at a real table."""
    seat_to_act(view)
    draft = Draft(view)
    while (move := draft.take(policy(draft.observe()))) is None:
        pass
    return move


def in_playing_order(cards: Cards | None) -> Cards:
    """The order in which a hand's cards get their actions: highest first, and spades before hearts."""
    return tuple(sorted(cards or (), key=_NUMBERS.__getitem__, reverse=True))


def sorted_into(cards: Cards, taken: Sequence[int], piles: int) -> list[Cards]:
    """Where the first of `cards` have gone, if each action names a pile."""
    return [tuple(card for card, to in zip(cards, taken, strict=False) if to == pile) for pile in range(piles)]


def _cards_in(value: Any) -> Iterator[Card]:
    if isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _cards_in(each)
    elif value in _NUMBERS:
        yield value
