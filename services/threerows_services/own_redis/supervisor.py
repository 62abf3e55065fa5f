"""Keeping Redis up for as long as the server runs."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from threerows_services.errors import SetupError
from threerows_services.own_redis.binary import find_redis_server
from threerows_services.own_redis.child import RedisChild
from threerows_services.own_redis.folder import DataFolder, socket_url

_RESTARTS_A_MINUTE = 5


@contextmanager
def own_redis(data_dir: Path, say: Callable[[str], None]) -> Iterator[str]:
    """Run Redis on `data_dir`, and give its `unix://` URL once it has loaded its data.

    Redis is started again if it dies, and never outlives this process. Start other processes by spawning, not by a
    bare fork, which would keep it alive. `say` gets lines for the operator. Any failure to start is a `SetupError`.
    """
    with ExitStack() as stack:
        try:
            folder = DataFolder(data_dir)
            stack.enter_context(folder.held())
            program = find_redis_server(say)
            address = stack.enter_context(folder.address())
            supervisor = _Supervisor(partial(RedisChild, program, folder, address), folder.log, say)
            stack.callback(supervisor.stop)
            supervisor.start()
        except OSError as error:
            raise SetupError(f"Cannot keep data in {data_dir}: {error.strerror}.") from error
        yield socket_url(address)


class _Supervisor:
    def __init__(self, launch: Callable[[], RedisChild], log: Path, say: Callable[[str], None]) -> None:
        self._launch = launch
        self._log = log
        self._say = say
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="own-redis", daemon=True)
        self._child = launch()

    def start(self) -> None:
        self._child.wait_until_loaded()
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join()
        self._child.stop()

    def _watch(self) -> None:
        restarts: deque[float] = deque(maxlen=_RESTARTS_A_MINUTE)
        while not self._stopping.wait(0.2):
            if self._child.alive:
                continue
            if len(restarts) == _RESTARTS_A_MINUTE and time.monotonic() - restarts[0] < 60:
                self._say(f"Redis keeps stopping, so it stays stopped. Read {self._log}, then restart the server.")
                return
            restarts.append(time.monotonic())
            self._say("Redis stopped unexpectedly. Starting it again.")
            self._child.stop()
            try:
                self._child = self._launch()
            except (OSError, SetupError) as error:
                self._say(f"Redis could not be started: {error}")
