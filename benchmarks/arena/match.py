"""A match between two players, each deal played from both seats so that most of the luck cancels."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import fmean, quantiles, stdev
from time import process_time

from benchmarks.arena.tables import Hand, Player
from threerows_domain.messages import Move
from threerows_domain.table.view import View


@dataclass
class Tally:
    """The first player's results so far."""

    game: str
    deals: list[float] = field(default_factory=list)
    """Points a hand, by deal. Deals are independent of each other; the two hands of one deal are not."""
    seconds: list[float] = field(default_factory=list)
    """Processor time, by move."""

    @property
    def points(self) -> float:
        return fmean(self.deals)

    @property
    def margin(self) -> float:
        """Half the width of the 95% confidence interval."""
        return 1.96 * stdev(self.deals) / len(self.deals) ** 0.5

    @property
    def milliseconds(self) -> float:
        return 1000 * fmean(self.seconds)

    def timed(self, player: Player) -> Player:
        def move(view: View, seed: int) -> Move:
            start = process_time()
            made = player(view, seed)
            self.seconds.append(process_time() - start)
            return made

        return move

    def result(self) -> str:
        if self.game == "east-west":
            score = f"{(1 + self.points) / 2:.1%} ± {self.margin / 2:.1%}"
        else:
            score = f"{self.points:+.3f} ± {self.margin:.3f} points a hand"
        return f"{score} over {2 * len(self.deals):,} hands"

    def __str__(self) -> str:
        slow = 1000 * quantiles(self.seconds, n=100, method="inclusive")[-1]
        return f"{self.result()}; {self.milliseconds:.1f} ms a move, 99% within {slow:.0f} ms"


def match(game: str, first: Player, second: Player, deals: range) -> Iterator[Tally]:
    """The running tally, after each deal."""
    tally = Tally(game)
    timed = tally.timed(first)
    for deal in deals:
        tally.deals.append((Hand(game, deal).play([timed, second])[0] + Hand(game, deal).play([second, timed])[1]) / 2)
        yield tally
