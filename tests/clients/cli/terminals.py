"""Running `threerows` as a user does: in this process, behind pipes, or on a terminal of 80 by 24."""

import json
import os
import pty
import re
import select
import subprocess
from pathlib import Path

from click.testing import CliRunner

from tests.support.servers import THREEROWS, environment
from tests.support.waiting import wait_until
from threerows_cli.main import main

FIXTURES = Path(__file__).parents[2] / "fixtures" / "format-1"
ESCAPE_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def invoke(*arguments, **how):
    """A traceback fails the test."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **how)


def saved(folder, log):
    path = folder / "log.jsonl"
    path.write_text("".join(json.dumps(event) + "\n" for event in log))
    return path


class Terminal:
    """A running command. With `script` its input and output are pipes; otherwise they are a terminal."""

    def __init__(self, arguments, settings, script=None):
        env = environment(settings) | {"TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24", "PYTHONUTF8": "1"}
        env = {name: value for name, value in env.items() if name not in ("NO_COLOR", "FORCE_COLOR")}
        self.end, far_end = pty.openpty() if script is None else os.pipe()
        stdin = far_end if script is None else subprocess.PIPE
        command = [*THREEROWS, *map(str, arguments)]
        self.process = subprocess.Popen(command, stdin=stdin, stdout=far_end, stderr=far_end, env=env)
        os.close(far_end)
        self.raw = b""
        self._read_to = 0
        if script is not None:
            self.process.stdin.write(script.encode())
            self.process.stdin.close()

    @property
    def text(self):
        while select.select([self.end], [], [], 0)[0]:
            try:
                chunk = os.read(self.end, 65536)
            except OSError:  # how Linux says that a terminal's other end is closed
                break
            if not chunk:
                break
            self.raw += chunk
        return ESCAPE_CODE.sub("", self.raw.decode(errors="replace"))

    def expect(self, pattern):
        """The next match after the last one."""
        found = self._wait(lambda: re.compile(pattern, re.DOTALL).search(self.text, self._read_to), pattern)
        self._read_to = found.end()
        return found

    def press(self, keys):
        os.write(self.end, keys.encode())

    def exit_status(self):
        self._wait(lambda: self.text and self.process.poll() is not None, "the command to end")
        assert "Traceback" not in self.text
        return self.process.returncode

    def _wait(self, condition, what):
        try:
            return wait_until(condition, what, 60)
        except TimeoutError as error:
            error.add_note(self.text[-4000:])
            raise

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.end)
