"""`python -m tests.simulation`: run some seeds, or replay one."""

from collections import Counter

import click

from tests.simulation.planted import BUGS
from tests.simulation.world import simulate
from threerows_services.eventstore.live import LiveStream


@click.command()
@click.option("--seed", default=0, help="The first seed.")
@click.option("--runs", default=1, help="How many seeds, counting up.")
@click.option("--plant", type=click.Choice(list(BUGS)), help="Give the nodes this bug.")
@click.option("--trace", is_flag=True, help="Print every frame and fault.")
def main(seed: int, runs: int, plant: str | None, trace: bool) -> None:
    commands, faults = 0, Counter()
    for each in range(seed, seed + runs):
        outcome = simulate(each, BUGS.get(plant, LiveStream), click.echo if trace else None)
        commands, faults = commands + outcome.commands, faults + outcome.faults
    click.echo(f"{commands:,} commands and {faults.total():,} faults, with no violation")
    for fault, count in faults.most_common():
        click.echo(f"{count:>10,}  {fault}")


if __name__ == "__main__":
    main()
