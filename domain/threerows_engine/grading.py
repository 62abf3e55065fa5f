"""Ranking a position's moves, and grading each against the best. Every client shows these grades."""

from msgspec.structs import replace

from threerows_domain.analysis import Grade, MoveAnalysis, ValuedMove, identity, rounded
from threerows_domain.cards import Cards
from threerows_domain.games import REGISTRY, load_part
from threerows_domain.refusal import Refusal
from threerows_domain.spot import Spot
from threerows_engine.parts import Value, Values

_GRADES: tuple[tuple[float, Grade], ...] = ((2.5, "blunder"), (1, "mistake"), (0.35, "inaccuracy"))
"""From what loss, in the game's own mistakes. Less than the last may be only an estimate's error."""


def grade_of(game: str, seats: int, loss: float) -> Grade:
    mistake = REGISTRY[game].mistake * (seats - 1)
    return next((grade for least, grade in _GRADES if loss >= least * mistake), "good")


def ranked(spot: Spot) -> list[Value]:
    """Best first, each move once."""
    values: Values | None = load_part(spot.game, "values")
    if values is None:
        raise Refusal("not_offered", "This game has no analysis of positions.")
    found = {identity(value.move): value._replace(points=rounded(value.points)) for value in values(spot)}
    return sorted(found.values(), key=lambda value: -value.points)


def graded(spot: Spot) -> tuple[ValuedMove, ...]:
    values = ranked(spot)
    return tuple(
        ValuedMove(move, points, exact, grade_of(spot.game, spot.seats, values[0].points - points), *chances)
        for move, points, exact, *chances in values
    )


def judged(spot: Spot, seq: int, hand: int, cards: Cards) -> MoveAnalysis:
    """The spot's one move, beside the best. A move as good as any is its own best."""
    values, (move,) = ranked(spot._replace(hurried=True)), spot.moves
    made = next(value for value in values if identity(value.move) == identity(move))._replace(move=move)
    best = made if made.points == values[0].points else values[0]
    return MoveAnalysis(
        *(seq, spot.seat, made.points, replace(best.move, hand=hand), best.points, made.exact),
        *(made.foul, made.fantasyland, best.foul, best.fantasyland),
        move=replace(move, hand=hand),
        cards=cards,
    )
