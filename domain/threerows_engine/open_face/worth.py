"""What Fantasyland is worth, in points from each opponent. `scripts/tabulate_fantasyland.py` works the figures out."""

from threerows_domain.games.open_face.boards import cards_for_staying, fantasyland_cards
from threerows_domain.games.open_face.model import EitherOptions, OpenFaceOptions, PineappleOptions

WORTH: dict[EitherOptions, tuple[float, ...]] = {
    OpenFaceOptions(): (11.1,) * 4,
    PineappleOptions(): (9.4,) * 4,
    PineappleOptions(middle_stays=True): (9.8,) * 4,
    PineappleOptions("progressive"): (8.4, 13.4, 18.6, 25.0),
    PineappleOptions("progressive", middle_stays=True): (8.7, 14.0, 19.4, 25.7),
    PineappleOptions("progressive", stay_keeps_cards=True): (7.9, 14.0, 22.8, 44.7),
    PineappleOptions("progressive", stay_keeps_cards=True, middle_stays=True): (7.8, 15.0, 26.0, 53.5),
}


def worth_of_entering(options: EitherOptions) -> tuple[float, ...]:
    """With queens, kings, aces and trips in front."""
    if options.fantasyland == "none":
        return (0.0,) * 4
    if isinstance(options, PineappleOptions) and options.fantasyland == "standard":
        options = PineappleOptions(middle_stays=options.middle_stays)  # a stay has 14 cards either way
    return WORTH[options]


def stay_earns(options: EitherOptions, dealt: int) -> int:
    """Which of those four a stay is as good as."""
    return cards_for_staying(options, dealt) - fantasyland_cards(options)


def worth_of_staying(options: EitherOptions, dealt: int) -> float:
    return worth_of_entering(options)[stay_earns(options, dealt)]
