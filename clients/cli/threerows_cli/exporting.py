"""What `threerows export` and `threerows admin export` share: their filters, and writing the logs."""

import os
import re
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import click

from threerows_cli.terminal.text import Failure, counted
from threerows_domain.games import GAMES

Decorated = TypeVar("Decorated", bound=Callable[..., Any])

_SHORTEST_MILLISECONDS = 11
"""Digits. Fewer are a date such as 20260131, or seconds given by mistake."""


def _milliseconds(context: click.Context, option: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    if text.isdecimal() and (len(text) >= _SHORTEST_MILLISECONDS or text == "0"):
        return int(text)
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        raise click.BadParameter(
            "give a date such as 2026-01-31, with a time if you like, or Unix milliseconds"
        ) from None
    return max(0, int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000))


FILE = click.Path(dir_okay=False, path_type=Path)
_OPTIONS = (
    click.option("--output", "-o", type=FILE, help="[default: standard output]"),
    click.option("--game", type=click.Choice(list(GAMES), case_sensitive=False), help="Only this game."),
    click.option("--player", metavar="ID", help="Only tables at which this player played."),
    click.option("--rated/--no-rated", default=None, help="Only rated tables, or only the others."),
    click.option("--bots/--no-bots", default=None, help="Only tables with built-in bots, or only the others."),
    click.option(
        "--since", metavar="TIME", callback=_milliseconds, help="Ended at or after this date or time, in UTC."
    ),
    click.option("--until", metavar="TIME", callback=_milliseconds, help="Ended before this one."),
)


def export_options(command: Decorated) -> Decorated:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


async def write_logs(logs: AsyncIterator[bytes], path: Path | None) -> None:
    """A file appears only once it is whole."""
    count = 0
    with replacing(path) as file:
        async for log in logs:
            file.write(log)
            count += 1
    report(count, path)


def report(count: int, path: Path | None) -> None:
    click.echo(f"Exported {counted(count, 'log')}{f' to {path}' if path else ''}", err=True)


@contextmanager
def replacing(path: Path | None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block succeeds. With no path, standard output."""
    if path is None:
        yield sys.stdout.buffer
        return
    # A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    draft = path if path.exists() and not path.is_file() else path.with_name(f".{path.name}.part")
    with _writing(path):
        try:
            with draft.open("wb") as file:
                yield file
                if draft != path:
                    file.flush()
                    os.fsync(file.fileno())
            if draft != path:
                draft.replace(path)
        finally:
            if draft != path:
                draft.unlink(missing_ok=True)


def append(log: bytes, path: Path | None) -> None:
    """When this returns, the log is on disk, once: it goes on from whatever part of it a crash left there."""
    if path is None or (path.exists() and not path.is_file()):
        with replacing(path) as file:
            file.write(log)
            file.flush()
        return
    with _writing(path):
        size = path.stat().st_size if path.exists() else 0
        try:
            with path.open("a+b") as file:
                file.seek(max(0, size - len(log)))
                file.write(_rest_of(log, file.read()))
                file.flush()
                os.fsync(file.fileno())
        except BaseException:
            os.truncate(path, size)
            raise


def _rest_of(log: bytes, tail: bytes) -> bytes:
    """What must follow a file's last bytes for it to end with the log."""
    for line in re.finditer(rb"(?m)^", tail):
        if log.startswith(memoryview(tail)[line.start() :]):
            return log[len(tail) - line.start() :]
    return b"\n" + log


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Failure(f"Cannot write {path}: {error.strerror}.") from None
