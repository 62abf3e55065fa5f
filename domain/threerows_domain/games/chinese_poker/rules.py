"""Chinese Poker's rules."""

from collections.abc import Sequence
from itertools import chain

from threerows_domain.cards import FULL_DECK, Cards, read_cards, require_distinct
from threerows_domain.game import Game, Shuffled
from threerows_domain.games.chinese_poker.arranging import foul_in, plain_setting, ranking_for
from threerows_domain.games.chinese_poker.model import (
    HAND_SIZE,
    Arrange,
    ChinesePokerOptions,
    ChinesePokerPlay,
    ChinesePokerPosition,
    ChinesePokerResult,
    Declare,
    HandSet,
    Setting,
    Surrender,
)
from threerows_domain.games.chinese_poker.naturals import best_natural
from threerows_domain.games.chinese_poker.scoring import settle
from threerows_domain.games.rows import ROW_SIZES, CardsDealt
from threerows_domain.hands import Ranking
from threerows_domain.messages import Event, Move, Moved, Seat
from threerows_domain.refusal import Refusal
from threerows_domain.tuples import only, with_item


class ChinesePoker(Game[ChinesePokerOptions, ChinesePokerPlay, ChinesePokerResult]):
    """The closed game: thirteen cards each, set at once and in secret."""

    id = "chinese-poker"
    name = "Chinese Poker"
    seats = (2, 3, 4)
    deck = FULL_DECK
    hand_sizes = (3, 5)
    moves = (Arrange, Surrender, Declare)
    events = (CardsDealt, HandSet)
    options_type = ChinesePokerOptions
    play_type = ChinesePokerPlay
    result_type = ChinesePokerResult
    position_type = ChinesePokerPosition
    rates = ("foul", "surrender", "royalties")

    def ranking(self, options: ChinesePokerOptions) -> Ranking:
        return ranking_for(options)

    def undealt(self, seats: int) -> ChinesePokerPlay:
        return ChinesePokerPlay((None,) * seats, (None,) * seats)

    def deal(self, seats: int, previous: ChinesePokerPlay | None, shuffled: Shuffled) -> Sequence[Event]:
        deck = shuffled("deal")
        return [CardsDealt(seat=seat, cards=deck[HAND_SIZE * seat : HAND_SIZE * (seat + 1)]) for seat in range(seats)]

    def decide(
        self, options: ChinesePokerOptions, play: ChinesePokerPlay, seat: Seat, move: Move, shuffled: Shuffled
    ) -> Sequence[Event]:
        cards = play.cards[seat]
        assert cards is not None
        if play.settings[seat] is not None:
            raise Refusal("already_set", "You have already set this hand.")
        if isinstance(move, Arrange):
            setting = _read_rows(move.front, move.middle, move.back)
            if stranger := next((card for card in chain(*setting.rows) if card not in cards), None):
                raise Refusal("wrong_card", f"{stranger} is not one of your cards.")
        else:
            setting = Setting(surrender=True) if isinstance(move, Surrender) else Setting(declare=cards)
        _require_allowed(setting, options)
        return (HandSet(seat=seat, setting=setting),)

    def evolve(self, play: ChinesePokerPlay, event: Event) -> ChinesePokerPlay:
        if isinstance(event, CardsDealt):
            return ChinesePokerPlay(with_item(play.cards, event.seat, event.cards), play.settings)
        assert isinstance(event, HandSet)
        return ChinesePokerPlay(play.cards, with_item(play.settings, event.seat, event.setting))

    def to_act(self, play: ChinesePokerPlay) -> tuple[Seat, ...]:
        return tuple(seat for seat, cards in enumerate(play.cards) if cards and play.settings[seat] is None)

    def legal(self, options: ChinesePokerOptions, play: ChinesePokerPlay, seat: Seat, hand: int) -> tuple[Move, ...]:
        cards = play.cards[seat]
        assert cards is not None
        front, middle, back = plain_setting(cards, options).rows
        moves: list[Move] = [Arrange(hand=hand, front=front, middle=middle, back=back)]
        if options.naturals != "none" and best_natural(cards):
            moves.append(Declare(hand=hand))
        if options.surrender:
            moves.append(Surrender(hand=hand))
        return tuple(moves)

    def view(self, play: ChinesePokerPlay, seat: Seat | None) -> ChinesePokerPlay:
        return ChinesePokerPlay(only(play.cards, seat), only(play.settings, seat))

    def redact(self, event: Event, seat: Seat | None) -> Event:
        if isinstance(event, CardsDealt) and event.seat != seat:
            return CardsDealt(seq=event.seq, at=event.at, seat=event.seat, cards=None)
        if isinstance(event, HandSet) and event.seat != seat:
            return HandSet(seq=event.seq, at=event.at, seat=event.seat, auto=event.auto, setting=None)
        return event

    def score(self, options: ChinesePokerOptions, play: ChinesePokerPlay) -> ChinesePokerResult:
        return settle(options, [setting for setting in play.settings if setting is not None])

    def read_position(self, options: ChinesePokerOptions, position: ChinesePokerPosition) -> ChinesePokerPlay:
        settings = tuple(map(_read_setting, position.seats))
        cards = tuple(tuple(chain(setting.declare, *setting.rows)) for setting in settings)
        require_distinct(chain(*cards))
        for seat, setting in enumerate(settings):
            try:
                _require_allowed(setting, options)
            except Refusal as refusal:
                raise Refusal(refusal.code, f"Seat {seat + 1}: {refusal.message}") from None
        return ChinesePokerPlay(cards, settings)

    def seats_in(self, play: ChinesePokerPlay) -> int:
        return len(play.cards)

    def read_turn(self, options: ChinesePokerOptions, play: ChinesePokerPlay, seat: Seat) -> ChinesePokerPlay:
        cards = read_cards(play.cards[seat] or (), FULL_DECK, [HAND_SIZE], f"Seat {seat + 1}'s hand")
        return self.evolve(self.undealt(len(play.cards)), CardsDealt(seat=seat, cards=cards))

    def counts(self, result: ChinesePokerResult, seat: Seat) -> tuple[int, ...]:
        """Royalties are those collected, from all opponents."""
        status, pairs = result.seats[seat].status, [pair for pair in result.pairs if seat in pair.seats]
        signed = ((item, 1 if pair.seats[0] == seat else -1) for pair in pairs for item in pair.items)
        royalties = sum(max(0, sign * item.points) for item, sign in signed if item.kind == "royalty")
        return status == "fouled", status == "surrendered", royalties

    def recall(self, event: Moved, shown: ChinesePokerPlay | None) -> Move | None:
        assert isinstance(event, HandSet)
        setting = event.setting or (dict(enumerate(shown.settings)).get(event.seat) if shown else None)
        if setting is None:
            return None
        if setting.surrender or setting.declare:
            return Surrender() if setting.surrender else Declare()
        return Arrange(front=setting.front, middle=setting.middle, back=setting.back)

    def seen(self, events: Sequence[Event], purpose: str) -> dict[int, str]:
        return {
            HAND_SIZE * event.seat + place: card
            for event in events
            if isinstance(event, CardsDealt)
            for place, card in enumerate(event.cards or ())
        }


def _read_rows(*rows: Cards) -> Setting:
    front, middle, back = (
        read_cards(cards, FULL_DECK, [size], f"The {row}")
        for cards, (row, size) in zip(rows, ROW_SIZES.items(), strict=True)
    )
    require_distinct(front + middle + back)
    return Setting(front, middle, back)


def _read_setting(setting: Setting) -> Setting:
    if any(setting.rows) + setting.surrender + bool(setting.declare) != 1:
        raise Refusal("bad_request", "Each seat needs one of: front, middle and back; surrender; or declare.")
    if setting.declare:
        return Setting(declare=read_cards(setting.declare, FULL_DECK, [HAND_SIZE], "A declaration"))
    return setting if setting.surrender else _read_rows(*setting.rows)


def _require_allowed(setting: Setting, options: ChinesePokerOptions) -> None:
    if setting.surrender:
        if not options.surrender:
            raise Refusal("not_offered", "These house rules do not offer surrender.")
    elif setting.declare:
        if options.naturals == "none":
            raise Refusal("not_offered", "These house rules do not count naturals.")
        if best_natural(setting.declare) is None:
            raise Refusal("no_natural", "These thirteen cards hold no natural.")
    elif options.fouls == "reject" and (foul := foul_in(setting, options)):
        raise Refusal("foul", foul)
