"""`python -m benchmarks.report`: write the kept figures into the performance page, and draw its chart."""

from collections import defaultdict
from pathlib import Path

import click

from benchmarks import chart, figures
from benchmarks.figures import Outcome
from benchmarks.scenarios import compared

_DOCS = Path(__file__).parent.parent / "docs"
_START, _END = "<!-- figures: written by `python -m benchmarks.report` -->", "<!-- end of figures -->"
_CHART = "images/performance.svg"
_PANELS = (
    ("throughput", compared.MOVES_A_SECOND, "200 tables. More is better"),
    ("latency", compared.P99, "1,000 tables, each moving once a second. Less is better"),
    ("spectators", compared.CPU_A_DELIVERY, "One table, 1,000 spectators. Less is better"),
    ("idle-sockets", compared.MEMORY_A_SOCKET, "10,000 idle sockets. Less is better"),
)


@click.command()
@click.option("--results", type=click.Path(exists=True, dir_okay=False, path_type=Path), default=figures.RESULTS)
@click.option("--docs", type=click.Path(exists=True, file_okay=False, path_type=Path), default=_DOCS)
def main(results: Path, docs: Path) -> None:
    """Rewrite the marked part of performance.md, and its chart."""
    outcomes, page = figures.load(results), docs / "performance.md"
    before, started, rest = page.read_text(encoding="utf-8").partition(_START)
    _, ended, after = rest.partition(_END)
    if not (started and ended):
        raise click.ClickException(f"{page} has lost its markers: {_START} and {_END}")
    parts = [_table(outcomes), _conditions(outcomes)]
    panels = [
        (measure, note, [figure for figure in outcomes[name].figures if figure.measure == measure])
        for name, measure, note in _PANELS
        if name in outcomes
    ]
    if panels:
        (docs / _CHART).parent.mkdir(exist_ok=True)
        (docs / _CHART).write_text(chart.draw(panels), encoding="utf-8")
        parts.insert(0, f"![Bar charts of the rows below that compare Three Rows with its peers]({_CHART})")
    page.write_text("\n\n".join([before + _START, *parts, _END + after]), encoding="utf-8")


def _table(outcomes: dict[str, Outcome]) -> str:
    lines = ["| Measure | Target | Median | Spread | Result |", "|---|---|--:|--:|---|"]
    for name, outcome in outcomes.items():
        lines.append(f"| **{outcome.title}** (`{name}`) | | | | |")
        for figure in outcome.figures:
            *cells, verdict = figure.row()
            lines.append(f"| {' | '.join(cells)} | {'**missed**' if figure.met is False else verdict} |")
    return "\n".join(lines)


def _conditions(outcomes: dict[str, Outcome]) -> str:
    """One sentence, unless the scenarios were measured in different ways."""
    groups = defaultdict(list)
    for name, outcome in outcomes.items():
        command = f"python -m benchmarks.run --rounds {outcome.rounds} --seconds {outcome.seconds:g}"
        groups[f"`{command}` on {outcome.hardware}; {outcome.software}."].append(f"`{name}`")
    return "\n\n".join(
        f"Measured by {how}" if len(groups) == 1 else f"{', '.join(names)}: measured by {how}"
        for how, names in groups.items()
    )


if __name__ == "__main__":
    main()
