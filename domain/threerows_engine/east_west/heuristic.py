"""East-West at a glance: put the card where it helps your own hand most. Blind to the opponent and the dead cards."""

from collections import Counter
from functools import cache

from threerows_domain.cards import SHORT_DECK, Cards, rank_of
from threerows_domain.games import GAMES
from threerows_domain.games.east_west.model import ROW_ROOM, EastWestPlay, Place
from threerows_domain.hands import Ranking, rank
from threerows_domain.messages import Seat
from threerows_domain.table.view import View

_FULL = ROW_ROOM + 1
_RANKS = 8

# Categories on the scale of `Rank.strength`, by how many cards there are of each rank.
_CATEGORY_BY_SHAPE = {(1, 1, 1, 1, 1): 0, (2, 1, 1, 1): 1, (2, 2, 1): 2, (3, 1, 1): 3, (3, 2): 6, (4, 1): 7}


def stand_in(view: View, seat: Seat) -> Place:
    assert view.play is not None
    rows = gains(view.play, seat, GAMES[view.game].ranking(view.options))
    return Place(hand=view.hand, card=view.play.drawn, row=max(rows, key=rows.__getitem__))


def gains(play: EastWestPlay, seat: Seat, ranking: Ranking) -> dict[int, float]:
    """By open row: how far the drawn card raises the category in which the hand can expect to finish."""
    assert play.drawn is not None
    hands = {row: (play.board[row], *cards) for row, cards in enumerate(play.rows[seat]) if len(cards) < ROW_ROOM}
    return {row: _promise((*hand, play.drawn), ranking) - _promise(hand, ranking) for row, hand in hands.items()}


def _promise(hand: Cards, ranking: Ranking) -> float:
    if len(hand) == _FULL:
        return rank(hand, ranking).strength >> 20
    if len(hand) == _FULL - 1:
        draws = [card for card in SHORT_DECK if card not in hand]
        return sum(_promise((*hand, card), ranking) for card in draws) / len(draws)
    return _shape_promise(tuple(sorted(Counter(map(rank_of, hand)).values(), reverse=True)))


@cache
def _shape_promise(shape: tuple[int, ...]) -> float:
    """From afar only pairs and their kin count; straights and flushes are too rare."""
    if sum(shape) == _FULL:
        return _CATEGORY_BY_SHAPE[shape]
    total = 4 * (_RANKS - len(shape)) * _shape_promise((*shape, 1))
    for place, count in enumerate(shape):
        if count < 4:
            grown = sorted((*shape[:place], count + 1, *shape[place + 1 :]), reverse=True)
            total += (4 - count) * _shape_promise(tuple(grown))
    return total / (len(SHORT_DECK) - sum(shape))
