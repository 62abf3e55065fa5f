"""A decision in the making: the events that one command causes, and all that follows from them by itself."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from threerows_domain.cards import Cards
from threerows_domain.game import LastHand
from threerows_domain.messages import Event, Move, Seat
from threerows_domain.shuffle import Shoe
from threerows_domain.table.dealing import most_hands
from threerows_domain.table.events import DeckReplaced, HandEnded, HandStarted, PlayerResigned, Reason, TableEnded
from threerows_domain.table.state import Table, evolve
from threerows_domain.table.view import View, view

StandIn = Callable[[View], Move]
"""Chooses the move that the server makes for a seat that has timed out or resigned."""


def first_legal(seen: View) -> Move:
    return seen.legal[0]


class Decision:
    """Later events depend on the state after earlier ones, so a decision folds as it goes.

    `table` is always `events` folded into the state that it started from, which is left as it was.
    """

    __slots__ = ("events", "game", "now", "shoe", "stand_in", "table")

    def __init__(self, table: Table, now: int, shoe: Shoe, stand_in: StandIn) -> None:
        self.table = table
        self.game = table.game
        self.events: list[Event] = []
        self.now = now if now > table.at else table.at  # clocks differ between nodes; a log's time never runs back
        self.shoe = shoe
        self.stand_in = stand_in

    def record(self, event: Event) -> None:
        event = replace(event, seq=self.table.seq + 1, at=self.now)
        self.events.append(event)
        self.table = evolve(self.table, event)

    def start_hand(self, *, extra: bool = False) -> None:
        table = self.table
        last = LastHand(table.play, table.result) if table.hand else None
        self.record(HandStarted(hand=table.hand + 1, extra=extra))
        for event in self.game.open_hand(table.settings.options, len(table.seats), last, self._shuffled):
            self.record(event)

    def replace_deck(self, secret: str) -> None:
        """The hand in play, if any, is proved from the old chain and dealt again from the new."""
        table = self.table
        playing = table.status == "playing"
        if playing:
            self._end_hand(None)
        self.shoe, commitment = self.shoe.replaced(secret, table.hand, self._last_seed() + playing)
        self.record(DeckReplaced(commitment=commitment))
        if playing:
            self.record(HandStarted(hand=table.hand + 1, extra=True))
            for event in self.game.deal_again(table.settings.options, len(table.seats), table.play, self._shuffled):
                self.record(event)

    def move(self, seat: Seat, move: Move, *, auto: bool = False) -> None:
        table = self.table
        events = self.game.decide(table.settings.options, table.play, seat, move, self._shuffled)
        if auto:
            events = [replace(events[0], auto=True), *events[1:]]
        for event in events:
            self.record(event)

    def move_for(self, seat: Seat) -> None:
        self.move(seat, self.stand_in(view(self.table, seat)), auto=True)

    def resign(self, seats: Iterable[Seat], *, auto: bool = False) -> None:
        for seat in seats:
            self.record(PlayerResigned(seat=seat, auto=auto))
        if len(self._contenders()) < 2:
            self.end_table("timeout" if auto else "resigned")

    def play_on(self) -> None:
        """Move for resigned seats, score and deal, until the table waits for a player or has ended."""
        while (table := self.table).status == "playing":
            for seat in table.to_act:
                if table.occupant(seat).resigned:
                    self.move_for(seat)
                    break
            else:
                if table.to_act:
                    return
                self._settle()

    def end_table(self, reason: Reason) -> None:
        if self.table.status == "playing" and not self.table.hand_over:
            self._end_hand(None)
        winners = () if reason == "abandoned" else self._winners()
        self.record(TableEnded(reason=reason, scores=self.table.scores, winners=winners))

    def _settle(self) -> None:
        """Score the hand, then deal the next or end the match."""
        table, game = self.table, self.game
        seed_to_spare = table.hand + table.hands_left < self._last_seed()
        eligible = tuple(self._contenders()) if seed_to_spare else ()
        result = game.limit_extra_hand(game.score(table.settings.options, table.play), eligible)
        self._end_hand(result)
        extra = seed_to_spare and game.earns_extra_hand(result)
        if extra or table.hands_left:
            self.start_hand(extra=extra)
        else:
            self.end_table("completed")

    def _end_hand(self, result: object) -> None:
        hand = self.table.hand
        self.record(HandEnded(hand=hand, seed=self.shoe.seed(hand), shown=self.table.play, result=result))

    def _last_seed(self) -> int:
        return most_hands(self.table.settings) + self.table.redeals

    def _contenders(self) -> list[Seat]:
        return [seat for seat, occupant in enumerate(self.table.seats) if occupant and not occupant.resigned]

    def _winners(self) -> tuple[Seat, ...]:
        scores, contenders = self.table.scores, self._contenders()
        top = max((scores[seat] for seat in contenders), default=0)
        winners = tuple(seat for seat in contenders if scores[seat] == top)
        return () if len(winners) == len(scores) else winners

    def _shuffled(self, purpose: str) -> Cards:
        table = self.table
        return self.shoe.deck(self.game.deck, table.hand, ",".join(table.entropies), purpose)
