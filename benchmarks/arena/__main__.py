"""`python -m benchmarks.arena`: play the bots against their yardsticks, and fail if `strong` misses a target.

ONLY picks matches by the start of their names, such as `east-west/strong`.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # times are for one core; NumPy reads this as it is imported

import sys
from typing import NamedTuple

import click

from benchmarks.arena import rivals
from benchmarks.arena.match import match
from threerows_engine.bots import warm_up

STUDIED_HANDS = 100_000
REPORTS = 20

PLAYERS = {
    "strong": rivals.bot("strong"),
    "medium": rivals.bot("medium"),
    "easy": rivals.bot("easy"),
    "stand-in": rivals.stand_in,
    "random": rivals.at_random,
    "flat-monte-carlo": rivals.flat_monte_carlo,
    "back-first": rivals.back_first,
}


class Bout(NamedTuple):
    game: str
    first: str
    second: str
    hands: int
    target: float | None = None
    """The least points a hand that `first` must win. In East-West, 0.16 is a score of 58%."""

    def __str__(self) -> str:
        return f"{self.game}/{self.first}/{self.second}"


BOUTS = [
    Bout("east-west", "strong", "flat-monte-carlo", 4000, target=0.16),
    Bout("east-west", "strong", "medium", 1000),
    Bout("east-west", "strong", "random", 400),
    Bout("east-west", "medium", "flat-monte-carlo", 2000),
    Bout("east-west", "medium", "easy", 2000),
    Bout("east-west", "easy", "random", 2000),
    Bout("east-west", "stand-in", "random", 2000),
    Bout("east-west", "flat-monte-carlo", "stand-in", 2000),
    Bout("chinese-poker", "strong", "back-first", 4000),
    Bout("chinese-poker", "strong", "best-response", 20_000, target=-0.01),
    Bout("chinese-poker", "strong", "medium", 4000),
    Bout("chinese-poker", "medium", "easy", 4000),
    Bout("chinese-poker", "strong", "stand-in", 4000),
]


def fight(bout: Bout, scale: float, seed: int) -> bool:
    """Print the result, with running totals on stderr. False if a target is missed."""
    if bout.second == "best-response":
        studied = max(1000, round(STUDIED_HANDS * scale))
        click.echo(f"  {bout}: watching strong set {studied:,} hands", err=True)
        second = rivals.best_response(studied, seed)
    else:
        second = PLAYERS[bout.second]
    count, start = max(2, round(bout.hands * scale / 2)), seed * 10**9
    for done, tally in enumerate(match(bout.game, PLAYERS[bout.first], second, range(start, start + count)), start=1):
        if done % max(50, count // REPORTS) == 0 and done < count:
            click.echo(f"  {bout} so far: {tally}", err=True)
    met = bout.target is None or tally.points >= bout.target
    click.echo(f"{bout}: {tally}" + ("" if bout.target is None else "; target met" if met else "; TARGET MISSED"))
    return met


@click.command(help=__doc__)
@click.argument("only", nargs=-1)
@click.option("--scale", type=click.FloatRange(0, 100, min_open=True), default=1.0, help="Multiplies every count.")
@click.option("--seed", type=click.IntRange(0), default=1, help="Another seed gives other deals.")
def main(only: tuple[str, ...], scale: float, seed: int) -> None:
    for start in only:
        if not any(str(bout).startswith(start) for bout in BOUTS):
            raise click.UsageError(f"No match starts with {start!r}. There are: {', '.join(map(str, BOUTS))}.")
    warm_up()
    met = [fight(bout, scale, seed) for bout in BOUTS if str(bout).startswith(only or "")]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
