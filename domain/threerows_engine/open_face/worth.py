"""What Fantasyland is worth, in points from each opponent. `scripts/tabulate_fantasyland.py` checks the figures."""

from threerows_domain.games.open_face.boards import fantasyland_cards
from threerows_domain.games.open_face.model import EitherOptions

WORTH_BY_CARDS = {13: 11.0, 14: 10.0, 15: 15.0, 16: 21.0, 17: 27.0}


def worth_of_entering(options: EitherOptions) -> tuple[float, ...]:
    """With queens, kings, aces and trips in front."""
    if options.fantasyland == "none":
        return (0.0,) * 4
    extra = options.fantasyland == "progressive"
    return tuple(WORTH_BY_CARDS[fantasyland_cards(options) + extra * better] for better in range(4))


def worth_of_staying(options: EitherOptions) -> float:
    return worth_of_entering(options)[0]
