"""What the conformance suite must be told of each game, worked out from the deck and not from the rules' own code."""

from functools import cache
from itertools import chain, combinations

from threerows_domain.games.chinese_poker.model import Arrange
from threerows_domain.games.open_face.boards import fantasyland_earned
from threerows_domain.games.open_face.model import Board, OpenFaceOptions, SetCards
from threerows_domain.hands import STANDARD, fives_by_strength


class EastWestHabits:
    most_hands, moves_a_hand = 2, 24

    def hidden(self, play, deck, seat):
        """The cards that a seat, or a spectator, must not see while the hand is in play."""
        return set(deck[3 + len(list(chain(*play.rows[0], *play.rows[1]))) + 1 :])

    def require_every_card(self, play, deck, finished):
        out = [*play.board, *chain(*play.rows[0], *play.rows[1]), *filter(None, [play.drawn])]
        assert sorted(out) == sorted(deck[: len(out)])
        assert not finished or len(out) == 27

    def attempt(self, seen, deck, random):
        """A move to try, good or bad."""
        return random.choice(seen.legal)


class ChinesePokerHabits:
    most_hands, moves_a_hand = 4, 4

    def hidden(self, play, deck, seat):
        return set(deck) - set(() if seat is None else deck[13 * seat : 13 * seat + 13])

    def require_every_card(self, play, deck, finished):
        assert tuple(chain(*play.cards)) == deck[: 13 * len(play.cards)]
        for cards, setting in zip(play.cards, play.settings, strict=True):
            if setting and not setting.surrender:
                assert sorted(chain(setting.declare, *setting.rows)) == sorted(cards)

    def attempt(self, seen, deck, random):
        luck = random.random()
        if luck > 0.5:
            return random.choice(seen.legal)
        cards = tuple(random.sample(seen.play.cards[seen.seat] if luck < 0.4 else deck, 13))
        return Arrange(front=cards[:3], middle=cards[3:8], back=cards[8:])


class OpenFaceHabits:
    most_hands, moves_a_hand = 2, 30

    def __init__(self, owned):
        self.owned = owned

    def stretch(self, deck, seat):
        return deck[self.owned * seat : self.owned * (seat + 1)]

    def dealt(self, play, deck, seat):
        count = len(play.boards[seat].cards + play.cards[seat] + play.discards[seat])
        return self.stretch(deck, seat)[:count]

    def hidden(self, play, deck, seat):
        face_up = chain(*(board.cards for board, dealt in zip(play.boards, play.fantasyland, strict=True) if not dealt))
        return set(deck) - set(face_up) - set(() if seat is None else self.dealt(play, deck, seat))

    def require_every_card(self, play, deck, finished):
        for seat, board in enumerate(play.boards):
            cards = board.cards + play.cards[seat] + play.discards[seat]
            assert sorted(cards) == sorted(self.dealt(play, deck, seat))
            assert not finished or (len(board.cards), len(cards)) == (13, play.fantasyland[seat] or self.owned)

    def attempt(self, seen, deck, random):
        """Looks ahead in the deck, since play at random would hardly ever reach Fantasyland."""
        if random.random() < 0.1:
            return SetCards(front=tuple(random.sample(deck, random.choice([1, 2, 5]))))
        own = self.stretch(deck, seen.seat)
        goal = fantasyland_board(
            tuple(card for place, card in enumerate(own) if self.owned == 13 or place % 3 != 1 or place < 5)
        )
        if goal is None:
            return random.choice(seen.legal)
        rows = [{card for card in seen.play.cards[seen.seat] if card in row} for row in goal.rows]
        fitting = (move for move in seen.legal if list(map(set, (move.front, move.middle, move.back))) == rows)
        return next(fitting, seen.legal[0])


@cache
def fantasyland_board(cards):
    for front in combinations(cards, 3):
        if any(sum(card[0] == rank for card in front) > 1 for rank in "QKA"):
            rest = tuple(card for card in cards if card not in front)
            back = fives_by_strength(rest, STANDARD)[0]
            board = Board(front, tuple(card for card in rest if card not in back), back)
            if fantasyland_earned(OpenFaceOptions(), board):
                return board
    return None


HABITS = {
    "east-west": EastWestHabits(),
    "chinese-poker": ChinesePokerHabits(),
    "pineapple": OpenFaceHabits(17),
    "open-face": OpenFaceHabits(13),
}
