"""One run of the Redis process."""

import re
import socket
import subprocess
import time
from pathlib import Path

from threerows_services.errors import SetupError
from threerows_services.own_redis.folder import DataFolder
from threerows_services.own_redis.locks import file_lock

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


class RedisChild:
    """Redis on a data folder, in a session of its own so that Ctrl-C reaches only the server."""

    def __init__(self, program: Path, folder: DataFolder, address: Path) -> None:
        self._folder = folder
        self._address = address
        settings = _SETTINGS | {"unixsocket": str(address)}
        flags = [word for name, value in settings.items() for word in (f"--{name}", value)]
        busy = f"An earlier Redis is still using {folder.path}: stop it and try again."
        # Redis inherits this lock, so two never write to the same files.
        with file_lock(folder.path / "redis.lock", _STOP_SECONDS, busy) as lock:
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
                    start_new_session=True,
                    umask=0o077,
                )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def wait_until_loaded(self) -> None:
        deadline = time.monotonic() + _LOAD_SECONDS
        while not self._answers():
            if not self.alive:
                raise SetupError(f"Redis could not start ({self._last_words()}); its log is {self._folder.log}.")
            if time.monotonic() > deadline:
                raise SetupError(f"Redis has not loaded its data after an hour; its log is {self._folder.log}.")
            time.sleep(0.01)

    def stop(self) -> None:
        """Ask Redis to stop, then cut the tether, which ends it if it has not."""
        try:
            self._process.terminate()
            self._process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
        finally:
            if self._process.stdin:
                self._process.stdin.close()
            self._process.wait()

    def _answers(self) -> bool:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(1)
            try:
                connection.connect(str(self._address))
                connection.sendall(b"PING\r\n")
                return connection.recv(64).startswith(b"+PONG")
            except OSError:
                return False

    def _last_words(self) -> str:
        lines = self._folder.log.read_text(errors="replace").strip().splitlines()
        return re.sub(r"^\d+:\w .*? [#*] ", "", lines[-1]) if lines else f"exit status {self._process.returncode}"
