"""`--workers`: several server processes on one listening socket. Each is a node like any other."""

import logging
import socket
from collections.abc import Callable

from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from threerows_api.serving.worker import Worker
from threerows_services.errors import SetupError
from threerows_services.settings import Settings

logger = logging.getLogger("threerows")


def supervise(
    settings: Settings, listener: socket.socket, ready: Callable[[], object], died: Callable[[int], None]
) -> None:
    """Serve until SIGTERM or Ctrl-C. uvicorn starts the workers, and replaces any that dies or hangs."""
    worker = Worker(settings)

    class Supervisor(Multiprocess):
        handle_hup = Multiprocess.handle_term  # closing the terminal stops the server, as it does with one worker

        def keep_subprocess_alive(self) -> None:
            before = list(self.processes)
            super().keep_subprocess_alive()
            if self.should_exit.is_set():
                return
            for process in set(before).difference(self.processes):
                logger.warning("A worker stopped with status %s; starting another", process.exitcode)
                died(process.pid or 0)
            if not worker.is_replacement and all(process.is_ready() for process in self.processes):
                worker.is_replacement = True
                ready()

        def terminate_all(self) -> None:
            listener.close()  # so that a proxy goes to another node at once, while the workers drain
            super().terminate_all()

    supervisor = Supervisor(worker.config(), [listener])
    supervisor.run()
    if any(process.exitcode == STARTUP_FAILURE for process in supervisor.processes):
        raise SetupError("A worker could not start. The log says why.")
