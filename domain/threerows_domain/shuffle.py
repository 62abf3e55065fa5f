"""The provable shuffle: a chain of seeds, and decks that anyone can work out again with SHA-256."""

from hashlib import sha256
from typing import Protocol

from threerows_domain.cards import Card, Cards

_STRIDE = 32


def previous_seed(seed: str) -> str:
    """`seed[n-1]` from `seed[n]`."""
    return sha256(seed.encode()).hexdigest()


def shuffled(cards: Cards, seed: str, mix: str, purpose: str) -> Cards:
    """`cards` in ascending order of `sha256("{seed}|{mix}|{purpose}|{card}")`."""
    prefix = sha256(f"{seed}|{mix}|{purpose}|".encode())

    def digest(card: Card) -> bytes:
        hashed = prefix.copy()
        hashed.update(card.encode())
        return hashed.digest()

    return tuple(sorted(cards, key=digest))


class Shoe(Protocol):
    """Where a table's cards come from. It is no part of the table's state, so no view can show it."""

    def seed(self, hand: int) -> str: ...

    def deck(self, cards: Cards, hand: int, mix: str, purpose: str) -> Cards: ...

    def replaced(self, secret: str, hand: int, last: int) -> tuple["Shoe", str]:
        """A shoe with a new chain of seeds for the hands after `hand`, up to `last`, and that chain's commitment."""


class SecretShoe:
    """The server's shoe: every seed and deck of a table follows from `secret`, which is its last seed."""

    __slots__ = ("_asked", "_deck", "_hands", "_links", "_stretch", "secret")

    def __init__(self, secret: str, hands: int) -> None:
        self.secret = secret
        self._hands = hands
        self._links = [secret]  # every _STRIDE-th seed, so hand 1 of 1,000 costs no more than hand 1,000
        self._stretch = [secret]  # the seeds from the link last used on, so that the next hands cost no hashing
        self._asked: tuple[int, str, str] | None = None
        self._deck: Cards = ()

    def seed(self, hand: int) -> str:
        """Seed 0 is the commitment. Outside the chain, a value would follow from one that is public."""
        if not 0 <= hand <= self._hands:
            raise ValueError(f"This chain has seeds 0 to {self._hands}, so none for hand {hand}.")
        link, steps = divmod(self._hands - hand, _STRIDE)
        while len(self._links) <= link:
            self._links.append(_walk_back(self._links[-1], _STRIDE))
        if self._stretch[0] != self._links[link]:
            self._stretch = [self._links[link]]
        while len(self._stretch) <= steps:
            self._stretch.append(previous_seed(self._stretch[-1]))
        return self._stretch[steps]

    def deck(self, cards: Cards, hand: int, mix: str, purpose: str) -> Cards:
        if self._asked != (hand, mix, purpose):
            self._asked, self._deck = (hand, mix, purpose), shuffled(cards, self.seed(hand), mix, purpose)
        return self._deck

    def replaced(self, secret: str, hand: int, last: int) -> tuple[Shoe, str]:
        shoe = SecretShoe(secret, last)
        return shoe, shoe.seed(hand)


def _walk_back(seed: str, steps: int) -> str:
    for _ in range(steps):
        seed = previous_seed(seed)
    return seed
