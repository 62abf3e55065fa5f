"""The last round, counted out: real points against finished boards, and every draw of those who have yet to finish."""

import numpy as np

from threerows_engine.arrays import Floats, Ints
from threerows_engine.open_face.boards import Turn, in_order
from threerows_engine.open_face.outcomes import BY_ROW, FANTASYLAND, ROYALTIES, SWEEP, total_of
from threerows_engine.open_face.rows import STRENGTH
from threerows_engine.open_face.search import every_draw


class Showdown:
    """Points between finished boards, counting Fantasyland at its `worth` for queens, kings, aces and trips."""

    def __init__(self, worth: tuple[float, ...]) -> None:
        self._bonuses = BY_ROW[:, :, ROYALTIES].astype(np.float64)
        self._bonuses[0] += BY_ROW[0, :, FANTASYLAND] @ np.array(worth)

    def points(self, ours: Ints, theirs: Ints) -> Floats:
        """Ours, board for board. The axes after the row's are broadcast."""
        we_stand, they_stand = in_order(ours), in_order(theirs)
        lead = np.sign(STRENGTH.take(ours) - STRENGTH.take(theirs)).sum(axis=0)
        rows = np.where(np.abs(lead) == len(ours), SWEEP * np.sign(lead), lead)
        rows = np.where(we_stand & they_stand, rows, SWEEP * (we_stand.astype(int) - they_stand))
        return np.asarray(rows + total_of(self._bonuses, ours) - total_of(self._bonuses, theirs))

    def points_before_reply(self, ours: Ints, theirs: Ints, finished: list[Ints], live: Ints, dealt: int) -> Floats:
        """Our mean points from a board with one round to go, which then does its best against us and the `finished`."""
        drawn = live[every_draw(len(live), dealt)]
        replies = Turn(theirs.repeat(len(drawn), axis=1), drawn)
        elsewhere = sum(self.points(replies.boards, other) for other in finished)
        points = self.points(ours[:, :, None], replies.boards[:, None])
        return np.array([each[replies.best(elsewhere - each)].mean() for each in points])
