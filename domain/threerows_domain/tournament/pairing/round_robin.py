"""A round robin's schedule, by the circle method."""

from collections.abc import Sequence

from threerows_domain.tournament.commands import Draw
from threerows_domain.tournament.standings import Entrant


def round_robin(entrants: Sequence[Entrant], played: int) -> Draw:
    """The draw after `played` rounds. Whoever would have met an entrant who has withdrawn gets a bye."""
    circle = [None if entrant.withdrawn else entrant.player for entrant in entrants] + [None] * (len(entrants) % 2)
    fixed, *turning = circle
    circle = [fixed, *turning[played:], *turning[:played]]
    facing = [tuple(filter(None, (circle[place], circle[-1 - place]))) for place in range(len(circle) // 2)]
    return Draw(tuple(pair for pair in facing if len(pair) == 2), tuple(pair[0] for pair in facing if len(pair) == 1))
