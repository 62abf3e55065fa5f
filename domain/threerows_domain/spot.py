"""A decision to analyse, at no table."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from threerows_domain.game import Game
from threerows_domain.messages import Move, Moved, Seat
from threerows_domain.refusal import Refusal


class Spot(NamedTuple):
    """`seat` is to act in `play`. The `moves` are to be valued even if they are not among the best."""

    game: str
    options: Any
    play: Any
    seat: Seat
    seats: int
    moves: tuple[Move, ...] = ()
    hurried: bool = False
    """It is one of a match's hundreds, and only its `moves` and the best matter."""


def read_spot(game: Game, options: Any, play: Any, seat: Seat, moves: Sequence[Move] = ()) -> Spot:
    """From what someone entered. The rules refuse a move as they would at a table."""
    if (seats := game.seats_in(play)) not in game.seats:
        raise Refusal("bad_request", f"{game.name} is for {' or '.join(map(str, game.seats))} players, not {seats}.")
    if seat not in range(seats):
        raise Refusal("bad_request", f"The seats are 0 to {seats - 1}.")
    play, checked = game.read_turn(options, play, seat), []
    for move in moves:
        event = game.decide(options, play, seat, move, lambda purpose: game.deck)[0]
        assert isinstance(event, Moved)
        checked.append(game.recall(event, None) or move)
    return Spot(game.id, options, play, seat, seats, tuple(checked))
