"""East-West's rules."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

from threerows_domain.cards import SHORT_DECK, Card, Cards, rank_of, read_card, read_cards, require_distinct
from threerows_domain.game import Game, Shuffled
from threerows_domain.games.east_west.model import (
    EAST,
    ROW_ROOM,
    ROWS,
    WEST,
    BoardDealt,
    CardDrawn,
    CardPlaced,
    DealerCut,
    EastWestOptions,
    EastWestPlay,
    EastWestPosition,
    EastWestResult,
    Place,
)
from threerows_domain.hands import Ranking, rank, ranked_row, stronger
from threerows_domain.messages import Event, Move, Moved, Seat
from threerows_domain.refusal import Refusal

SIDES = ("West", "East")
PLACEMENTS = 2 * ROWS * ROW_ROOM
_NO_ROWS: tuple[tuple[Cards, ...], ...] = (((),) * ROWS,) * 2


class EastWest(Game[EastWestOptions, EastWestPlay, EastWestResult]):
    """Two players draw in turn, and each completes three hands around three shared cards."""

    id = "east-west"
    name = "East-West"
    seats = (2,)
    has_secrets = False
    deck = SHORT_DECK
    hand_sizes = (5,)
    moves = (Place,)
    events = (DealerCut, BoardDealt, CardDrawn, CardPlaced)
    options_type = EastWestOptions
    play_type = EastWestPlay
    result_type = EastWestResult
    position_type = EastWestPosition
    rates = ("won", "drawn", "sweep")

    def ranking(self, options: EastWestOptions) -> Ranking:
        return Ranking(10 if options.ace_low_straight else None, False, options.flush_beats_full_house)

    def undealt(self, seats: int) -> EastWestPlay:
        return EastWestPlay(None, (), _NO_ROWS, None)

    def deal(self, seats: int, previous: EastWestPlay | None, shuffled: Shuffled) -> Sequence[Event]:
        events: list[Event] = []
        if previous is None:
            cut, dealer = _cut(shuffled("cut"))
            events.append(cut)
        else:
            dealer = EAST if previous.dealer == WEST else WEST
        return [*events, *_opening(dealer, shuffled("deal"))]

    def deal_again(
        self, options: EastWestOptions, seats: int, cut_short: EastWestPlay, shuffled: Shuffled
    ) -> Sequence[Event]:
        assert cut_short.dealer is not None
        return _opening(cut_short.dealer, shuffled("deal"))

    def decide(
        self, options: EastWestOptions, play: EastWestPlay, seat: Seat, move: Move, shuffled: Shuffled
    ) -> Sequence[Event]:
        assert isinstance(move, Place)
        card = move.card if move.card == play.drawn else read_card(move.card, self.deck)
        done = placed(play)
        if seat != _turn(play, done):
            raise Refusal("not_your_turn", "It is the other player's turn.")
        if card != play.drawn:
            raise Refusal("wrong_card", f"You drew {play.drawn}, not {card}.")
        if not 0 <= move.row < ROWS:
            raise Refusal("bad_request", "The rows are 0, 1 and 2.")
        if len(play.rows[seat][move.row]) == ROW_ROOM:
            raise Refusal("row_full", "Your side of that row already has four cards.")
        placement = CardPlaced(seat=seat, card=card, row=move.row)
        if done + 1 == PLACEMENTS:
            return (placement,)
        return placement, CardDrawn(seat=1 - seat, card=shuffled("deal")[ROWS + done + 1])

    def evolve(self, play: EastWestPlay, event: Event) -> EastWestPlay:
        if type(event) is CardPlaced:
            side = list(play.rows[event.seat])
            side[event.row] += (event.card,)
            rows = (tuple(side), play.rows[EAST]) if event.seat == WEST else (play.rows[WEST], tuple(side))
            return EastWestPlay(play.dealer, play.board, rows, None)
        if isinstance(event, CardDrawn):
            return EastWestPlay(play.dealer, play.board, play.rows, event.card)
        if isinstance(event, BoardDealt):
            return EastWestPlay(event.dealer, event.board, _NO_ROWS, None)
        return play

    def to_act(self, play: EastWestPlay) -> tuple[Seat, ...]:
        return () if play.drawn is None else (_turn(play, placed(play)),)

    def legal(self, options: EastWestOptions, play: EastWestPlay, seat: Seat, hand: int) -> tuple[Move, ...]:
        card, side = play.drawn, play.rows[seat]
        assert card is not None
        return _placements(hand, card, len(side[0]) < ROW_ROOM, len(side[1]) < ROW_ROOM, len(side[2]) < ROW_ROOM)

    def view(self, play: EastWestPlay, seat: Seat | None) -> EastWestPlay:
        return play  # the draw pile is in the shoe, not in the play

    def redact(self, event: Event, seat: Seat | None) -> Event:
        return event

    def score(self, options: EastWestOptions, play: EastWestPlay) -> EastWestResult:
        ranking = self.ranking(options)
        hands = [[(play.board[row], *side[row]) for row in range(ROWS)] for side in play.rows]
        ranks = [[rank(cards, ranking) for cards in side] for side in hands]
        winners = tuple(stronger((WEST, EAST), west, east) for west, east in zip(*ranks, strict=True))
        west = (winners.count(WEST) >= 2) - (winners.count(EAST) >= 2)
        rows = tuple(tuple(map(ranked_row, hands[seat], ranks[seat])) for seat in (WEST, EAST))
        return EastWestResult((west, -west), rows, winners)

    def read_position(self, options: EastWestOptions, position: EastWestPosition) -> EastWestPlay:
        board = read_cards(position.board, self.deck, [ROWS], "The board")
        rows = tuple(
            tuple(read_cards(cards, self.deck, [ROW_ROOM], f"Each of {name}'s rows") for cards in side)
            for name, side in zip(SIDES, position.rows, strict=True)
        )
        require_distinct(chain(board, *rows[WEST], *rows[EAST]))
        return EastWestPlay(None, board, rows, None)

    def seats_in(self, play: EastWestPlay) -> int:
        return len(play.rows)

    def read_turn(self, options: EastWestOptions, play: EastWestPlay, seat: Seat) -> EastWestPlay:
        board = read_cards(play.board, self.deck, [ROWS], "The board")
        rows = tuple(map(_read_side, SIDES, play.rows))
        (drawn,) = read_cards([] if play.drawn is None else [play.drawn], self.deck, [1], f"{SIDES[seat]}'s draw")
        require_distinct(chain(board, [drawn], *rows[WEST], *rows[EAST]))
        ours, theirs = (sum(map(len, rows[side])) for side in (seat, 1 - seat))
        if ours == ROWS * ROW_ROOM:
            raise Refusal("bad_card", f"{SIDES[seat]}'s rows are full, so there is no move to make.")
        dealer = seat if theirs > ours else 1 - seat
        if theirs - ours not in (0, 1) or play.dealer not in (None, dealer):
            counts = f"{SIDES[seat]}'s rows hold {ours} cards and {SIDES[1 - seat]}'s hold {theirs}"
            raise Refusal("bad_card", f"{counts}, so it is not {SIDES[seat]}'s turn. The dealer goes second.")
        return EastWestPlay(dealer, board, rows, drawn)

    def counts(self, result: EastWestResult, seat: Seat) -> tuple[int, ...]:
        return result.points[seat] > 0, result.points[seat] == 0, result.row_winners.count(seat) == ROWS

    def recall(self, event: Moved, shown: EastWestPlay | None) -> Move:
        assert isinstance(event, CardPlaced)
        return Place(card=event.card, row=event.row)

    def seen(self, events: Sequence[Event], purpose: str) -> dict[int, str]:
        cards: list[str] = []
        for event in events:
            if purpose == "cut" and isinstance(event, DealerCut):
                cards += chain(*event.cuts)
            elif purpose == "deal" and isinstance(event, BoardDealt):
                cards += event.board
            elif purpose == "deal" and isinstance(event, CardDrawn):
                cards.append(event.card)
        return dict(enumerate(cards))


def placed(play: EastWestPlay) -> int:
    """How many cards the two players have put down."""
    (a, b, c), (d, e, f) = play.rows
    return len(a) + len(b) + len(c) + len(d) + len(e) + len(f)


def _read_side(name: str, side: tuple[Cards, ...]) -> tuple[Cards, ...]:
    if len(side) != ROWS:
        raise Refusal("bad_request", f"{name} has {ROWS} rows, not {len(side)}.")
    sizes = range(ROW_ROOM + 1)
    return tuple(read_cards(cards, SHORT_DECK, sizes, f"{name}'s row {row}") for row, cards in enumerate(side, 1))


@lru_cache(maxsize=4096)
def _placements(hand: int, card: Card, *has_room: bool) -> tuple[Move, ...]:
    return tuple(Place(hand=hand, card=card, row=row) for row in range(ROWS) if has_room[row])


def _turn(play: EastWestPlay, done: int) -> Seat:
    """The non-dealer goes first."""
    return (done + (play.dealer == WEST)) % 2


def _opening(dealer: Seat, deck: Cards) -> tuple[Event, ...]:
    return BoardDealt(dealer=dealer, board=deck[:ROWS]), CardDrawn(seat=1 - dealer, card=deck[ROWS])


def _cut(deck: Cards) -> tuple[DealerCut, Seat]:
    """The lower rank deals; equal ranks cut again. If every pair ties, West deals."""
    pairs = tuple(zip(deck[::2], deck[1::2], strict=True))
    for count, (west, east) in enumerate(pairs, start=1):
        if rank_of(west) != rank_of(east):
            return DealerCut(cuts=pairs[:count]), WEST if rank_of(west) < rank_of(east) else EAST
    return DealerCut(cuts=pairs), WEST
