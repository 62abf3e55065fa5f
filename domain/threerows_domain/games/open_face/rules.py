"""The rules of Open-face Chinese Poker and of Pineapple, which differ in how many cards a round deals."""

from collections.abc import Sequence
from itertools import chain

from msgspec.structs import replace

from threerows_domain.cards import FULL_DECK, SUITS, Cards, rank_of, read_card, read_cards, require_distinct
from threerows_domain.game import Game, LastHand, Shuffled
from threerows_domain.games.open_face.boards import fantasyland_cards
from threerows_domain.games.open_face.choices import every_move, plain_board, room_in
from threerows_domain.games.open_face.model import (
    BOARD_SIZE,
    EMPTY_BOARD,
    FIRST_ROUND,
    Board,
    ButtonCut,
    ButtonPlaced,
    CardsSet,
    EitherOptions,
    FinishedBoard,
    OpenFaceOptions,
    OpenFacePlay,
    OpenFacePosition,
    OpenFaceResult,
    PineappleOptions,
    PineapplePosition,
    SetCards,
    TurnPassed,
)
from threerows_domain.games.open_face.scoring import settle
from threerows_domain.games.open_face.turns import read_turn, require_fantasyland
from threerows_domain.games.rows import ROW_SIZES, CardsDealt
from threerows_domain.hands import STANDARD, Ranking
from threerows_domain.messages import Event, Move, Moved, Seat
from threerows_domain.refusal import Refusal
from threerows_domain.tuples import only, with_item

FANTASYLAND_CLOCKS = 3


class OpenFace(Game[EitherOptions, OpenFacePlay, OpenFaceResult]):
    """The classic game: five cards, then eight rounds of one."""

    id = "open-face"
    name = "Open-face Chinese Poker"
    seats: tuple[int, ...] = (2, 3, 4)
    deck = FULL_DECK
    hand_sizes = (3, 5)
    moves = (SetCards,)
    events = (ButtonCut, ButtonPlaced, CardsDealt, CardsSet, TurnPassed)
    options_type: type[EitherOptions] = OpenFaceOptions
    play_type = OpenFacePlay
    result_type = OpenFaceResult
    position_type: type[OpenFacePosition | PineapplePosition] = OpenFacePosition
    rates = ("foul", "fantasyland", "royalties")

    cards_dealt = 1
    """In each round after the first."""
    cards_set = 1
    cards_owned = 13
    """The stretch of the deck from which one seat is dealt."""

    def ranking(self, options: EitherOptions) -> Ranking:
        return STANDARD

    def undealt(self, seats: int) -> OpenFacePlay:
        return OpenFacePlay(None, (EMPTY_BOARD,) * seats, ((),) * seats, ((),) * seats, (0,) * seats)

    def open_hand(
        self,
        options: EitherOptions,
        seats: int,
        last: LastHand[OpenFacePlay, OpenFaceResult] | None,
        shuffled: Shuffled,
    ) -> Sequence[Event]:
        events: list[Event] = []
        if last is None:
            cut = shuffled("cut")[:seats]
            events.append(ButtonCut(cards=cut))
            button = max(range(seats), key=lambda seat: (rank_of(cut[seat]), SUITS.index(cut[seat][1])))
            fantasyland = (0,) * seats
        else:
            assert last.play.button is not None
            fantasyland = tuple(shown.fantasyland for shown in last.result.seats)
            button = last.play.button if any(fantasyland) else (last.play.button + 1) % seats
        return [*events, *self._opening(button, fantasyland, shuffled)]

    def deal_again(
        self, options: EitherOptions, seats: int, cut_short: OpenFacePlay, shuffled: Shuffled
    ) -> Sequence[Event]:
        assert cut_short.button is not None
        return self._opening(cut_short.button, cut_short.fantasyland, shuffled)

    def decide(
        self, options: EitherOptions, play: OpenFacePlay, seat: Seat, move: Move, shuffled: Shuffled
    ) -> Sequence[Event]:
        assert isinstance(move, SetCards)
        board, held = _own(play, seat)
        if play.fantasyland[seat] and not held:
            raise Refusal("already_set", "You have already set this hand.")
        if seat not in self.to_act(play):
            raise Refusal("not_your_turn", "It is another player's turn.")
        front, middle, back = _read_move(move, board, held, self.to_set(play, seat))
        placed = CardsSet(seat=seat, front=front, middle=middle, back=back)
        play = self.evolve(play, placed)
        waiting = self.to_act(play)
        if not waiting:
            return placed, *self._deal(play, shuffled)
        # Seats in Fantasyland share one clock, which a neighbour's move must not start again.
        return (placed,) if play.fantasyland[seat] else (placed, TurnPassed(seat=waiting[0]))

    def evolve(self, play: OpenFacePlay, event: Event) -> OpenFacePlay:
        if isinstance(event, CardsSet):
            return _with_cards_set(play, event)
        if isinstance(event, CardsDealt):
            return replace(play, cards=with_item(play.cards, event.seat, event.cards))
        if isinstance(event, ButtonPlaced):
            return replace(play, button=event.button, fantasyland=event.fantasyland)
        return play

    def to_act(self, play: OpenFacePlay) -> tuple[Seat, ...]:
        holding = [seat for seat in turn_order(play) if play.cards[seat] != ()]
        return tuple(sorted(holding) if holding and play.fantasyland[holding[0]] else holding[:1])

    def to_set(self, play: OpenFacePlay, seat: Seat) -> int:
        """How many of the cards in its hand a seat must set."""
        if play.fantasyland[seat]:
            return BOARD_SIZE
        return FIRST_ROUND if play.boards[seat] == EMPTY_BOARD else self.cards_set

    def legal(self, options: EitherOptions, play: OpenFacePlay, seat: Seat, hand: int) -> tuple[Move, ...]:
        board, held = _own(play, seat)
        if play.fantasyland[seat]:
            return (plain_board(held, hand),)
        return every_move(board, held, self.to_set(play, seat), hand)

    def view(self, play: OpenFacePlay, seat: Seat | None) -> OpenFacePlay:
        boards = tuple(
            board if owner == seat or not play.fantasyland[owner] else None for owner, board in enumerate(play.boards)
        )
        return OpenFacePlay(play.button, boards, only(play.cards, seat), only(play.discards, seat), play.fantasyland)

    def redact(self, event: Event, seat: Seat | None) -> Event:
        if isinstance(event, CardsDealt) and event.seat != seat:
            return replace(event, cards=None)
        # Only in Fantasyland is a whole board set at once.
        if isinstance(event, CardsSet) and event.seat != seat and len(cards_in(event)) == BOARD_SIZE:
            return replace(event, front=None, middle=None, back=None)
        return event

    def score(self, options: EitherOptions, play: OpenFacePlay) -> OpenFaceResult:
        return settle(options, play)

    def clock_multiple(self, play: OpenFacePlay) -> int:
        setting = any(dealt and held != () for dealt, held in zip(play.fantasyland, play.cards, strict=True))
        return FANTASYLAND_CLOCKS if setting else 1

    def most_extra_hands(self, options: EitherOptions, hands: int) -> int:
        return 0 if options.fantasyland == "none" else 100 + 10 * hands

    def limit_extra_hand(self, result: OpenFaceResult, eligible: tuple[Seat, ...]) -> OpenFaceResult:
        seats = (
            shown if seat in eligible else replace(shown, fantasyland=0) for seat, shown in enumerate(result.seats)
        )
        return replace(result, seats=tuple(seats))

    def earns_extra_hand(self, result: OpenFaceResult) -> bool:
        return any(shown.fantasyland for shown in result.seats)

    def read_position(self, options: EitherOptions, position: OpenFacePosition | PineapplePosition) -> OpenFacePlay:
        boards = tuple(_read_board(seat, board) for seat, board in enumerate(position.seats))
        require_distinct(chain(*(board.cards for board in boards)))
        for seat, board in enumerate(position.seats):
            require_fantasyland(options, seat, board.dealt or 0)
        dealt = tuple((board.dealt or fantasyland_cards(options)) * board.fantasyland for board in position.seats)
        return replace(self.undealt(len(boards)), boards=boards, fantasyland=dealt)

    def seats_in(self, play: OpenFacePlay) -> int:
        return len(play.boards)

    def read_turn(self, options: EitherOptions, play: OpenFacePlay, seat: Seat) -> OpenFacePlay:
        return read_turn(options, play, seat, self.cards_dealt, self.cards_set)

    def counts(self, result: OpenFaceResult, seat: Seat) -> tuple[int, ...]:
        shown = result.seats[seat]
        return shown.status == "fouled", shown.fantasyland > 0, shown.royalties

    def recall(self, event: Moved, shown: OpenFacePlay | None) -> Move | None:
        assert isinstance(event, CardsSet)
        if event.front is not None:
            return SetCards(front=event.front, middle=event.middle or (), back=event.back or ())
        board = dict(enumerate(shown.boards)).get(event.seat) if shown else None
        return None if board is None else SetCards(front=board.front, middle=board.middle, back=board.back)

    def seen(self, events: Sequence[Event], purpose: str) -> dict[int, str]:
        if purpose == "cut":
            return dict(enumerate(chain(*(event.cards for event in events if isinstance(event, ButtonCut)))))
        places: dict[int, str] = {}
        rounds: dict[Seat, int] = {}
        for event in events:
            if isinstance(event, CardsDealt):
                rounds[event.seat] = rounds.get(event.seat, 0) + 1
            if isinstance(event, CardsDealt | CardsSet):
                # Where a deal is hidden, the cards that were set from it stand for it.
                shown = (event.cards or ()) if isinstance(event, CardsDealt) else cards_in(event)
                before = rounds.get(event.seat, 1) - 1
                start = self.cards_owned * event.seat + (before and FIRST_ROUND + (before - 1) * self.cards_dealt)
                for place, card in enumerate(shown, start):
                    places.setdefault(place, card)
        return places

    def _opening(self, button: Seat, fantasyland: tuple[int, ...], shuffled: Shuffled) -> list[Event]:
        placed = ButtonPlaced(button=button, fantasyland=fantasyland)
        return [placed, *self._deal(self.evolve(self.undealt(len(fantasyland)), placed), shuffled)]

    def _deal(self, play: OpenFacePlay, shuffled: Shuffled) -> list[CardsDealt]:
        """The next cards: for the seats in Fantasyland, then for each round of the others, then none."""
        order = turn_order(play)
        seats = [seat for seat in order if play.fantasyland[seat] and play.boards[seat] == EMPTY_BOARD]
        dealt = []
        for seat in seats or order:
            board, discards = _own(play, seat)[0], play.discards[seat] or ()
            if len(board.cards) < BOARD_SIZE:
                start = self.cards_owned * seat + len(board.cards) + len(discards)
                count = play.fantasyland[seat] or (self.cards_dealt if board.cards else FIRST_ROUND)
                dealt.append(CardsDealt(seat=seat, cards=shuffled("deal")[start : start + count]))
        return dealt


class Pineapple(OpenFace):
    """Five cards, then four rounds of three, of which two are set."""

    id = "pineapple"
    name = "Pineapple"
    seats = (2, 3)
    options_type = PineappleOptions
    position_type = PineapplePosition

    cards_dealt = 3
    cards_set = 2
    cards_owned = 17

    def require_ratable(self, options: EitherOptions) -> None:
        if options.fantasyland != "progressive" and options != PineappleOptions():
            raise Refusal("bad_request", "Rated Pineapple is played by the default options, or is progressive.")


def turn_order(play: OpenFacePlay) -> list[Seat]:
    """The seat after the button first, and the button last."""
    first = 0 if play.button is None else play.button + 1
    return [*range(first, len(play.boards)), *range(first)]


def cards_in(event: CardsSet) -> Cards:
    """The cards that an event shows, front first."""
    return (event.front or ()) + (event.middle or ()) + (event.back or ())


def _own(play: OpenFacePlay, seat: Seat) -> tuple[Board, Cards]:
    board, held = play.boards[seat], play.cards[seat]
    assert board is not None and held is not None
    return board, held


def _with_cards_set(play: OpenFacePlay, event: CardsSet) -> OpenFacePlay:
    """Also takes events as others see them: what follows from hidden cards is hidden."""
    seat = event.seat
    board, held, discards = play.boards[seat], play.cards[seat], play.discards[seat]
    if board is None or event.front is None or event.middle is None or event.back is None:
        board = None
    else:
        board = Board(board.front + event.front, board.middle + event.middle, board.back + event.back)
    placed = cards_in(event)
    discards = None if held is None or discards is None else (*discards, *[c for c in held if c not in placed])
    return replace(
        play,
        boards=with_item(play.boards, seat, board),
        cards=with_item(play.cards, seat, ()),
        discards=with_item(play.discards, seat, discards),
    )


def _read_move(move: SetCards, board: Board, held: Cards, to_set: int) -> list[Cards]:
    given = (move.front, move.middle, move.back)
    if (count := sum(map(len, given))) != to_set:
        raise Refusal("bad_card", f"Set {to_set} {'card' if to_set == 1 else 'cards'} this turn, not {count}.")
    rows = [tuple([card if card in held else read_card(card) for card in row]) for row in given]
    require_distinct(chain(*rows))
    if stranger := next((card for card in chain(*rows) if card not in held), None):
        raise Refusal("wrong_card", f"{stranger} is not in your hand.")
    for name, cards, room in zip(ROW_SIZES, rows, room_in(board), strict=True):
        if len(cards) > room:
            raise Refusal("row_full", f"Your {name} has room for {room} more." if room else f"Your {name} is full.")
    return rows


def _read_board(seat: Seat, board: FinishedBoard) -> Board:
    rows = zip((board.front, board.middle, board.back), ROW_SIZES.items(), strict=True)
    return Board(*(read_cards(cards, FULL_DECK, [size], f"Seat {seat + 1}: The {row}") for cards, (row, size) in rows))
