"""How often the analysis of an open-face hand loses the best move, because the network's guess kept it unsearched."""

from functools import partial
from math import inf

import numpy as np

from benchmarks.arena.rivals import bot
from threerows_cli.duel.cores import on_cores
from threerows_domain.spot import Spot
from threerows_engine.duel import Hand, Mean
from threerows_engine.open_face.analysis import stages_for
from threerows_engine.open_face.position import Position, Stage

WIDE_OPENING = {"pineapple": (Stage(27, inf, 1),), "open-face": (Stage(232, inf, 1), Stage(8, inf, 2))}
"""To compare with. After the opening, that is a search of every move."""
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
    while hand.table.to_act and hand.table.hand == 1:
        if (seen := hand.turn()).seat == 0:
            position = Position(game, seen.options, seen.play, 0)
            spot = Spot(game, seen.options, seen.play, 0, 2)
            _, found = position.weigh(stages_for(spot._replace(hurried=True)))
            _, truth = position.weigh(stages_for(spot) if losses else WIDE_OPENING[game])
            losses.append(float(truth.max() - truth[found.argmax()]))
        hand.step([bot("medium")] * 2)
    return losses
