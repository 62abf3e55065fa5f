"""Open-face by rule of thumb, without NumPy: blind to the opponents and to the dead cards.

Each row is judged by how high it may finish and what it would be worth. A board is worth the sum of its rows, times the
chance that they finish in order.
"""

from functools import cache
from typing import Any, NamedTuple

from threerows_domain.cards import ACE, Cards, rank_of
from threerows_domain.games.open_face.boards import QUEEN, ROYALTIES, fantasyland_earned, fouls, royalty
from threerows_domain.games.open_face.model import Board, EitherOptions, SetCards
from threerows_domain.games.rows import ROW_SIZES, Row
from threerows_domain.hands import CATEGORIES, Category, rank
from threerows_domain.messages import Seat
from threerows_domain.table.view import View
from threerows_engine.chinese_poker.heuristic import likely_settings
from threerows_engine.open_face.worth import worth_of_entering, worth_of_staying

_FOUL = 6

# These four were fitted by play rather than derived.
_GROWTH = {"front": 0.01, "middle": 0.22, "back": 0.21}
"""The categories that a row can expect to gain with each card to come."""
_VARIANCE = {"front": 0.03, "middle": 0.04, "back": 0.6}
"""Of that gain."""
_ROW_WORTH = {"front": 1.9, "middle": 2.0, "back": 0.12}
"""For each category that a row climbs."""
_ROOM_WORTH = 0.8
"""Of a row that is not yet full, since it gives later cards somewhere to go."""

# The chances of completing a draw, by the cards that the row holds.
_FLUSH = {2: 0.1, 3: 0.28, 4: 0.55}
_STRAIGHT = {3: 0.1, 4: 0.3}
_FULL_HOUSE = {("pair", 2): 0.15, ("pair", 3): 0.07, ("two_pair", 4): 0.35}
_FULL_HOUSE |= {("three_of_a_kind", 3): 0.5, ("three_of_a_kind", 4): 0.3}


class RowEstimate(NamedTuple):
    """How a row may finish. The fields are numbers, or arrays of them for many rows at once."""

    level: Any
    """In categories of hand, with the ranks as the fraction."""
    variance: Any
    worth: Any


def stand_in(view: View, seat: Seat) -> SetCards:
    """It fouls only when its cards leave it no choice, or by a gamble that fails."""
    values = move_values(view, seat)
    return max(values, key=values.__getitem__)


def move_values(view: View, seat: Seat) -> dict[SetCards, float]:
    """Every legal move, or in Fantasyland the obvious ones, with about what each is worth."""
    assert view.play is not None
    moves: dict[Any, float] = dict.fromkeys(view.legal, 0.0)
    if view.play.fantasyland[seat]:
        return moves | _fantasyland_values(view.play.cards[seat], view.options, view.hand)
    board, bonus = view.play.boards[seat], worth_of_entering(view.options)

    @cache
    def grown(row: Row, added: Cards) -> RowEstimate:
        return estimate(row, getattr(board, row) + added, bonus)

    return {
        move: board_value(grown("front", move.front), grown("middle", move.middle), grown("back", move.back))
        for move in moves
    }


def board_value(front: RowEstimate, middle: RowEstimate, back: RowEstimate) -> Any:
    """Only arithmetic, so that it serves arrays as well."""
    return _in_order(front, middle) * _in_order(middle, back) * (_FOUL + front.worth + middle.worth + back.worth)


def _in_order(upper: RowEstimate, lower: RowEstimate) -> Any:
    lead = lower.level - upper.level + 1e-9  # equal rows are legal
    return 0.5 + 0.5 * lead / (lead * lead + upper.variance + lower.variance) ** 0.5


def estimate(row: Row, cards: Cards, bonus: tuple[float, ...]) -> RowEstimate:
    """`bonus` is the worth of entering Fantasyland."""
    free = ROW_SIZES[row] - len(cards)
    category, strength = (rank(cards).category, rank(cards).strength) if cards else ("high_card", 0)
    level = (strength >> 20) + (strength & 0xFFFFF) / 0xF0000
    if free and category == "high_card":
        level = (level + 0.7) / 2 if row != "front" else level  # better cards will come
    paid: float = royalty(row, cards)
    if row == "front":
        top = strength >> 16 & 15
        if category == "three_of_a_kind" or top >= QUEEN:
            entering = bonus[-1] if category == "three_of_a_kind" else bonus[top - QUEEN]
            paid += entering if category != "high_card" else 0.1 * free * entering
    level += free * _GROWTH[row]
    if row != "front" and free:
        for made, chance in _draws(cards, category):
            level += chance * max(0, CATEGORIES.index(made) - level) / 2
            paid += chance * ROYALTIES[row][made]
    return RowEstimate(level, free * _VARIANCE[row], paid + _ROW_WORTH[row] * level + _ROOM_WORTH * free**0.5)


def _draws(cards: Cards, category: Category) -> list[tuple[Category, float]]:
    if category != "high_card":
        return [("full_house", _FULL_HOUSE.get((category, len(cards)), 0))]
    ranks = sorted(map(rank_of, cards))
    connected = len(ranks) > 1 and (ranks[-1] - ranks[0] < 5 or (ranks[-1] == ACE and ranks[-2] <= 5))
    suited = len({card[1] for card in cards}) == 1
    return [("straight", connected * _STRAIGHT.get(len(cards), 0)), ("flush", suited * _FLUSH.get(len(cards), 0))]


def _fantasyland_values(cards: Cards, options: EitherOptions, hand: int) -> dict[SetCards, float]:
    values = {}
    for setting in likely_settings(cards):
        if not fouls(board := Board(*setting.rows)):
            rows = (estimate(row, held, (0.0,) * 4) for row, held in zip(ROW_SIZES, board.rows, strict=True))
            stays = bool(fantasyland_earned(options, board, dealt=len(cards)))
            move = SetCards(hand=hand, front=board.front, middle=board.middle, back=board.back)
            values[move] = board_value(*rows) + stays * worth_of_staying(options, len(cards))
    return values
