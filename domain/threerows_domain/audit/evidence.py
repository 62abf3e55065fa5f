"""What a log says about its own cards, in the form of a shoe."""

from collections.abc import Sequence
from typing import Any

from threerows_domain.audit.reading import Fault, is_digest
from threerows_domain.cards import Cards
from threerows_domain.games import rules_for
from threerows_domain.messages import Event
from threerows_domain.shuffle import Shoe, previous_seed, shuffled
from threerows_domain.table.events import DeckReplaced, HandEnded, HandStarted, TableCreated


class Evidence:
    """A `Shoe` that deals from a hand's published seed.

    Where the seed is missing or false, it presumes a deck that agrees with the cards seen as far as any deck can,
    so that everything but the shuffle is still checked.
    """

    def __init__(self, created: TableCreated, log: Sequence[Event | Fault]) -> None:
        self._game = rules_for(created.game, created.rules_version)
        self._seeds = {0: created.commitment}
        self._link = created.commitment
        """What the next hand's seed must hash to."""
        self._hands: dict[int, list[Event]] = {}
        self._endings: dict[int, HandEnded] = {}
        self._decks: dict[tuple[int, str], Cards] = {}
        for event in log:
            if isinstance(event, HandStarted):
                self._hands[len(self._hands) + 1] = []
            elif isinstance(event, DeckReplaced):
                self._link = event.commitment
            elif self._hands and isinstance(event, Event):
                self._note(len(self._hands), event)

    def proves(self, hand: int) -> bool:
        """Whether this hand's seed is published, and leads back to its chain's commitment."""
        return hand in self._seeds

    def shown(self, hand: int) -> Any:
        """The final play that the log claims for a hand, if it has ended."""
        return self._endings[hand].shown if hand in self._endings else None

    def seed(self, hand: int) -> str:
        return self._seeds.get(hand, "")

    def deck(self, cards: Cards, hand: int, mix: str, purpose: str) -> Cards:
        if (hand, purpose) not in self._decks:
            self._decks[hand, purpose] = (
                shuffled(cards, self._seeds[hand], mix, purpose)
                if self.proves(hand)
                else _presumed(cards, self._game.seen(self._hands.get(hand, ()), purpose))
            )
        return self._decks[hand, purpose]

    def replaced(self, secret: str, hand: int, last: int) -> tuple[Shoe, str]:
        """This shoe already has the seeds of every chain. For `secret`, the audit passes the logged commitment."""
        return self, secret

    def _note(self, hand: int, event: Event) -> None:
        self._hands[hand].append(event)
        if isinstance(event, HandEnded) and hand not in self._endings:
            self._endings[hand] = event
            if is_digest(event.seed) and previous_seed(event.seed) == self._link:
                self._link = self._seeds[hand] = event.seed


def _presumed(cards: Cards, seen: dict[int, str]) -> Cards:
    """`cards` with each seen one in its place. A stranger or a repeat gets no place, so its event will differ."""
    unplaced = list(cards)
    placed = {}
    for place in range(len(cards)):
        if seen.get(place) in unplaced:
            placed[place] = seen[place]
            unplaced.remove(seen[place])
    return tuple(placed.get(place) or unplaced.pop() for place in range(len(cards)))
