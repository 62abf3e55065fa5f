"""`python -m benchmarks.arena`: play the bots against their yardsticks, and fail if one falls below its floor.

ONLY picks matches by the start of their names, such as `east-west/strong`.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # times are for one core; NumPy reads this as it is imported

import sys
from statistics import fmean, quantiles
from typing import NamedTuple

import click

from benchmarks.arena import flat_open_face, rivals
from benchmarks.arena.best_response import against_best_response
from benchmarks.arena.pruning import lost_to_pruning
from benchmarks.arena.self_play import self_play
from threerows_cli.duel.command import deals_for
from threerows_cli.duel.cores import on_cores, usable_cores
from threerows_cli.terminal.text import progress_bar
from threerows_engine.duel import Duel, Mean

STUDIED_HANDS = 100_000
MOST_MILLISECONDS = 150
"""For the mean move of `strong`."""

PLAYERS = {
    "strong": rivals.bot("strong"),
    "medium": rivals.bot("medium"),
    "easy": rivals.bot("easy"),
    "random": rivals.at_random,
    "back-first": rivals.back_first,
}
FLAT_MONTE_CARLO = {
    "east-west": rivals.flat_monte_carlo,
    "pineapple": flat_open_face.flat_monte_carlo,
    "open-face": flat_open_face.flat_monte_carlo,
}


class Bout(NamedTuple):
    """Two players and how many hands they play. Three kinds of `second` are measures and not players: see `fight`."""

    game: str
    first: str
    second: str
    hands: int
    floor: float
    """The whole confidence interval must lie above it. It is set below the shipped engine's, to catch a real loss."""

    def __str__(self) -> str:
        return f"{self.game}/{self.first}/{self.second}"


BOUTS = [
    Bout("east-west", "strong", "flat-monte-carlo", 1000, 0.22),
    Bout("east-west", "strong", "medium", 400, 0.16),
    Bout("east-west", "medium", "easy", 400, 0.24),
    Bout("east-west", "easy", "random", 400, 0.5),
    Bout("chinese-poker", "strong", "back-first", 4000, 0.78),
    Bout("chinese-poker", "strong", "best-response", 8000, -0.01),
    Bout("chinese-poker", "strong", "medium", 4000, 0.18),
    Bout("chinese-poker", "medium", "easy", 2000, 0.5),
    Bout("pineapple", "strong", "flat-monte-carlo", 400, 0.8),
    Bout("pineapple", "strong", "medium", 300, 1.3),
    Bout("pineapple", "medium", "easy", 200, 2.2),
    Bout("pineapple", "easy", "random", 200, 5.8),
    Bout("pineapple", "strong", "itself", 2000, 4.2),
    Bout("pineapple", "analysis", "wide-search", 200, -0.01),
    Bout("open-face", "strong", "flat-monte-carlo", 400, 0.3),
    Bout("open-face", "strong", "medium", 300, 1.2),
    Bout("open-face", "medium", "easy", 300, 0.2),
    Bout("open-face", "easy", "random", 200, 2.7),
    Bout("open-face", "strong", "itself", 1600, 0.35),
    Bout("open-face", "analysis", "wide-search", 200, -0.01),
]


def fight(bout: Bout, scale: float, seed: int) -> bool:
    """Print the result. False if it is below the floor, or too slow."""
    deals, jobs, quick = deals_for(seed, max(4, round(bout.hands * scale))), usable_cores(), True
    if bout.second == "best-response":
        mean = against_best_response(max(1000, round(STUDIED_HANDS * scale)), 2 * len(deals), seed, jobs)
        rest = f"points a hand over {2 * len(deals):,} hands"
    elif bout.second == "itself":
        mean, rest = self_play(bout.game, deals, jobs)
    elif bout.second == "wide-search":
        mean, rest = lost_to_pruning(bout.game, deals, jobs)
    else:
        mean, scored, seconds = duel(bout, deals, jobs)
        usual, slow = 1000 * fmean(seconds), 1000 * quantiles(seconds, n=100, method="inclusive")[-1]
        rest = f"points a hand over {2 * len(deals):,} hands (as scored, {scored:.3f}); "
        rest += f"{usual:.1f} ms a move, 99% within {slow:.0f} ms"
        quick = bout.first != "strong" or usual <= MOST_MILLISECONDS
    held = mean.value - (mean.margin or 0) >= bout.floor
    verdict = f"{'above' if held else 'BELOW'} the floor of {bout.floor}{'' if quick else '; TOO SLOW'}"
    click.echo(f"{bout}: {mean:.3f} {rest}; {verdict}")
    return held and quick


def duel(bout: Bout, deals: range, jobs: int) -> tuple[Mean, Mean, list[float]]:
    """The first player's points without the luck of the draws and with it, and the time of each of its moves."""
    players = PLAYERS | {"flat-monte-carlo": FLAT_MONTE_CARLO.get(bout.game)}
    match, skill, scored, seconds = Duel(bout.game, {}, players[bout.first], players[bout.second]), Mean(), Mean(), []
    with progress_bar() as bar:
        for deal in bar.track(on_cores(match.play, deals, jobs), len(deals), description=str(bout)):
            skill.add(deal.scored - deal.luck)
            scored.add(deal.scored)
            seconds += deal.seconds
    return skill, scored, seconds


@click.command(help=__doc__)
@click.argument("only", nargs=-1)
@click.option("--scale", type=click.FloatRange(0, 100, min_open=True), default=1.0, help="Multiplies every count.")
@click.option("--seed", type=click.IntRange(0), default=1, help="Another seed gives other deals.")
def main(only: tuple[str, ...], scale: float, seed: int) -> None:
    for start in only:
        if not any(str(bout).startswith(start) for bout in BOUTS):
            raise click.UsageError(f"No match starts with {start!r}. There are: {', '.join(map(str, BOUTS))}.")
    met = [fight(bout, scale, seed) for bout in BOUTS if str(bout).startswith(only or "")]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
