"""How often an open-face analysis loses the best move, because the network's first guess kept it out of the search."""

from functools import partial
from math import inf

import numpy as np

from benchmarks.arena.rivals import bot
from threerows_cli.duel.cores import on_cores
from threerows_engine.duel import Hand, Mean
from threerows_engine.open_face.analysis import STAGES
from threerows_engine.open_face.position import Position

WIDE = {"pineapple": (27,), "open-face": (232, 8)}
"""The moves in each stage of the search to compare with. That is all of them, except in an opening."""
_NOTICED = 0.1
"""In points."""


def lost_to_pruning(game: str, deals: range, jobs: int) -> tuple[Mean, str]:
    """The points a move that the analysis's choice gives up to a far wider search's, and the rest in words."""
    losses, mean = np.hstack(list(on_cores(partial(_losses, game), deals, jobs))), Mean()
    for loss in losses:
        mean.add(-loss)
    counts = f"{np.count_nonzero(losses)} best moves lost, {np.count_nonzero(losses >= _NOTICED)} by {_NOTICED} or more"
    return mean, f"points a move over {len(losses):,} moves; {counts}; the worst by {losses.max():.2f}"


def _losses(game: str, deal: int) -> list[float]:
    """For one seat's moves in a hand of middling play, which meets bad boards as well as good ones."""
    hand, losses = Hand(game, deal), []
    wide = tuple(stage._replace(moves=moves, margin=inf) for stage, moves in zip(STAGES[game], WIDE[game], strict=True))
    while hand.table.to_act and hand.table.hand == 1:
        if (seen := hand.turn()).seat == 0:
            position = Position(game, seen.options, seen.play, 0)
            (_, found), (_, truth) = position.weigh(STAGES[game]), position.weigh(wide)
            losses.append(float(truth.max() - truth[found.argmax()]))
        hand.step([bot("medium")] * 2)
    return losses
