"""The performance page says what the kept figures say."""

from pathlib import Path
from xml.etree import ElementTree

from click.testing import CliRunner

from benchmarks import figures, report
from benchmarks.figures import COLYSEUS, OURS, Figure, Goal, Outcome
from benchmarks.scenarios.compared import P99

PAGE = Path(__file__).parents[2] / "docs" / "performance.md"


def test_the_median_decides_and_only_the_marked_parts_are_rewritten(tmp_path):
    found = [
        Figure(P99, "ms", [3, 10, 1200], Goal("under", 10), OURS),
        Figure(P99, "ms", [4.5], server=COLYSEUS),
        Figure("Ratio", "×", [0.5, 0.75, 2], Goal("at least", 0.75)),
    ]
    kept = {name: Outcome("Delay", "a machine", "Python", 3, 4, found) for name in ("latency", "since-removed")}
    figures.save(tmp_path / "results.json", kept)
    page, before = tmp_path / "performance.md", PAGE.read_text(encoding="utf-8")
    page.write_text(before, encoding="utf-8")

    done = CliRunner().invoke(report.main, ["--results", str(tmp_path / "results.json"), "--docs", str(tmp_path)])

    assert done.exit_code == 0, done.output
    lines = page.read_text(encoding="utf-8").splitlines()
    assert [line for line in lines if line.startswith("### `")] == ["### `latency`"]
    assert [line for line in lines if line.startswith("## ")] == [
        line for line in before.splitlines() if line.startswith("## ")
    ]
    assert "| … 99th percentile | 10 ms |  | 4.50 ms |  |" in lines
    assert f"| {P99}: Three Rows | under 10 ms | 10 ms | 3 to 1,200 | **missed** |" in lines
    assert "| Ratio | at least 0.75× | 0.75× | 0.50 to 2 | met |" in lines
    assert "4.50 ms" in ElementTree.parse(tmp_path / "images" / "performance.svg").getroot().itertext()
