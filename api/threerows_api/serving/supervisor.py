"""`--workers`: several server processes on one listening socket. Each is a node like any other."""

import logging
import multiprocessing
import os
import signal
import socket
import time
from collections import deque
from collections.abc import Callable
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from multiprocessing.synchronize import Event

from threerows_api.serving.logs import start_logging
from threerows_api.serving.worker import run_worker
from threerows_services.errors import SetupError
from threerows_services.process_pool import follow_parent
from threerows_services.settings import Settings

logger = logging.getLogger("threerows")

_RESTARTS_A_MINUTE = 10
"""For each worker."""


def supervise(
    settings: Settings, listener: socket.socket, ready: Callable[[], object], died: Callable[[int], None]
) -> None:
    """Keep the workers running until SIGTERM or Ctrl-C."""
    context = multiprocessing.get_context("spawn")
    serving, stops = context.Event(), []
    deaths: deque[float] = deque(maxlen=_RESTARTS_A_MINUTE * settings.workers)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: stops.append(number))

    def start() -> BaseProcess:
        worker = context.Process(target=_work, args=(settings, listener, serving))
        worker.start()
        return worker

    workers, announced = [start() for _ in range(settings.workers)], False
    try:
        while not stops:
            wait([worker.sentinel for worker in workers], timeout=0.1)
            if not announced and (announced := serving.is_set()):
                ready()
            for place, worker in enumerate(workers):
                if not worker.is_alive() and not stops:
                    died(worker.pid or 0)
                    deaths.append(time.monotonic())
                    if len(deaths) == deaths.maxlen and deaths[-1] - deaths[0] < 60:
                        raise SetupError("The workers keep stopping. The log says why.")
                    logger.warning("A worker stopped with status %s; starting another", worker.exitcode)
                    workers[place] = start()
    finally:
        listener.close()
        for worker in workers:
            worker.terminate()
        for worker in workers:
            worker.join()


def _work(settings: Settings, listener: socket.socket, serving: Event) -> None:
    start_logging(settings.log_level)
    follow_parent(lambda: os._exit(1))
    try:
        run_worker(settings, listener, serving.set)
    except SetupError as error:
        logger.error("%s", error)
        raise SystemExit(1) from None
    except KeyboardInterrupt:
        return
