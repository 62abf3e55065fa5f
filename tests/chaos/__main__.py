"""The command behind `make chaos`."""

import asyncio
import gc
import secrets
import shutil
import tempfile
import time
from functools import partial
from pathlib import Path
from random import Random

import click

from tests.chaos.faults import FAULTS, schedule
from tests.chaos.planted import BUGS, program_with
from tests.chaos.run import Plan, run
from tests.support.topologies import Cluster, OneRedis, Sentinels

SETUPS = {"one": OneRedis, "sentinel": Sentinels, "cluster": Cluster}
_SHOWN = 20


@click.command(context_settings={"show_default": True})
@click.option("--setup", "setups", type=click.Choice(SETUPS), multiple=True, default=list(SETUPS))
@click.option("--commands", type=click.IntRange(1), default=35_000, help="At least this many on each set-up.")
@click.option("--faults", type=click.IntRange(0), default=39, help="On each set-up.")
@click.option("--only", multiple=True, type=click.Choice([f.__name__ for f in FAULTS[Cluster]]), help="These faults.")
@click.option("--seed", type=int, default=lambda: secrets.randbelow(10**6), help="Fixes the schedule of faults.")
@click.option("--redis", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="A redis-server.")
@click.option("--plant", type=click.Choice(BUGS), help="Give the nodes a bug, which the checks must find.")
def chaos(
    setups: list[str], commands: int, faults: int, only: list[str], seed: int, redis: Path | None, plant: str | None
) -> None:
    """Play through three nodes while things break, then check the history. Exits 1 on any violation."""
    gc.set_threshold(200_000)  # the history only grows, and long collections would look like a stalled network
    failed = False
    for name in setups:
        kinds = [fault for fault in FAULTS[SETUPS[name]] if not only or fault.__name__ in only]
        plan = Plan(
            SETUPS[name],
            seed,
            schedule(kinds, faults, Random(seed)),
            commands,
            redis=redis and redis.absolute(),  # not resolved: Debian's is a link, and acts by the name it is run under
            program=program_with(plant),
        )
        folder, started = Path(tempfile.mkdtemp(prefix="threerows-chaos-")), time.monotonic()
        click.echo(f"{name}: seed {seed}, logs in {folder}")
        # Not uvloop: there, httpx raises AttributeError for a connection that is reset as it opens.
        history = asyncio.run(run(plan, folder, partial(print, " ", flush=True)))
        counts = ", ".join(f"{count:,} {what}" for what, count in sorted(history.counts.items()))
        click.echo(f"{name}: {len(history.tables)} tables, {counts}, {time.monotonic() - started:.0f} s")
        for violation in history.violations[:_SHOWN]:
            click.echo(f"  VIOLATION {violation}")
        click.echo(f"{name}: {len(history.violations)} violations")
        failed = failed or bool(history.violations)
        if not history.violations:
            shutil.rmtree(folder)
    raise SystemExit(int(failed))


chaos()
