"""`python -m benchmarks.arena`: play the bots against their yardsticks, and fail if one misses a target.

ONLY picks matches by the start of their names, such as `east-west/strong`.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # times are for one core; NumPy reads this as it is imported

import sys
from functools import partial
from typing import NamedTuple

import click

from benchmarks.arena import flat_open_face, rivals
from benchmarks.arena.best_response import against_best_response
from benchmarks.arena.match import match, match_without_luck
from benchmarks.arena.self_play import self_play
from threerows_engine.bots import warm_up

STUDIED_HANDS = 100_000
REPORTS = 20
MOST_MILLISECONDS = 150
"""For the mean move of `strong`."""

PLAYERS = {
    "strong": rivals.bot("strong"),
    "medium": rivals.bot("medium"),
    "easy": rivals.bot("easy"),
    "stand-in": rivals.stand_in,
    "random": rivals.at_random,
    "back-first": rivals.back_first,
    "paired-monte-carlo": partial(flat_open_face.flat_monte_carlo, paired=True),
}
OPEN_FACE = ("pineapple", "open-face")
FLAT_MONTE_CARLO = {"east-west": rivals.flat_monte_carlo} | dict.fromkeys(OPEN_FACE, flat_open_face.flat_monte_carlo)


class Bout(NamedTuple):
    """Two players and how many hands they play. A `second` of `itself` scores the boards built instead."""

    game: str
    first: str
    second: str
    hands: int
    target: float | None = None
    """The whole confidence interval must lie above so many points a hand. In East-West, 0.16 is a score of 58%."""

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
    Bout("chinese-poker", "strong", "best-response", 8000, target=-0.01),
    Bout("chinese-poker", "strong", "medium", 4000),
    Bout("chinese-poker", "medium", "easy", 4000),
    Bout("chinese-poker", "strong", "stand-in", 4000),
    Bout("pineapple", "strong", "flat-monte-carlo", 400, target=1.5),
    Bout("pineapple", "strong", "paired-monte-carlo", 300),
    Bout("pineapple", "strong", "medium", 500, target=0),
    Bout("pineapple", "medium", "easy", 500, target=0),
    Bout("pineapple", "easy", "random", 200, target=0),
    Bout("pineapple", "strong", "itself", 2000, target=4.2),
    Bout("open-face", "strong", "flat-monte-carlo", 100),
    Bout("open-face", "strong", "medium", 400, target=0),
    Bout("open-face", "medium", "easy", 600, target=0),
    Bout("open-face", "easy", "random", 200, target=0),
    Bout("open-face", "strong", "itself", 800),
]


def fight(bout: Bout, scale: float, seed: int) -> bool:
    """Print the result, with running totals on stderr. False if a target is missed."""
    count, start = max(2, round(bout.hands * scale / 2)), seed * 10**9
    deals, players = range(start, start + count), PLAYERS | {"flat-monte-carlo": FLAT_MONTE_CARLO.get(bout.game)}
    if bout.second == "best-response":
        studied = max(1000, round(STUDIED_HANDS * scale))
        click.echo(f"  {bout}: watching strong set {studied:,} hands", err=True)
        tallies = against_best_response(studied, 2 * count, seed)
    elif bout.second == "itself":
        tallies = self_play(bout.game, players[bout.first], deals)
    else:
        play = match_without_luck if bout.game in OPEN_FACE else match
        tallies = play(bout.game, players[bout.first], players[bout.second], deals)
    for done, tally in enumerate(tallies, start=1):
        if done % max(50, count // REPORTS) == 0 and done < count:
            click.echo(f"  {bout} so far: {tally}", err=True)
    met = bout.target is None or tally.points - tally.margin >= bout.target
    quick = bout.first != "strong" or tally.milliseconds <= MOST_MILLISECONDS
    verdict = "" if bout.target is None else "; target met" if met else "; TARGET MISSED"
    click.echo(f"{bout}: {tally}{verdict}" + ("" if quick else "; TOO SLOW"))
    return met and quick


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
