"""`python -m benchmarks.report`: write the kept figures into the performance page, and draw its chart."""

import inspect
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from benchmarks import chart, figures
from benchmarks.figures import (
    BOARDGAME,
    COLYSEUS,
    LEGAL_ON_IMAGE,
    ON_IMAGE,
    OURS,
    OURS_LEGAL,
    STORING_COLYSEUS,
    Figure,
    Outcome,
)
from benchmarks.scenarios import SCENARIOS, compared, frames
from benchmarks.toolchains import IMAGE_PYTHON
from threerows_domain.games import GAMES

Outcomes = dict[str, Outcome]

_DOCS = Path(__file__).parent.parent / "docs"
_CHART = "images/performance.svg"
_PANELS = (
    ("throughput", compared.MOVES_A_SECOND, "200 tables. More is better"),
    ("latency", compared.P99, "1,000 tables, each moving once a second. Less is better"),
    ("spectators", compared.CPU_A_DELIVERY, "One table, 1,000 spectators. Less is better"),
    ("idle-sockets", compared.MEMORY_A_SOCKET, "10,000 idle sockets. Less is better"),
)
_PEERS = (STORING_COLYSEUS, COLYSEUS, BOARDGAME)
_SUMMARY = (
    ("Moves a second, with whole views", "throughput", compared.MOVES_A_SECOND, (OURS, *_PEERS)),
    ('… with `detail: "legal"`', "throughput", compared.MOVES_A_SECOND, (OURS_LEGAL,)),
    (f"… with whole views, on the image's Python {IMAGE_PYTHON}", "throughput", compared.MOVES_A_SECOND, (ON_IMAGE,)),
    (f'… with `detail: "legal"`, on Python {IMAGE_PYTHON}', "throughput", compared.MOVES_A_SECOND, (LEGAL_ON_IMAGE,)),
    ("Delay to the opponent at 1,000 moves a second, median", "latency", compared.P50, (OURS, *_PEERS)),
    ("… 99th percentile", "latency", compared.P99, (OURS, *_PEERS)),
    ("CPU to show a move to a spectator", "spectators", compared.CPU_A_DELIVERY, (OURS, *_PEERS)),
    ("Memory for an idle socket", "idle-sockets", compared.MEMORY_A_SOCKET, (OURS, *_PEERS)),
)
"""Each row's label, scenario and measure, and the server in each of its columns."""


@click.command()
@click.option("--results", type=click.Path(exists=True, dir_okay=False, path_type=Path), default=figures.RESULTS)
@click.option("--docs", type=click.Path(exists=True, file_okay=False, path_type=Path), default=_DOCS)
def main(results: Path, docs: Path) -> None:
    """Rewrite the marked parts of performance.md, and its chart."""
    kept, page = figures.load(results), docs / "performance.md"
    outcomes = {name: kept[name] for name in SCENARIOS if name in kept}
    text = page.read_text(encoding="utf-8")
    for name, part in ("summary", _summary), ("bytes", _bytes), ("reference", _reference):
        start, end = f"<!-- {name}: written by `python -m benchmarks.report` -->", f"<!-- end of {name} -->"
        found = re.search(f"{re.escape(start)}(.*){end}", text, re.DOTALL)
        if not found:
            raise click.ClickException(f"{page} has lost its markers: {start} and {end}")
        text = f"{text[: found.start(1)]}\n\n{part(outcomes)}\n\n{text[found.end(1) :]}"
    page.write_text(text, encoding="utf-8")
    panels = [(measure, note, found) for name, measure, note in _PANELS if (found := _find(outcomes, name, measure))]
    (docs / _CHART).parent.mkdir(exist_ok=True)
    (docs / _CHART).write_text(chart.draw(panels), encoding="utf-8")


def _summary(outcomes: Outcomes) -> str:
    rows = []
    for label, name, measure, servers in _SUMMARY:
        shown = {figure.server: figure.shown for figure in _find(outcomes, name, measure)}
        if servers[0] in shown:
            rows.append([label, *(shown.get(server, "") for server in servers)])
    return _table(["On one core", OURS, *_PEERS], rows)


def _bytes(outcomes: Outcomes) -> str:
    rows = [
        [
            game.name,
            *(found.shown for each in frames.DETAILS for found in _find(outcomes, "frames", frames.title(id, each))),
        ]
        for id, game in GAMES.items()
    ]
    return _table(["One hand, to one seat", *(f"`{detail}`" for detail in frames.DETAILS)], rows)


def _reference(outcomes: Outcomes) -> str:
    """Each scenario under its docstring, which says what it measures and how."""
    parts = [_conditions(outcomes)]
    for name, outcome in outcomes.items():
        title, _, method = (inspect.getdoc(SCENARIOS[name]) or name).partition("\n\n")
        took = f"Running it takes {outcome.took} s." if outcome.took else ""
        rows = [(*row[:-1], row[-1].replace("missed", "**missed**")) for row in map(Figure.row, outcome.figures)]
        parts += [f"### `{name}`", "\n".join(filter(None, [f"{title}.", method, took]))]
        parts.append(_table(["Measure", "Target", "Median", "Spread", "Result"], rows))
    return "\n\n".join(parts)


def _conditions(outcomes: Outcomes) -> str:
    """One sentence, unless the scenarios were measured in different ways."""
    groups = defaultdict(list)
    for name, outcome in outcomes.items():
        command = f"python -m benchmarks.run --rounds {outcome.rounds} --seconds {outcome.seconds:g}"
        groups[f"`{command}` on {outcome.hardware}; {outcome.software}."].append(f"`{name}`")
    return "\n\n".join(
        f"Measured by {how}" if len(groups) == 1 else f"{', '.join(names)}: measured by {how}"
        for how, names in groups.items()
    )


def _find(outcomes: Outcomes, name: str, measure: str) -> list[Figure]:
    return [figure for figure in outcomes[name].figures if figure.measure == measure] if name in outcomes else []


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A row that is short ends in empty cells."""
    lines = [f"| {' | '.join([*row, *[''] * (len(heads) - len(row))])} |" for row in (heads, *rows)]
    return "\n".join([lines[0], "|---|" + "--:|" * (len(heads) - 1), *lines[1:]])


if __name__ == "__main__":
    main()
