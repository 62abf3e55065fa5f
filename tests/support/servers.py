"""`threerows serve` as a subprocess."""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from tests.support.processes import Process, free_port, is_listening
from tests.support.waiting import wait_until

THREEROWS = (sys.executable, "-m", "threerows_cli")


def environment(settings: Mapping[str, object]) -> dict[str, str]:
    """Our environment with exactly these settings, by their lower-case names. `None` leaves one at its default."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("THREEROWS_")}
    return inherited | {
        f"THREEROWS_{name.upper()}": str(value) for name, value in settings.items() if value is not None
    }


class Server(Process):
    """One node. It keeps its port when it is started again."""

    def __init__(self, folder: Path, program: Sequence[str | Path] = THREEROWS, **settings: object) -> None:
        self.settings = {"port": free_port(), "data_dir": folder / "data", "rate_limits": False} | settings
        super().__init__([*program, "serve"], folder, environment(self.settings))
        self.prefix = settings.get("prefix") or "threerows"
        self.url = ""
        self._printed = 0
        self._checked = 0

    @property
    def port(self) -> int:
        return int(self.url.rpartition(":")[2])

    def start(self) -> "Server":
        """Returns once the server has printed its address and listens there."""
        self.launch()
        return self.wait_until_listening()

    def wait_until_listening(self) -> "Server":
        self.url = wait_until(self._announced_url, "the server to print its address", 90)
        self._printed = self.output().rindex(self.url) + len(self.url)
        self.env = environment(self.settings | {"port": self.port})
        host = str(self.settings.get("host") or "127.0.0.1")
        wait_until(lambda: self._running() and is_listening(self.port, host), "the server to listen", 90)
        return self

    def new_tracebacks(self) -> list[str]:
        """Each traceback logged since the last call, with a little of what follows it."""
        logs = self.logs()
        fresh, self._checked = logs[self._checked :], len(logs)
        return [fresh[found.start() :][:4000].replace("\\n", "\n") for found in re.finditer(r"Traceback \(most", fresh)]

    def _announced_url(self) -> str | None:
        self._running()
        found = re.search(r"(http://\S+:\d+)\D", self.output()[self._printed :])
        return found[1] if found else None

    def _running(self) -> bool:
        if not self.alive:
            raise RuntimeError(f"The server exited with status {self.wait()}:\n{self.output()}{self.logs()}")
        return True
