"""What a bot plays, and the bounds of the challenges that it takes."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from math import inf
from os import PathLike

from threerows_domain.table.view import View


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

    def objection(self, view: View, hosts: Collection[str]) -> str | None:
        """Why a challenge is outside the bounds, if it is. `hosts` has the host of each table that the bot is at."""
        seconds = view.turn_seconds or inf
        bounds = (
            (self.games is not None and view.game not in self.games, f"it does not play {view.game}"),
            (len(hosts) >= self.max_tables, f"it is at {self.max_tables} tables already"),
            (
                sum(host == view.host for host in hosts) >= self.max_per_challenger,
                f"this player has {self.max_per_challenger} tables with it already",
            ),
            (view.hands > self.max_hands, f"it plays at most {self.max_hands} hands"),
            (seconds < self.min_turn_seconds, f"it needs {self.min_turn_seconds} seconds a turn"),
            (seconds > (self.max_turn_seconds or inf), f"it wants a clock of at most {self.max_turn_seconds} seconds"),
            (self.rated not in (None, view.rated), f"it plays only {'rated' if self.rated else 'unrated'} games"),
        )
        for is_outside, why in bounds:
            if is_outside:
                return why
        return "`accept` said no" if self.accept and not self.accept(view) else None
