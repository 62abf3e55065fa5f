"""A match's review: how much of each seat's score was its choices, and how much the cards."""

from collections.abc import Sequence
from itertools import chain

from msgspec import Struct

from threerows_domain.analysis import Grade, MoveAnalysis, rounded
from threerows_domain.messages import Event, Moved, Seat
from threerows_domain.table.events import HandEnded

MOST_MISTAKES = 50
"""For each seat."""


class Judgement(Struct, frozen=True):
    """What a review reads of a stored `MoveAnalysis`."""

    seq: int
    seat: Seat
    value: float
    best_value: float
    grade: Grade


Judged = Sequence[Judgement] | Sequence[MoveAnalysis]


class SeatReview(Struct, frozen=True):
    """`points` is `skill` plus `luck`. `given_up` is the expected points that the seat's own moves cost it."""

    points: int
    given_up: float
    skill: float
    luck: float


class Mistake(Struct, frozen=True):
    """A move that was not good. `loss` is the expected points that it gave up."""

    hand: int
    seq: int
    seat: Seat
    loss: float
    grade: Grade


class HandReview(Struct, frozen=True):
    """By seat, what one hand scored and what its play deserved."""

    hand: int
    points: tuple[int, ...]
    skill: tuple[float, ...]


class Review(Struct, frozen=True):
    """A match's luck and skill by seat, its mistakes with the largest first, and its course."""

    seats: tuple[SeatReview, ...]
    mistakes: tuple[Mistake, ...]
    by_hand: tuple[HandReview, ...]


def given_up_by(seats: int, moves: Judged) -> list[float]:
    return [sum(move.best_value - move.value for move in moves if move.seat == seat) for seat in range(seats)]


def skills(given_up: Sequence[float]) -> list[float]:
    """What a seat gives up goes to the others in equal shares.

    >>> skills([3.0, 0.0, 1.0])
    [-2.5, 2.0, 0.5]
    """
    return [(sum(given_up) - own) / (len(given_up) - 1) - own for own in given_up]


class Reviewing:
    """A review that grows a hand at a time."""

    def __init__(self, seats: int) -> None:
        self.hands: list[HandReview] = []
        self._given_up = [0.0] * seats
        self._mistakes: list[list[Mistake]] = [[] for _ in range(seats)]

    def add(self, events: Sequence[Event], moves: Judged) -> None:
        """One ended hand. A move that the server made for a seat costs it points, but is no mistake of its player's."""
        ended = next(event for event in events if isinstance(event, HandEnded))
        chosen = {event.seq for event in events if isinstance(event, Moved) and not event.auto}
        given_up = given_up_by(len(self._given_up), moves)
        points = ended.result.points if ended.result else (0,) * len(given_up)
        self.hands.append(HandReview(ended.hand, points, tuple(map(rounded, skills(given_up)))))
        self._given_up = list(map(sum, zip(self._given_up, given_up, strict=True)))
        for move in moves:
            if move.grade and move.grade != "good" and move.seq in chosen:
                self._mistakes[move.seat].append(
                    Mistake(ended.hand, move.seq, move.seat, rounded(move.best_value - move.value), move.grade)
                )

    def review(self) -> Review:
        seats = []
        for seat, skill in enumerate(skills(self._given_up)):
            points = sum(hand.points[seat] for hand in self.hands)
            seats.append(SeatReview(points, rounded(self._given_up[seat]), rounded(skill), rounded(points - skill)))
        largest = chain(*(_by_loss(own)[:MOST_MISTAKES] for own in self._mistakes))
        return Review(tuple(seats), tuple(_by_loss(list(largest))), tuple(self.hands))


def _by_loss(mistakes: list[Mistake]) -> list[Mistake]:
    return sorted(mistakes, key=lambda mistake: (-mistake.loss, mistake.seq))
