"""Progress bars for the operator's long commands."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console

from threerows_services.ops.progress import Progress


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """One bar for each stage, on stderr. Off a terminal, it prints each stage's last state."""
    stages: dict[str, progress.TaskID] = {}
    bars = progress.Progress(console=Console(stderr=True))

    def show(stage: str, done: int, size: int) -> None:
        if stage not in stages:
            bars.start()
            stages[stage] = bars.add_task(stage)
        bars.update(stages[stage], completed=done if size else 1, total=size or 1)

    try:
        yield show
    finally:
        if stages:
            bars.stop()
