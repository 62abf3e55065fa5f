"""A match between two players, each deal played from both seats so that most of the luck cancels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean, quantiles, stdev
from time import process_time

import numpy as np

from benchmarks.arena.luck import luck_of_draw
from benchmarks.arena.tables import Hand, Player
from threerows_domain.messages import Move
from threerows_domain.table.view import View


def margin_of(samples: Sequence[float]) -> float:
    """Half the width of the 95% confidence interval of their mean."""
    return 1.96 * stdev(samples) / len(samples) ** 0.5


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
        return margin_of(self.deals)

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


@dataclass
class SkillTally(Tally):
    """Here `deals` has the points less the luck of the draw."""

    raw: list[float] = field(default_factory=list)
    """The points as they were scored."""

    def result(self) -> str:
        return f"{super().result()} (with the luck left in, {fmean(self.raw):+.2f} ± {margin_of(self.raw):.2f})"


def match_without_luck(game: str, first: Player, second: Player, deals: range) -> Iterator[Tally]:
    """As `match`, for an open-face game, where mirroring leaves much luck: the same draw suits different boards."""
    tally = SkillTally(game)
    timed = tally.timed(first)
    for deal in deals:
        points, luck = np.subtract(*(_lead(game, deal, seated) for seated in ([timed, second], [second, timed]))) / 2
        tally.raw.append(points)
        tally.deals.append(points - luck)
        yield tally


def _lead(game: str, deal: int, players: Sequence[Player]) -> tuple[float, float]:
    """The first seat's points, and how much luckier it was than the second."""
    hand, luck = Hand(game, deal), [0.0, 0.0]
    while hand.table.to_act:
        luck[hand.table.to_act[0]] += luck_of_draw(hand.table, np.random.default_rng([deal, hand.table.seq]))
        hand.step(players)
    return hand.table.scores[0], luck[0] - luck[1]
