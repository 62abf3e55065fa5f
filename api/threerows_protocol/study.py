"""The bodies of analyses, reviews and players' statistics."""

from typing import Annotated, Any, Generic

from msgspec import Meta, Struct, ValidationError, convert
from typing_extensions import TypeVar

from threerows_domain.analysis import ValuedMove
from threerows_domain.games import game_named, read_options
from threerows_domain.messages import BoundedSeat, Play
from threerows_domain.spot import Spot, read_spot
from threerows_domain.table.codec import filled, union
from threerows_protocol.bodies import Request
from threerows_protocol.commands import malformed

MAX_MOVES = 100

_Move = TypeVar("_Move", default=Any)


class AnalyseRequest(Request, frozen=True):
    """`play` is as `seat`'s view has it. Where only the best 20 moves are listed, these `moves` are listed too."""

    game: str
    seat: BoundedSeat
    play: dict[str, Any]
    options: dict[str, Any] | None = None
    moves: Annotated[tuple[dict[str, Any], ...], Meta(max_length=MAX_MOVES)] | None = None

    def spot(self) -> Spot:
        """Raises `Refusal`."""
        game = game_named(self.game)
        try:
            read = convert(
                {"play": self.play, "moves": self.moves or ()}, filled(_Typed, game.play_type, union(game.moves))
            )
        except ValidationError as error:
            raise malformed(error) from None
        return read_spot(game, read_options(game, self.options), read.play, self.seat, read.moves)


class _Typed(Struct, Generic[Play, _Move]):
    """The parts that differ by game, so that an error gives their path."""

    play: Play
    moves: tuple[_Move, ...]


class ValuedMoves(Struct, frozen=True):
    """A position's moves, best first."""

    moves: tuple[ValuedMove, ...]


class ReviewProgress(Struct, frozen=True):
    """How many of a match's hands have been analysed."""

    done: int
    hands: int


class RatingPoint(Struct, frozen=True):
    """A player's rating once a match had ended."""

    ended: int
    rating: int


class Stats(Struct, frozen=True):
    """A player's hands of one game. `margin` is the 95% margin of `points_per_hand`, and needs two hands.

    `rates` are the game's own, each a mean over the hands. `ratings` has up to 100 points, oldest first.
    """

    hands: int
    points_per_hand: float | None
    margin: float | None
    rates: dict[str, float]
    ratings: tuple[RatingPoint, ...] = ()
