"""The luck of a draw in East-West: the network's opinion with this card, less its mean over all the live ones."""

import numpy as np

from threerows_domain.table.state import Table
from threerows_engine.east_west.lookahead import best_after
from threerows_engine.east_west.positions import CARD_BITS, before_placing, bits, live_cards


def luck_of_draw(table: Table, seed: int) -> float:
    assert table.play is not None
    position = before_placing(table.play, table.to_act[0])
    live = CARD_BITS[CARD_BITS & live_cards(position)[0] != 0]
    worth = best_after(position.repeat(len(live), axis=2), live, table.game.ranking(table.settings.options))
    return float(worth[np.searchsorted(live, bits([table.play.drawn]))] - worth.mean(dtype=np.float64))
