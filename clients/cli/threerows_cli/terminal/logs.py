"""Where a log comes from: a file, standard input or a table's link."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from threerows_cli.terminal.links import Link, table_link
from threerows_cli.terminal.text import Failure
from threerows_protocol.log_files import Log, UnreadableLog, only_log, read_log, read_logs

_TABLE_ID = re.compile(r"[a-z0-9]{20}")  # no looser, or a mistyped file name would be asked of a server


def link_in(source: str, server: str | None = None) -> Link | None:
    """The table that `source` names, unless it is a file. With a `server`, a bare id names one too."""
    if "://" in source:
        return table_link(source)
    if source == "-" or os.path.exists(source):
        return None
    if re.match(r"[\w.-]+:\d+/", source):
        return table_link(source)
    return Link(server, source) if server and _TABLE_ID.fullmatch(source) else None


def load(source: str) -> Log:
    """The one log in a file, at a table's link, or on standard input for `-`."""
    with _as_failure():
        return only_log(load_each(source))


def load_each(source: str, server: str | None = None) -> Iterator[Log]:
    """Every log there, one at a time, so that an export of any size can be read."""
    if link := link_in(source, server):
        from threerows_cli.terminal.online import download_log

        yield parse(download_log(link))
        return
    try:
        with nullcontext(sys.stdin.buffer) if source == "-" else open(source, "rb") as file, _as_failure():
            yield from read_logs(file)
    except OSError as error:
        raise Failure(f"Cannot read {source}: {error.strerror}. Give a log file or a table's link.") from None


def parse(saved: bytes) -> Log:
    with _as_failure():
        return read_log(saved)


@contextmanager
def _as_failure() -> Iterator[None]:
    try:
        yield
    except UnreadableLog as error:
        raise Failure(str(error)) from None
