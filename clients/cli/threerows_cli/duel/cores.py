"""Playing deals on every core."""

import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from threerows_cli.terminal.text import Failure
from threerows_services.process_pool import follow_parent

T = TypeVar("T")

_AHEAD = 8
"""Deals that wait for each process, so that a long one holds up no other."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def on_cores(work: Callable[[int], T], deals: range, jobs: int) -> Generator[T]:
    """The results in order, so that they do not depend on how many `jobs` there are."""
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _settle_in)
    waiting, others = deque[Future[T]](), set(multiprocessing.active_children())
    try:
        for deal in deals:
            waiting.append(pool.submit(work, deal))
            if len(waiting) > _AHEAD * jobs:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenProcessPool:
        raise Failure("A program took too long over a move, or ended its process. See --think-seconds.") from None
    finally:
        for process in set(multiprocessing.active_children()) - others:
            process.kill()
        pool.shutdown(cancel_futures=True)


def _settle_in() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and is the parent's to handle
    os.dup2(2, 1)  # what a program prints must not mix with the result
    sys.stdout = sys.stderr
    follow_parent(lambda: os._exit(0))
