"""What a bot plays, and the bounds of the challenges that it takes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from os import PathLike
from typing import NamedTuple

from threerows_domain.table.declines import DeclineReason
from threerows_domain.table.view import Summary, View


class Objection(NamedTuple):
    """Why a challenge is declined, as the challenger is told."""

    reason: DeclineReason
    limit: float = 0


def print_line(line: str) -> None:
    print(line, flush=True)


@dataclass(frozen=True, kw_only=True)
class BotOptions:
    """The keyword arguments of `run_bot`."""

    name: str = "Bot"
    """To register under, if the client has no token and `token_file` holds none."""
    token_file: str | PathLike[str] | None = None
    """Where to keep the token between runs."""
    games: Sequence[str] | None = None
    """The games at which it takes challenges. By default all that the server has."""
    seek: Sequence[str] = ()
    """The games in which it looks for quick matches, one at a time in each."""
    seats: int = 2
    """The table size to seek."""
    tournaments: Sequence[str] = ()
    """To enter. Unless it also seeks, it stops when they have ended."""
    matches: int | None = None
    """Stop after so many."""
    max_tables: int = 20
    """How many games it plays at once. Idle ones do not count."""
    idle_seconds: float = 60
    """A game with a slower clock than this, or none, is idle once the bot has had no turn for so long."""
    think_seconds: float = 60
    """A call of the function that takes longer than this, or than a whole turn, is given up."""
    max_per_challenger: int = 5
    max_hands: int = 100
    min_turn_seconds: int = 5
    max_turn_seconds: int | None = None
    """With this, a table with no clock is declined too."""
    rated: bool | None = None
    """Take only rated challenges, or only unrated ones."""
    accept: Callable[[View], bool] | None = None
    """The last word on a challenge within the bounds."""
    grace: float = 8
    """How many seconds games in play may go on once it is stopped. The next run takes them up again."""
    log: Callable[[str], object] = print_line

    def objection(self, view: View) -> Objection | None:
        """Why a challenge's settings are outside the bounds, if they are."""
        seconds = view.turn_seconds or inf
        bounds = (
            (self.games is not None and view.game not in self.games, Objection("game")),
            (view.hands > self.max_hands, Objection("too_long", self.max_hands)),
            (seconds < self.min_turn_seconds, Objection("too_fast", self.min_turn_seconds)),
            (seconds > (self.max_turn_seconds or inf), Objection("too_slow", self.max_turn_seconds or 0)),
            (self.rated not in (None, view.rated), Objection("rated_only" if self.rated else "unrated_only")),
        )
        for is_outside, objection in bounds:
            if is_outside:
                return objection
        return Objection("settings") if self.accept and not self.accept(view) else None

    def can_go_idle(self, table: Summary) -> bool:
        return (table.turn_seconds or inf) > self.idle_seconds
