"""What a stretch of play came to, counting only the moves that the server's logs hold afterwards."""

import gc
from collections import Counter
from collections.abc import Iterable
from time import perf_counter, process_time

import numpy as np
from msgspec import Struct

from threerows_cli.bench.pace import Loop
from threerows_cli.bench.table import Table
from threerows_cli.bench.target import Target, for_each


class Tally(Struct, frozen=True):
    """`moves` were shown to both players and found in the log; `lost` were shown and not found.

    Delays run from when a move was due until the opponent had it. CPU figures are shares of one core.
    """

    moves: int
    lost: int
    seconds: float
    moves_per_second: float
    p50_ms: float
    p99_ms: float
    max_ms: float
    generator_cpu: float
    failures: dict[str, int]


class Stretch(Struct, frozen=True):
    """A stretch of play that has not been checked against the logs yet."""

    loop: Loop
    spans: dict[Table, range]
    seconds: float
    generator_seconds: float


async def play(loop: Loop) -> Stretch:
    """Play with the garbage collector off, since its pauses here would be blamed on the server."""
    before = {table: table.played for table in loop.tables}
    gc.disable()
    started, cpu = perf_counter(), process_time()
    try:
        await loop.play()
    finally:
        gc.enable()
    seconds, cpu = perf_counter() - started, process_time() - cpu
    return Stretch(loop, {table: range(first, table.played) for table, first in before.items()}, seconds, cpu)


async def read_logs(target: Target, tables: Iterable[Table]) -> dict[Table, int]:
    """How many moves each table's log holds."""
    stored: dict[Table, int] = {}

    async def read(table: Table) -> None:
        stored[table] = await target.moves_stored(table)

    await for_each(tables, read)
    return stored


def tally(stretch: Stretch, stored: dict[Table, int]) -> Tally:
    shown = sum(map(len, stretch.spans.values()))
    moves = sum(len(range(span.start, min(span.stop, stored[table]))) for table, span in stretch.spans.items())
    p50, p99, worst = np.percentile(stretch.loop.delays or [np.nan], [50, 99, 100]) * 1000
    return Tally(
        moves=moves,
        lost=shown - moves,
        seconds=stretch.seconds,
        moves_per_second=moves / stretch.seconds,
        p50_ms=float(p50),
        p99_ms=float(p99),
        max_ms=float(worst),
        generator_cpu=stretch.generator_seconds / stretch.seconds,
        failures=dict(Counter(table.failure for table in stretch.spans if table.failure)),
    )
