"""Looking ahead over the live cards, which averages out much of the network's error."""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import combinations
from math import comb

import numpy as np

from threerows_engine.arrays import Floats, Ints
from threerows_engine.open_face.boards import FULL, Turn, as_bits, cards_in, cards_set, size_of
from threerows_engine.open_face.network import Network
from threerows_engine.open_face.outcomes import BY_ROW, WIDTH, outcomes_of, total_of

EVERY_DRAW = comb(52, 3)


class Search:
    """The outcomes that a seat can expect, if it goes on playing for the most at some `prices`."""

    def __init__(self, network: Network, rule: int, dealt: int, prices: Floats, random: np.random.Generator) -> None:
        self._network, self._rule, self._dealt, self._prices, self._random = network, rule, dealt, prices, random

    def outcomes(self, boards: Ints, live: Ints, draws: Sequence[int] = ()) -> Floats:
        """By (board, part), looking one round ahead for each number of `draws`. All boards meet the same draws."""
        if not draws:
            return self._network.predict(boards, live, self._rule)
        cards = cards_in(live)
        picks = self._picks(cards.shape[1], draws[0])
        drawn = cards[:, picks].reshape(-1, self._dealt)
        turn = Turn(boards.repeat(len(picks), axis=1), drawn)
        if size_of(turn.boards) == FULL:
            outcomes = outcomes_of(turn.boards[:, turn.best(total_of(self._worth, turn.boards))])
        else:
            left = live.repeat(len(picks)) - as_bits(drawn)
            outcomes = self.outcomes(turn.boards, left.take(turn.origins))
            best = turn.best(outcomes @ self._prices)
            outcomes = self.outcomes(turn.boards[:, best], left, draws[1:]) if draws[1:] else outcomes[best]
        return np.asarray(outcomes.reshape(len(live), len(picks), WIDTH).mean(axis=1, dtype=np.float64))

    def rounds_left(self, boards: Ints) -> int:
        return (FULL - size_of(boards)) // cards_set(self._dealt)

    @cached_property
    def _worth(self) -> Floats:
        return np.asarray(BY_ROW @ self._prices)

    def _picks(self, live: int, count: int) -> Ints:
        """Draws, as places among the live cards. Whole shuffles are dealt out, so each card comes about as often."""
        if comb(live, self._dealt) <= count:
            return every_draw(live, self._dealt)
        per_shuffle = live // self._dealt
        shuffles = self._random.permuted(np.tile(np.arange(live), (-(-count // per_shuffle), 1)), axis=1)
        return shuffles[:, : per_shuffle * self._dealt].reshape(-1, self._dealt)


@cache  # at most 52 sizes for each game
def every_draw(live: int, dealt: int) -> Ints:
    """By (draw, card): places among so many live cards."""
    return np.array(list(combinations(range(live), dealt)), np.uint8)
