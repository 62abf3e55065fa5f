"""One run of the Redis process."""

import re
import socket
import subprocess
import threading
import time
from contextlib import AbstractContextManager
from pathlib import Path

from threerows_services.errors import SetupError
from threerows_services.redis.own.folder import DataFolder
from threerows_services.redis.own.locks import file_lock

# The shell becomes Redis, and leaves behind a watcher that reads a pipe from us. However we die, the kernel closes
# the pipe, and the watcher kills their process group. That is safe: every acknowledged write is already on disk.
_TETHER = 'exec 3<&0 </dev/null; { read -r _ <&3; kill -s KILL 0; } & exec "$@" 3<&-'

_SETTINGS = {
    "port": "0",
    "unixsocketperm": "600",
    "appendonly": "yes",
    "appendfsync": "always",
    "maxmemory-policy": "noeviction",
    "save": "",
    # Plain commands can be read by whichever Redis or Valkey is on PATH next time; the RDB format cannot.
    "aof-use-rdb-preamble": "no",
    # A stream's last node is allocated whole, so small nodes keep a finished game small.
    "stream-node-max-bytes": "1024",
}
_LOAD_SECONDS = 3600
_STOP_SECONDS = 10


def exclusive_use(folder: DataFolder) -> AbstractContextManager[int]:
    """The lock on Redis's files. Redis inherits it, so two never write to the same ones."""
    busy = f"An earlier Redis is still using {folder.path}: stop it and try again."
    return file_lock(folder.path / "redis.lock", _STOP_SECONDS, busy)


class RedisChild:
    """Redis on a data folder, in a process group of its own so that Ctrl-C reaches only the server."""

    def __init__(self, program: Path, folder: DataFolder, address: Path) -> None:
        self._folder = folder
        self._address = address
        settings = _SETTINGS | {"unixsocket": str(address)}
        flags = [word for name, value in settings.items() for word in (f"--{name}", value)]
        with exclusive_use(folder) as lock:
            if folder.log.exists():
                folder.log.replace(folder.log.with_suffix(".previous.log"))
            with folder.log.open("wb") as log:
                self._process = subprocess.Popen(
                    ["/bin/sh", "-c", _TETHER, "threerows-redis", program, *flags],
                    cwd=folder.path,
                    stdin=subprocess.PIPE,
                    stdout=log,
                    stderr=log,
                    pass_fds=[lock],
                    process_group=0,
                    umask=0o077,
                )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def wait_until_loaded(self, cancelled: threading.Event) -> bool:
        """False if Redis exits first, or the wait is cancelled."""
        deadline = time.monotonic() + _LOAD_SECONDS
        while not self._answers():
            if not self.alive or cancelled.wait(0.01):
                return False
            if time.monotonic() > deadline:
                raise SetupError(f"Redis has not loaded its data after an hour; its log is {self._folder.log}.")
        return True

    def stop(self) -> bool:
        """Ask Redis to stop, then cut the tether, which ends it if it has not. Returns whether it stopped cleanly."""
        try:
            self._process.terminate()
            self._process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
        finally:
            if self._process.stdin:
                self._process.stdin.close()
            self._process.wait()
        return self._process.returncode == 0

    def dropped_a_tail(self) -> bool:
        return "short read while loading" in self._log()

    def last_words(self) -> str:
        lines = self._log().strip().splitlines()
        return re.sub(r"^\d+:\w .*? [#*] ", "", lines[-1]) if lines else f"exit status {self._process.returncode}"

    def _answers(self) -> bool:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(1)
            try:
                connection.connect(str(self._address))
                connection.sendall(b"PING\r\n")
                return connection.recv(64).startswith(b"+PONG")
            except OSError:
                return False

    def _log(self) -> str:
        return self._folder.log.read_text(errors="replace") if self._folder.log.exists() else ""
