"""Heavy thinking, in other processes at a lower priority, so that it never holds up a person's move."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from threerows_domain.analysis import MoveAnalysis, ValuedMove
from threerows_domain.messages import Event, Move
from threerows_domain.spot import Spot
from threerows_domain.table.commands import Level
from threerows_domain.table.events import TableCreated
from threerows_domain.table.view import View
from threerows_services.errors import Unavailable
from threerows_services.limits.fair_share import FairShare

T = TypeVar("T")


class ProcessPool:
    """Take a turn in `queue`, then `run`. The processes start when the first is needed.

    An address has `each` jobs in the pool at most, by default one for each process, and `most_waiting` in the queue.
    """

    def __init__(self, processes: int, most_waiting: int = 0, *, each: int = 0, niceness: int = 10) -> None:
        self.queue = FairShare(2 * (each or processes), each or processes, most_waiting)
        self._processes = processes
        self._niceness = niceness
        self._pool: ProcessPoolExecutor | None = None

    async def run(self, work: Callable[..., T], *arguments: Any) -> T:
        if self._pool is None:
            self._pool = ProcessPoolExecutor(
                self._processes, multiprocessing.get_context("spawn"), _settle_in, (self._niceness,)
            )
            for _ in range(self._processes - 1):  # so that a spare is ready when the first is held up
                self._pool.submit(_load_engine)
        pool = self._pool
        try:
            return await asyncio.get_running_loop().run_in_executor(pool, work, *arguments)
        except BrokenProcessPool:
            if self._pool is pool:
                self.close()
            raise Unavailable("a thinking process died") from None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None


def follow_parent(then: Callable[[], object]) -> None:
    """In a spawned process: call `then` once the parent has gone, even by `kill -9`."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            then()

    threading.Thread(target=watch, daemon=True).start()


def _settle_in(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and is the server's to handle
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.nice(niceness)
    follow_parent(lambda: os._exit(0))


# The engine is imported where it runs, so that the server itself never loads NumPy.


def _load_engine() -> None:
    import threerows_engine.analysis  # noqa: F401


def choose_move(seen: View, level: Level, seed: int) -> Move:
    from threerows_engine.bots import choose

    return choose(seen, level, seed)


def analyse_hand(created: TableCreated, events: Sequence[Event]) -> tuple[MoveAnalysis, ...]:
    from threerows_engine.analysis import analyse

    return analyse(created, events)


def value_moves(spot: Spot) -> tuple[ValuedMove, ...]:
    from threerows_engine.grading import graded

    return graded(spot)
