"""Keeping a small Swiss out of dead ends.

Six players who have had three rounds can be left as two trios of strangers, and then the fourth must repeat a meeting.
So a draw is checked against the rounds that are still to come. Players are numbers here, 0 being the leader.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

Pair = tuple[int, int]
"""The lower number first."""
Round = tuple[Pair, ...]

_MAX_STEPS = 100_000


class _TooLong(Exception):
    """The search has used up its steps."""


def ways_out(drawn: Round, strangers: set[Pair], rounds: int) -> list[Round]:
    """Other draws, if `drawn` would force a repeat within `rounds` that they would not. Otherwise none."""
    size, yet_to_meet = 2 * len(drawn), Counter(chain.from_iterable(strangers))
    fewest = min(yet_to_meet[player] for player in range(size))
    rounds = min(rounds, fewest)
    # While everyone has yet to meet half the field, there is always a draw without a repeat (Dirac's theorem).
    if fewest - (rounds - 1) >= size / 2 or rounds < 2 or not strangers.issuperset(drawn):
        return []
    search = _Search(size)
    try:
        if search.schedule(frozenset(strangers.difference(drawn)), rounds - 1) is not None:
            return []
        return search.schedule(frozenset(strangers), rounds) or []
    except _TooLong:
        return []


class _Search:
    """Depth first, a round at a time."""

    def __init__(self, size: int) -> None:
        self._players = tuple(range(size))
        self._steps = _MAX_STEPS

    def schedule(self, strangers: frozenset[Pair], rounds: int) -> list[Round] | None:
        """So many rounds in which only strangers meet, and each pair of them once at most."""
        if not rounds:
            return []
        for draw in self._draws(self._players, strangers):
            # The order of the rounds makes no difference, so only one is tried: the leader's opponents in turn.
            passed = ((0, player) for player in range(draw[0][1]))
            later = self.schedule(strangers.difference(draw, passed), rounds - 1)
            if later is not None:
                return [draw, *later]
        return None

    def _draws(self, players: tuple[int, ...], strangers: frozenset[Pair]) -> Iterator[Round]:
        self._steps -= 1
        if self._steps < 0:
            raise _TooLong
        if not players:
            yield ()
        for place, other in enumerate(players[1:], start=1):
            if (pair := (players[0], other)) in strangers:
                for rest in self._draws(players[1:place] + players[place + 1 :], strangers):
                    yield (pair, *rest)
