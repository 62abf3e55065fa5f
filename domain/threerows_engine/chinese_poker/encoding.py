"""Chinese Poker for a policy."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from threerows_domain.cards import Cards
from threerows_domain.games.chinese_poker.model import HAND_SIZE, Arrange, ChinesePokerOptions, Declare, Surrender
from threerows_domain.games.rows import ROW_SIZES
from threerows_domain.messages import Move, Seat
from threerows_domain.table.view import View
from threerows_engine.arrays import Ints
from threerows_engine.chinese_poker.arrangements import accepted_arrangements, numbered
from threerows_engine.encoding import Encoding, in_playing_order, sorted_into

_WHOLE_MOVES: dict[int, type[Move]] = {3: Surrender, 4: Declare}


class ChinesePokerEncoding(Encoding):
    """An action is the row for the next card, or in place of the first one a surrender or a declaration."""

    actions = len(ROW_SIZES) + len(_WHOLE_MOVES)

    def planes(self, view: View, seat: Seat, taken: Sequence[int]) -> list[Cards]:
        assert view.play is not None
        if setting := view.play.settings[seat]:
            return [(), (), *setting.rows]
        cards = _held(view, seat)
        return [cards[len(taken) :][:1], cards[len(taken) + 1 :], *sorted_into(cards, taken, len(ROW_SIZES))]

    def allowed(self, view: View, seat: Seat, taken: Sequence[int]) -> list[int]:
        """Where the table rejects fouls, only rows that leave a way to avoid one."""
        rows = _arrangements(_held(view, seat), view.options)
        possible = (rows[: len(taken)] == np.array(taken, np.int8)[:, None]).all(axis=0)
        whole = [action for action, kind in _WHOLE_MOVES.items() if not taken and kind(hand=view.hand) in view.legal]
        return [row for row in range(len(ROW_SIZES)) if (possible & (rows[len(taken)] == row)).any()] + whole

    def move(self, view: View, seat: Seat, taken: Sequence[int]) -> Move | None:
        if taken[0] in _WHOLE_MOVES:
            return _WHOLE_MOVES[taken[0]](hand=view.hand)
        front, middle, back = sorted_into(_held(view, seat), taken, len(ROW_SIZES))
        return Arrange(hand=view.hand, front=front, middle=middle, back=back) if len(taken) == HAND_SIZE else None


def _held(view: View, seat: Seat) -> Cards:
    assert view.play is not None
    return in_playing_order(view.play.cards[seat])


@lru_cache(maxsize=16)
def _arrangements(cards: Cards, options: ChinesePokerOptions) -> Ints:
    return accepted_arrangements(numbered(cards), options)[::-1]


ENCODING = ChinesePokerEncoding()
