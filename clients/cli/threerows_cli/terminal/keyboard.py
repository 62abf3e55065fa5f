"""Keys and lines from standard input, without blocking the event loop."""

import asyncio
import codecs
import os
import re
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any

import click

END_OF_INPUT = "\x04"

_LONGEST_LINE = 200
_KEY = re.compile(r"\x1b\[[0-9;]*[A-Za-z~]|\x1bO[A-Z]|.", re.DOTALL)
_NAMES = {"\r": "\n", "\x7f": "\b"} | {
    f"\x1b{lead}{code}": name
    for name, codes in {
        "up": ["A", "5~"],
        "down": ["B", "6~"],
        "right": ["C"],
        "left": ["D"],
        "home": ["H", "1~", "7~"],
        "end": ["F", "4~", "8~"],
    }.items()
    for code in codes
    for lead in "[O"
}


def has_keyboard() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def ask(question: str, **how: Any) -> Any:
    """`click.prompt`, which blocks: so the event loop, which would take Ctrl-C and act on it later, must not."""
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return click.prompt(question, err=True, **how)
    finally:
        signal.signal(signal.SIGINT, handler)


@contextmanager
def single_keys() -> Iterator[None]:
    """Keys arrive as they are pressed, and are not echoed. Ctrl-C still interrupts."""
    if sys.platform == "win32":
        yield
        return
    import termios
    import tty

    before = termios.tcgetattr(0)
    tty.setcbreak(0, termios.TCSANOW)
    try:
        yield
    finally:
        termios.tcsetattr(0, termios.TCSANOW, before)


class Keyboard:
    """Reads only when asked, so a script's lines wait in their pipe. A cancelled read loses nothing."""

    def __init__(self) -> None:
        self.typed = ""
        """The line so far."""
        self._keys: deque[str] = deque()
        self._reading: asyncio.Future[bytes] | None = None
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    async def key(self) -> str:
        """A character, or the name of a key such as `left`."""
        while not self._keys:
            self._reading = self._reading or _read_in_background()
            chunk = await asyncio.shield(self._reading)
            self._reading = None
            text = self._decoder.decode(chunk).replace("\r\n", "\n") if chunk else END_OF_INPUT
            self._keys.extend(_NAMES.get(key, key) for key in _KEY.findall(text))
        return self._keys.popleft()

    def edit(self, key: str) -> str | None:
        """Apply a key to the line, and give the line if that finishes it. The end of input says `quit`."""
        if key in ("\n", END_OF_INPUT):
            line, self.typed = self.typed, ""
            return line if line or key == "\n" else "quit"
        if key == "\b":
            self.typed = self.typed[:-1]
        elif key in ("\x15", "\x1b"):  # Ctrl-U and Escape
            self.typed = ""
        elif len(key) == 1 and (key.isprintable() or key == "\t") and len(self.typed) < _LONGEST_LINE:
            self.typed += key.replace("\t", " ")
        return None


def _read_in_background() -> asyncio.Future[bytes]:
    """On a daemon thread, because an executor's would keep the program from ending until a key is pressed."""
    chunk: Future[bytes] = Future()

    def read() -> None:
        try:
            chunk.set_result(
                click.getchar().encode() if sys.platform == "win32" and has_keyboard() else os.read(0, 1024)
            )
        except (OSError, EOFError, KeyboardInterrupt):
            chunk.set_result(b"")

    threading.Thread(target=read, daemon=True).start()
    return asyncio.wrap_future(chunk)
