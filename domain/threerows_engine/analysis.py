"""Where a hand was won: what each move was worth, beside the best that its player could have known to make."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from threerows_domain.analysis import MoveAnalysis
from threerows_domain.games import GAMES, load_part
from threerows_domain.messages import Event, Moved
from threerows_domain.review import given_up_by
from threerows_domain.table.events import HandEnded, TableCreated
from threerows_engine.grading import grade_of
from threerows_engine.parts import Analysis


def analyse(
    created: TableCreated, events: Sequence[Event], progress: Callable[[int, int], None] | None = None
) -> tuple[MoveAnalysis, ...]:
    """One entry for each move in `events`: one hand's, up to its `hand_ended`, as a spectator sees them.

    `progress` is told how many moves are done, and out of how many. A move as good as any is its own `best`.
    A game that registers no analysis gets no entries.
    """
    endings = [event for event in events if isinstance(event, HandEnded)]
    if len(endings) != 1:
        raise ValueError(f"An analysis needs the events of one ended hand, not of {len(endings)}.")
    game, ended = GAMES[created.game], endings[0]
    analyse_move: Analysis | None = load_part(created.game, "analysis")
    if analyse_move is None:
        return ()
    total = sum(isinstance(event, Moved) for event in events)
    play = game.undealt(created.seats)
    moves: list[MoveAnalysis] = []
    for event in events:
        if isinstance(event, Moved):
            move = analyse_move(created, play, event, ended)
            moves.append(replace(move, grade=grade_of(game.id, created.seats, move.loss)))
            if progress:
                progress(len(moves), total)
        if isinstance(event, game.events):
            play = game.evolve(play, event)
    return tuple(moves)


class Share(NamedTuple):
    """A seat's points from a hand in which two seats take turns, as `luck + skill`."""

    luck: float
    """What the deal and the draws did."""
    skill: float
    """What the choices did: the points that the opponent gave up, less this seat's."""
    given_up: float
    """The expected points that this seat's own choices cost it."""


def luck_and_skill(moves: Sequence[MoveAnalysis]) -> tuple[Share, Share]:
    """West's and East's shares of an East-West hand. One that was cut short is taken as it stood at its last move."""
    west, east = given_up_by(2, moves)
    points = moves[-1].value * (-1) ** moves[-1].seat if moves else 0.0
    luck = points - (east - west)
    return Share(luck, east - west, west), Share(0.0 - luck, west - east, east)
