"""The luck of a draw in an open-face hand: what its best move seems worth, less the mean of other draws.

That is zero on average however poor the estimate of worth, so taking it out cannot favour either side.
"""

import numpy as np

from threerows_domain.cards import FULL_DECK
from threerows_domain.games.open_face.model import FIRST_ROUND
from threerows_domain.table.state import Table
from threerows_engine.arrays import Floats, Ints
from threerows_engine.open_face.boards import FULL, Turn, as_bits, size_of
from threerows_engine.open_face.fantasyland import best_board, outcome_of
from threerows_engine.open_face.network import network_for
from threerows_engine.open_face.outcomes import outcomes_of
from threerows_engine.open_face.position import Position
from threerows_engine.open_face.rows import numbered, states_of

SHUFFLES = 6
"""The other draws are so many shuffles, each dealt out. Openings and Fantasyland cost more to value, and get fewer."""
FEWER_SHUFFLES = 3


def luck_of_draw(table: Table, seed: int) -> float:
    assert table.play is not None
    play, seat, random = table.play, table.to_act[0], np.random.default_rng(seed)
    used = {card for board in play.boards for card in board.cards}.union(*play.discards)
    unused, held = numbered(card for card in FULL_DECK if card not in used), numbered(play.cards[seat])
    shuffles = SHUFFLES if len(held) < FIRST_ROUND else FEWER_SHUFFLES
    if len(held) == 1:
        others = unused[:, None]
    else:
        decks = random.permuted(np.tile(unused, (shuffles, 1)), axis=1)
        others = decks[:, : len(unused) - len(unused) % len(held)].reshape(-1, len(held))
    worth = _worth(table, np.vstack([held, others]), as_bits(unused))
    return float(worth[0] - worth[1:].mean())


def _worth(table: Table, draws: Ints, unused: Ints) -> Floats:
    """Of each draw's best move. The prices must not depend on the cards in hand, so they are set without them."""
    assert table.play is not None
    play, seat, game, options = table.play, table.to_act[0], table.settings.game, table.settings.options
    prices = Position(game, options, table.game.view(play, None), seat).prices
    if play.fantasyland[seat]:
        boards = (best_board(tuple(FULL_DECK[card] for card in draw), options, prices) for draw in draws)
        return np.array([outcome_of(board, options, draws.shape[1]) @ prices for board in boards])
    turn = Turn(states_of(play.boards[seat]).repeat(len(draws), axis=1), draws)
    if size_of(turn.boards) == FULL:
        outcomes = outcomes_of(turn.boards)
    else:
        outcomes = network_for(game).predict(turn.boards, (unused - as_bits(draws)).take(turn.origins), prices)
    values = outcomes @ prices
    return np.asarray(values[turn.best(values)])
