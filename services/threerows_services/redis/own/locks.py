"""Locks that the kernel releases when their holder dies, however it dies."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from threerows_services.errors import SetupError

_ABOVE_THE_SHELLS_OWN = 10


@contextmanager
def file_lock(path: Path, patience: float, busy: str) -> Iterator[int]:
    """Lock `path`, or raise `SetupError(busy)` after `patience` seconds.

    Gives the descriptor: a child that inherits it holds the lock too, until it exits.
    """
    if sys.platform == "win32":
        raise SetupError("Redis does not run on Windows: use WSL or Docker, or pass --redis-url.")
    import fcntl

    with path.open("ab") as file:
        descriptor = fcntl.fcntl(file, fcntl.F_DUPFD_CLOEXEC, _ABOVE_THE_SHELLS_OWN)
    try:
        deadline = time.monotonic() + patience
        while True:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() > deadline:
                    raise SetupError(busy) from None
                time.sleep(0.02)
        yield descriptor
    finally:
        os.close(descriptor)
