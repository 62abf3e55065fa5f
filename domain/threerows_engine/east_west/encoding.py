"""East-West for a policy."""

from collections.abc import Sequence

from threerows_domain.cards import Cards
from threerows_domain.games.east_west.model import ROWS, EastWestOptions, EastWestPlay, Place
from threerows_domain.messages import Move, Seat
from threerows_domain.table.view import View
from threerows_engine.encoding import Encoding


class EastWestEncoding(Encoding):
    """An action is the row for the drawn card."""

    actions = ROWS

    def planes(self, view: View[EastWestOptions, EastWestPlay], seat: Seat, taken: Sequence[int]) -> list[Cards]:
        play = view.play
        assert play is not None
        drawn = (play.drawn,) if play.drawn else ()
        return [drawn, *((card,) for card in play.board), *play.rows[seat], *play.rows[1 - seat]]

    def flags(self, view: View, seat: Seat) -> list[bool]:
        return [view.play is not None and view.play.dealer == seat]

    def allowed(self, view: View, seat: Seat, taken: Sequence[int]) -> list[int]:
        return [move.row for move in view.legal if isinstance(move, Place)]

    def move(self, view: View, seat: Seat, taken: Sequence[int]) -> Move:
        return view.legal[self.allowed(view, seat, taken).index(taken[0])]


ENCODING = EastWestEncoding()
