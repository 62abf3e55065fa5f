"""Child processes that never outlive the test run, on ports that stay theirs."""

import os
import random
import signal
import socket
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

# The shell becomes the program, and leaves a watcher that kills their group when our end of the pipe closes.
_TETHER = 'exec 3<&0 </dev/null; { read -r _ <&3; kill -s KILL 0; } >/dev/null 2>&1 & exec "$@" 3<&-'

# A TCP port is reserved against other test processes by holding the UDP port of the same number.
_reservations: list[socket.socket] = []


def free_port() -> int:
    """A loopback port below the range that outgoing connections use, so that it is still free after a restart."""
    for port in random.SystemRandom().sample(range(12000, 32000), 100):
        reservation = socket.socket(type=socket.SOCK_DGRAM)
        try:
            reservation.bind(("127.0.0.1", port))
            with socket.socket() as probe:
                probe.bind(("127.0.0.1", port))
        except OSError:
            reservation.close()
        else:
            _reservations.append(reservation)
            return port
    raise OSError("No free port")


def is_listening(port: int, host: str = "127.0.0.1") -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


class Process:
    """A program that can be killed and started again. Its output is appended to files in `folder`."""

    def __init__(self, command: Sequence[str | Path], folder: Path, env: Mapping[str, str] | None = None) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.command, self.folder, self.env = command, folder, env
        self._runs: list[subprocess.Popen[bytes]] = []

    def launch(self) -> None:
        with (self.folder / "stdout").open("ab") as stdout, (self.folder / "stderr").open("ab") as stderr:
            run = subprocess.Popen(
                ["/bin/sh", "-c", _TETHER, "tether", *self.command],
                cwd=self.folder,
                env=self.env,
                stdin=subprocess.PIPE,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
        self._runs.append(run)

    @property
    def pid(self) -> int:
        return self._runs[-1].pid

    @property
    def alive(self) -> bool:
        return bool(self._runs) and self._runs[-1].poll() is None

    def children_running(self, module: str) -> list[int]:
        """Linux only."""
        found = []
        for child in Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text().split():
            with suppress(OSError):
                if module.encode() in Path(f"/proc/{child}/cmdline").read_bytes():
                    found.append(int(child))
        return found

    def signal(self, number: int) -> None:
        self._runs[-1].send_signal(number)

    def wait(self, timeout: float = 40) -> int:
        """The exit status."""
        return self._runs[-1].wait(timeout)

    def kill(self) -> None:
        """SIGKILL to the program alone: what becomes of its children is its own business."""
        self.signal(signal.SIGKILL)
        self.wait()

    def stop(self) -> int:
        """SIGTERM; gives the exit status."""
        self.signal(signal.SIGTERM)
        return self.wait()

    def close(self) -> None:
        """End the program and all that it started."""
        for run in self._runs:
            if run.stdin and not run.stdin.closed:
                with suppress(ProcessLookupError, PermissionError):  # gone already; macOS says the latter
                    os.killpg(run.pid, signal.SIGKILL)
                run.stdin.close()
            run.wait()

    def output(self) -> str:
        """Standard output so far, over all runs."""
        return (self.folder / "stdout").read_text(errors="replace")

    def logs(self) -> str:
        """Standard error so far, over all runs."""
        return (self.folder / "stderr").read_text(errors="replace")
