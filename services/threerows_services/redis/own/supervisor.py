"""Keeping Redis up for as long as the server runs."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from threerows_services.errors import SetupError
from threerows_services.redis.own.append_only import AppendOnlyFiles
from threerows_services.redis.own.binary import find_redis_server
from threerows_services.redis.own.child import RedisChild, exclusive_use
from threerows_services.redis.own.folder import DataFolder, socket_url

_LOOK_SECONDS = 0.2
_NOTE_SECONDS = 1
_LONGEST_PAUSE_SECONDS = 5
_STEADY_SECONDS = 30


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
            supervisor = _Supervisor(program, folder, address, say)
            stack.callback(supervisor.stop)
            supervisor.start()
        except OSError as error:
            raise SetupError(f"Cannot keep data in {data_dir}: {error.strerror}.") from error
        yield socket_url(address)


def repair(data_dir: Path, say: Callable[[str], None]) -> list[str]:
    """Mend the files of a stopped server. Returns what was done."""
    try:
        folder = DataFolder(data_dir)
        with folder.held(), exclusive_use(folder):
            return AppendOnlyFiles(folder).repair(find_redis_server(say))
    except OSError as error:
        raise SetupError(f"Cannot repair {data_dir}: {error.strerror or error}.") from error


class _Supervisor:
    """Watches Redis from a thread. It never gives up, since a full disk can be mended while the server waits."""

    def __init__(self, program: Path, folder: DataFolder, address: Path, say: Callable[[str], None]) -> None:
        self._program = program
        self._folder = folder
        self._address = address
        self._files = AppendOnlyFiles(folder)
        self._say = say
        self._said = ""
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="own-redis", daemon=True)
        self._child = self._launch()

    def start(self) -> None:
        self._wait_until_loaded()
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join()
        if self._child.stop():
            self._files.note_lengths(stopped=True)

    def _launch(self) -> RedisChild:
        if self._folder.is_full():
            raise SetupError(f"The disk that holds {self._folder.data_dir} is full. Redis can start once it has room.")
        self._files.require_whole()
        return RedisChild(self._program, self._folder, self._address)

    def _wait_until_loaded(self) -> None:
        if not self._child.wait_until_loaded(self._stopping):
            words = self._child.last_words()
            if "append only file" in words or "AOF" in words:
                raise self._files.damaged(f"Redis says: {words.partition(': make a backup')[0]}")
            raise SetupError(f"Redis could not start ({words}); its log is {self._folder.log}.")
        if self._child.dropped_a_tail():
            self._tell(
                "The append-only file ended in the middle of a write, which Redis has dropped. After a crash that is "
                "harmless. Otherwise the file was cut short and games are gone: restore a backup."
            )

    def _watch(self) -> None:
        pause, started, noted = 0.0, time.monotonic(), 0.0
        while not self._stopping.wait(_LOOK_SECONDS):
            if self._child.alive:
                if time.monotonic() - noted > _NOTE_SECONDS:
                    self._files.note_lengths()
                    noted = time.monotonic()
                continue
            self._child.stop()
            self._tell(f"Redis stopped unexpectedly. Starting it again. Its log ended: {self._child.last_words()}")
            if time.monotonic() - started > _STEADY_SECONDS:
                pause = 0.0
            while not self._stopping.wait(pause):
                pause = min(2 * pause or 0.05, _LONGEST_PAUSE_SECONDS)
                if self._restart():
                    break
            started = time.monotonic()

    def _restart(self) -> bool:
        try:
            self._child = self._launch()
            self._wait_until_loaded()
        except (OSError, SetupError) as error:
            self._child.stop()
            if not self._stopping.is_set():
                self._tell(str(error))
            return False
        self._tell("Redis is running again.")
        return True

    def _tell(self, line: str) -> None:
        if line != self._said:
            self._said = line
            with suppress(OSError):  # the server's own log may be on the full disk
                self._say(line)
