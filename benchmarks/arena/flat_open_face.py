"""Flat Monte Carlo for the open-face games: each move is scored by random completions that the stand-in plays.

The completions use the stand-in's own estimates and formula, on arrays, and so make the moves that it would.
"""

from functools import cache

import numpy as np

from threerows_domain.games import GAMES
from threerows_domain.games.open_face.model import EMPTY_BOARD, FIRST_ROUND, Board
from threerows_domain.games.rows import ROW_SIZES
from threerows_domain.messages import Move
from threerows_domain.table.view import View
from threerows_engine.arrays import Floats, Ints
from threerows_engine.bots import choose
from threerows_engine.open_face.boards import FULL, Turn, cards_set, size_of
from threerows_engine.open_face.ending import Showdown
from threerows_engine.open_face.heuristic import RowEstimate, board_value, estimate
from threerows_engine.open_face.outcomes import outcomes_of
from threerows_engine.open_face.position import Position
from threerows_engine.open_face.rows import EXAMPLES, numbered, states_of
from threerows_engine.open_face.worth import worth_of_entering

COMPLETIONS = 300
_BATCH = 1200  # larger batches fall out of the processor's cache


def flat_monte_carlo(view: View, seed: int) -> Move:
    """Heads up. Fantasyland counts at its worth, and is set as `strong` does.

    As in East-West, each move has its own draws.
    """
    play, seat, dealt = view.play, view.seat, GAMES[view.game].cards_dealt
    if play.fantasyland[seat] or len(view.legal) == 1:
        return choose(view, "strong", seed)
    position, bonus = Position(view.game, view.options, play, seat), worth_of_entering(view.options)
    random = np.random.default_rng(seed)
    decks = random.permuted(np.tile(position.live_cards, (COMPLETIONS, 1)), axis=1)
    moves = Turn(states_of(play.boards[seat]), numbered(play.cards[seat])[None]).boards
    count = moves.shape[1]
    draws = np.tile(decks, (count, 1))
    # The opponent draws from the deck's other end.
    draws = random.permuted(draws[:, : decks.shape[1] - _to_draw(play.boards[1 - seat], dealt)], axis=1)
    ours = completed(moves.repeat(COMPLETIONS, axis=1), draws, dealt, bonus)
    if play.fantasyland[1 - seat]:
        points = position.points(outcomes_of(ours))
    else:
        started = states_of(play.boards[1 - seat] or EMPTY_BOARD).repeat(COMPLETIONS, axis=1)
        theirs = completed(started, decks[:, ::-1], dealt, bonus)
        points = Showdown(bonus).points(ours, np.tile(theirs, count))
    added = position.cards_added(points.reshape(count, COMPLETIONS).mean(axis=1).argmax())
    return next(move for move in view.legal if (move.front, move.middle, move.back) == added.rows)


def _to_draw(board: Board | None, dealt: int) -> int:
    """How many cards a board has yet to be dealt. One that is face down has them all."""
    if board is None:
        return 0
    size = len(board.cards)
    return (0 if size else FIRST_ROUND) + (FULL - (size or FIRST_ROUND)) // cards_set(dealt) * dealt


def completed(boards: Ints, decks: Ints, dealt: int, bonus: tuple[float, ...]) -> Ints:
    """The boards as the stand-in would finish them, each drawing from its own deck."""
    finished = []
    for start in range(0, len(decks), _BATCH):
        batch, cards = boards[:, start : start + _BATCH], decks[start : start + _BATCH]
        while size_of(batch) < FULL:
            drawn, cards = np.hsplit(cards, [dealt if size_of(batch) else FIRST_ROUND])
            turn = Turn(batch, drawn)
            rows = (table.take(states, axis=1) for table, states in zip(_estimates(bonus), turn.boards, strict=True))
            batch = turn.boards[:, turn.best(board_value(*(RowEstimate(*row) for row in rows)))]
        finished.append(batch)
    return np.hstack(finished)


@cache
def _estimates(bonus: tuple[float, ...]) -> list[Floats]:
    """For each row, by (field, state)."""
    return [
        np.array([estimate(row, cards, bonus) for cards in EXAMPLES if len(cards) <= room]).T.copy()
        for row, room in ROW_SIZES.items()
    ]
