"""What a game supplies. Everything else (seats, hands, scores, clocks, resigning) is the table's."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Generic

from msgspec import Struct

from threerows_domain.cards import Cards
from threerows_domain.hands import Ranking
from threerows_domain.messages import Event, Move, Moved, Options, Play, Result, Seat
from threerows_domain.refusal import Refusal

Shuffled = Callable[[str], Cards]
"""This hand's deck for a purpose, such as `deal`."""


class LastHand(Struct, Generic[Play, Result], frozen=True, gc=False):
    """How the hand before finished."""

    play: Play
    result: Result


class Game(ABC, Generic[Options, Play, Result]):
    """The rules of one hand. A hand is over when nobody is left to act; its result has `points` by seat."""

    id: str
    name: str
    version: int = 1
    """Goes up when a change would fail an old log. Every version reads and writes the same types."""
    seats: tuple[int, ...]
    """The table sizes allowed. The last is the default."""
    has_secrets: bool = True
    """False promises that `view` and `redact` show every viewer the same, who can then share one encoding."""
    deck: Cards
    hand_sizes: tuple[int, ...]
    moves: tuple[type[Move], ...]
    events: tuple[type[Event], ...]
    options_type: type[Options]
    play_type: type[Play]
    result_type: type[Result]
    position_type: type[Any]
    rates: tuple[str, ...] = ()
    """The names of what `counts` gives, for a player's statistics."""

    @abstractmethod
    def ranking(self, options: Options) -> Ranking:
        """How hands rank under these options."""

    @abstractmethod
    def undealt(self, seats: int) -> Play:
        """The play before a hand's first event."""

    def deal(self, seats: int, previous: Play | None, shuffled: Shuffled) -> Sequence[Event]:
        """The events that open a hand. `previous` is how the last hand finished."""
        raise NotImplementedError("A game defines `deal` or `open_hand`.")

    def open_hand(
        self, options: Options, seats: int, last: LastHand[Play, Result] | None, shuffled: Shuffled
    ) -> Sequence[Event]:
        """`deal`, for a game that also needs the options or the last result."""
        return self.deal(seats, last.play if last else None, shuffled)

    def deal_again(self, options: Options, seats: int, cut_short: Play, shuffled: Shuffled) -> Sequence[Event]:
        """The events that open a hand in place of one that was cut short. By default it opens as a first hand does."""
        return self.open_hand(options, seats, None, shuffled)

    @abstractmethod
    def decide(self, options: Options, play: Play, seat: Seat, move: Move, shuffled: Shuffled) -> Sequence[Event]:
        """The events that a move causes, a `Moved` first. Raises `Refusal`."""

    @abstractmethod
    def evolve(self, play: Play, event: Event) -> Play:
        """The play after one of this game's events. Never shuffles, checks or scores."""

    @abstractmethod
    def to_act(self, play: Play) -> tuple[Seat, ...]:
        """The seats that the hand is waiting for."""

    @abstractmethod
    def legal(self, options: Options, play: Play, seat: Seat, hand: int) -> tuple[Move, ...]:
        """Ready-made moves for a seat that is to act; at least one."""

    @abstractmethod
    def view(self, play: Play, seat: Seat | None) -> Play:
        """What a seat, or a spectator, may see of a hand in play."""

    @abstractmethod
    def redact(self, event: Event, seat: Seat | None) -> Event:
        """An event as a seat, or a spectator, may see it."""

    @abstractmethod
    def score(self, options: Options, play: Play) -> Result:
        """The result of a hand that is over."""

    @abstractmethod
    def read_position(self, options: Options, position: Any) -> Play:
        """A finished hand from cards that someone typed in. Refuses what a table would refuse."""

    @abstractmethod
    def recall(self, event: Moved, shown: Play | None) -> Move | None:
        """The move behind a logged event, from `shown` if the log hides it; `None` if neither tells."""

    @abstractmethod
    def seen(self, events: Sequence[Event], purpose: str) -> dict[int, str]:
        """The cards that a hand's logged events show, by their place in the deck for `purpose`."""

    def read_turn(self, options: Options, play: Play, seat: Seat) -> Play:
        """A position that someone entered, as a play in which only `seat` is to act and nothing else is hidden.

        `seat` is one of the table's. Refuses a position that no table could reach, naming the card or the row.
        """
        raise Refusal("not_offered", f"{self.name} has no analysis of positions.")

    def seats_in(self, play: Play) -> int:
        """The size of the table, for `read_turn`."""
        return self.seats[-1]

    def counts(self, result: Result, seat: Seat) -> tuple[int, ...]:
        """What one hand adds to each of a seat's `rates`."""
        return ()

    def require_ratable(self, options: Options) -> None:
        if options != self.options_type():
            raise Refusal("bad_request", "A rated table is played by the default options.")

    def clock_multiple(self, play: Play) -> int:
        """How many times the table's clock the seats to act are allowed."""
        return 1

    def most_extra_hands(self, options: Options, hands: int) -> int:
        """How many hands the game may add to a match. The seed chain is committed for them all."""
        return 0

    def limit_extra_hand(self, result: Result, eligible: tuple[Seat, ...]) -> Result:
        """`result`, with only the `eligible` seats earning an extra hand: none once the seed chain is used up."""
        return result

    def earns_extra_hand(self, result: Result) -> bool:
        """Whether the next hand is extra: it does not count toward the match's length, and is always played."""
        return False
