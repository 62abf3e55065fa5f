"""The folder in which the terminal keeps things between runs."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile

from platformdirs import user_config_path

from threerows_cli.terminal.text import Failure


def config_home() -> Path:
    return Path(os.environ.get("THREEROWS_CONFIG_DIR") or user_config_path("threerows", appauthor=False))


def file_name(text: str) -> str:
    """A safe name for what a server or a log calls something."""
    return sha256(text.encode()).hexdigest()[:20]


def save_privately(path: Path, content: bytes) -> None:
    """Whole or not at all, and readable by its owner alone."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    Path(file.name).replace(path)


@contextmanager
def reporting(action: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}"
        raise Failure(f"Cannot {action} ({cause}). THREEROWS_CONFIG_DIR can name another folder.") from None
