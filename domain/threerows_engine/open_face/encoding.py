"""The open-face games for a policy."""

from collections.abc import Sequence

from threerows_domain.cards import Cards
from threerows_domain.games import GAMES
from threerows_domain.games.open_face.choices import room_in
from threerows_domain.games.open_face.model import EMPTY_BOARD, SetCards
from threerows_domain.games.open_face.rules import OpenFace
from threerows_domain.messages import Move, Seat
from threerows_domain.table.view import View
from threerows_engine.encoding import Encoding, in_playing_order, sorted_into

DISCARD = 3


class OpenFaceEncoding(Encoding):
    """An action is the row for the next card in hand, or the discards."""

    actions = DISCARD + 1

    def planes(self, view: View, seat: Seat, taken: Sequence[int]) -> list[Cards]:
        assert view.play is not None
        play, cards = view.play, in_playing_order(view.play.cards[seat])
        before = (*play.boards[seat].rows, play.discards[seat])
        ours = [old + new for old, new in zip(before, sorted_into(cards, taken, self.actions), strict=True)]
        boards = [None if other is None else play.boards[other] for other in _clockwise(view, seat)[1:]]
        theirs = [row for board in boards for row in (board or EMPTY_BOARD).rows]
        return [cards[len(taken) :][:1], cards[len(taken) + 1 :], *ours, *theirs]

    def flags(self, view: View, seat: Seat) -> list[bool]:
        assert view.play is not None
        play, seats = view.play, _clockwise(view, seat)
        return [
            flag
            for each in seats
            for flag in ((False,) * 3 if each is None else (True, each == play.button, play.fantasyland[each] > 0))
        ]

    def allowed(self, view: View, seat: Seat, taken: Sequence[int]) -> list[int]:
        rules, play = GAMES[view.game], view.play
        assert isinstance(rules, OpenFace) and play is not None
        to_set, discarded = rules.to_set(play, seat), taken.count(DISCARD)
        may_set = len(taken) - discarded < to_set
        rows = [row for row, room in enumerate(room_in(play.boards[seat])) if may_set and taken.count(row) < room]
        return [*rows, DISCARD] if discarded < len(play.cards[seat]) - to_set else rows

    def move(self, view: View, seat: Seat, taken: Sequence[int]) -> Move | None:
        assert view.play is not None
        cards = in_playing_order(view.play.cards[seat])
        front, middle, back = sorted_into(cards, taken, DISCARD)
        return SetCards(hand=view.hand, front=front, middle=middle, back=back) if len(taken) == len(cards) else None


def _clockwise(view: View, seat: Seat) -> list[Seat | None]:
    """The seats from this one on, then `None` up to the game's largest table, so that one policy fits any."""
    return [*range(seat, len(view.seats)), *range(seat), *[None] * (max(GAMES[view.game].seats) - len(view.seats))]


ENCODING = OpenFaceEncoding()
