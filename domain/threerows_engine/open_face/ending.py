"""The last round, counted out: real points against finished boards, and every draw of those who have yet to finish."""

import numpy as np

from threerows_engine.arrays import Floats, Ints
from threerows_engine.open_face.boards import Turn, cards_in, in_order
from threerows_engine.open_face.outcomes import BY_ROW, FANTASYLAND, ROYALTIES, SWEEP, total_of
from threerows_engine.open_face.rows import STRENGTH
from threerows_engine.open_face.search import every_draw


class Showdown:
    """Points between finished boards, counting Fantasyland at its `worth` for queens, kings, aces and trips."""

    def __init__(self, worth: tuple[float, ...]) -> None:
        self._bonuses = BY_ROW[:, :, ROYALTIES].astype(np.float64)
        self._bonuses[0] += BY_ROW[0, :, FANTASYLAND] @ np.array(worth)

    def points(self, ours: Ints, theirs: Ints) -> Floats:
        """Ours, by (our board, their board)."""
        we_stand, they_stand = in_order(ours)[:, None], in_order(theirs)
        lead = np.sign(STRENGTH.take(ours)[:, :, None] - STRENGTH.take(theirs)[:, None]).sum(axis=0)
        rows = np.where(np.abs(lead) == len(ours), SWEEP * np.sign(lead), lead)
        rows = np.where(we_stand & they_stand, rows, SWEEP * (we_stand.astype(int) - they_stand))
        return np.asarray(rows + total_of(self._bonuses, ours)[:, None] - total_of(self._bonuses, theirs))

    def points_before_reply(self, ours: Ints, theirs: Ints, finished: list[Ints], live: Ints, dealt: int) -> Floats:
        """Our mean points from a board with one round to go, which then does its best against us and the `finished`."""
        cards = cards_in(live)[0]
        drawn = cards[every_draw(len(cards), dealt)]
        replies = Turn(theirs.repeat(len(drawn), axis=1), drawn)
        elsewhere = sum(self.points(replies.boards, other)[:, 0] for other in finished)
        return np.array([each[replies.best(elsewhere - each)].mean() for each in self.points(ours, replies.boards)])
