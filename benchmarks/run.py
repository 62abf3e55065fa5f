"""`python -m benchmarks.run`: measure, print, and keep the figures for `python -m benchmarks.report`."""

import inspect
import sys
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import click
from platformdirs import user_cache_path

from benchmarks import figures, machine
from benchmarks.profiling import profile
from benchmarks.rig import Rig
from benchmarks.scenarios import SCENARIOS
from threerows_cli.bench.command import allow_sockets, run
from threerows_cli.bench.table import LoadError

_TITLES = {name: (inspect.getdoc(scenario) or name).splitlines()[0] for name, scenario in SCENARIOS.items()}
_MOST_SOCKETS = 11_000


@click.command(
    context_settings={"show_default": True, "max_content_width": 120},
    epilog="\b\n" + "\n".join(f"{name:16}{title}" for name, title in _TITLES.items()),
)
@click.argument("names", nargs=-1, type=click.Choice(list(SCENARIOS)), metavar="[SCENARIO]...")
@click.option("--rounds", type=click.IntRange(1, 25), default=3, help="Samples of each figure.")
@click.option("--seconds", type=click.FloatRange(0.1, 60), default=4, help="Length of a sample.")
@click.option("--results", type=click.Path(dir_okay=False, path_type=Path), help="[default: benchmarks/results.json]")
@click.option("--profile", "profiling", is_flag=True, help="Only print the server's top costs at 200 tables.")
def main(names: tuple[str, ...], rounds: int, seconds: float, results: Path | None, profiling: bool) -> None:
    """Run these scenarios, or all. Exits with 1 if one could not be measured; a missed target is only reported."""
    if sys.platform != "linux":
        raise click.ClickException("The benchmarks pin cores and read /proc, so they need Linux.")
    # Not the temporary folder, which may be in memory, where fsync costs nothing.
    cache = user_cache_path("threerows", ensure_exists=True)
    try:
        with TemporaryDirectory(prefix="bench-", dir=cache) as folder:
            rig = Rig(Path(folder), rounds, seconds)
            allow_sockets(_MOST_SOCKETS)
            if profiling:
                click.echo(run(profile(rig)))
            elif failed := run(_measure(rig, names or tuple(SCENARIOS), results or figures.RESULTS)):
                raise LoadError(f"Not measured: {', '.join(failed)}.")
    except LoadError as error:
        raise click.ClickException(str(error)) from None


async def _measure(rig: Rig, names: tuple[str, ...], results: Path) -> list[str]:
    """Each outcome is saved as soon as it is known. Gives the scenarios that failed."""
    failed, hardware, software = [], machine.hardware(), machine.software()
    for name in names:
        click.secho(f"{name}: {_TITLES[name]}", bold=True)
        started = perf_counter()
        try:
            found = await SCENARIOS[name](rig)
        except Exception:  # one broken scenario must not cost the rest of a long run
            traceback.print_exc()
            failed.append(name)
            continue
        for figure in found:
            measure, goal, value, spread, verdict = figure.row()
            click.echo(f"  {measure:72}{value:>10}  {f'({spread})':22}{goal}{verdict and f': {verdict}'}".rstrip())
        took = round(perf_counter() - started)
        click.echo(f"  took {took} s")
        outcome = figures.Outcome(_TITLES[name], hardware, software, rig.rounds, rig.seconds, found, took)
        outcomes = figures.load(results) | {name: outcome}
        figures.save(results, {name: outcomes[name] for name in SCENARIOS if name in outcomes})
    return failed


if __name__ == "__main__":
    main()
