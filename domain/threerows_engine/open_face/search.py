"""Looking ahead over the live cards, which averages out much of the network's error."""

from functools import cache, cached_property
from itertools import combinations

import numpy as np

from threerows_engine.arrays import Floats, Ints
from threerows_engine.open_face.boards import FULL, Turn, as_bits, cards_in, cards_set, size_of
from threerows_engine.open_face.network import Network
from threerows_engine.open_face.outcomes import BY_ROW, WIDTH, outcomes_of, total_of


class Search:
    """The outcomes that a seat can expect, if it goes on playing for the most at some `prices`."""

    def __init__(self, network: Network, dealt: int, prices: Floats) -> None:
        self._network, self._dealt, self._prices = network, dealt, prices

    def outcomes(self, boards: Ints, live: Ints, rounds: int = 0) -> Floats:
        """By (board, part), over every draw of so many `rounds`. Each board has its own set of `live` cards."""
        if not rounds:
            return self._network.predict(boards, live, self._prices)
        count, kept = int(np.bitwise_count(live[0])), cards_set(self._dealt)
        outcomes = self.after(boards, live, every_draw(count, kept), rounds - 1)
        if kept == self._dealt:
            return np.asarray(outcomes.mean(axis=1, dtype=np.float64))
        # Three cards are worth what their best two are, so some 1,000 pairs stand for 16,000 draws.
        pairs, times = _pairs_within(count), []
        for values in outcomes @ self._prices:
            chosen = pairs[np.arange(len(pairs)), values.take(pairs).argmax(axis=1)]
            times.append(np.bincount(chosen, minlength=len(values)))
        return np.asarray((np.array(times)[:, None] @ outcomes)[:, 0] / len(pairs))

    def after(self, boards: Ints, live: Ints, draws: Ints, rounds: int = 0) -> Floats:
        """By (board, draw, part): once the best move is made. A draw is some places among a board's live cards."""
        drawn = cards_in(live)[:, draws].reshape(-1, draws.shape[1])
        turn = Turn(boards.repeat(len(draws), axis=1), drawn)
        if size_of(turn.boards) == FULL:
            outcomes = outcomes_of(turn.boards[:, turn.best(total_of(self._worth, turn.boards))])
        else:
            left, discarded = live.repeat(len(draws)) - as_bits(drawn), self._dealt - draws.shape[1]
            outcomes = self._network.predict(turn.boards, left.take(turn.origins), self._prices, discarded)
            best = turn.best(outcomes @ self._prices)
            outcomes = self.outcomes(turn.boards[:, best], left, rounds) if rounds else outcomes[best]
        return outcomes.reshape(len(live), len(draws), WIDTH)

    @cached_property
    def _worth(self) -> Floats:
        return np.asarray(BY_ROW @ self._prices)


@cache  # at most 52 sizes for each number of cards
def every_draw(live: int, dealt: int) -> Ints:
    """By (draw, card): places among so many live cards."""
    return np.array(list(combinations(range(live), dealt)), np.uint8)


@cache
def _pairs_within(live: int) -> Ints:
    """For each draw of three, the places of its three pairs in `every_draw(live, 2)`."""
    places = np.zeros((live, live), np.intp)
    places[tuple(every_draw(live, 2).T)] = np.arange(len(every_draw(live, 2)))
    threes = every_draw(live, 3)
    return np.asarray(places[threes[:, [0, 0, 1]], threes[:, [1, 2, 2]]])
