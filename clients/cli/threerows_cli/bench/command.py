"""`threerows bench`: play many games against a server, and say how it coped."""

import asyncio
import math
import sys
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

import click
import httpx
from msgspec import json

from threerows_cli.bench.pace import ClosedLoop, Loop, OpenLoop
from threerows_cli.bench.table import LoadError, Table
from threerows_cli.bench.tally import Tally, play, read_logs, tally
from threerows_cli.bench.threerows import ThreeRows
from threerows_protocol.frames import Detail

BUSY_GENERATOR = 0.9
"""Above this share of a core, the generator may be what limits the figures."""

_SPARE_FILES = 64

T = TypeVar("T")


def _address(context: click.Context, parameter: click.Parameter, text: str) -> str:
    with suppress(httpx.InvalidURL):
        url = httpx.URL(text)
        plain = not (url.query or url.fragment or url.userinfo) and 0 <= (url.port or 0) < 2**16
        if url.scheme in ("http", "https") and url.host and plain:
            return str(url)
    raise click.BadParameter("give the server's address, as in http://HOST:PORT or https://HOST.")


def _number(context: click.Context, parameter: click.Parameter, value: float | None) -> float | None:
    if value is not None and math.isnan(value):  # NaN passes every range check
        raise click.BadParameter("give a number.")
    return value


@click.command(context_settings={"show_default": True})
@click.argument("url", callback=_address)
@click.option("--tables", type=click.IntRange(1, 10_000), default=200, help="Tables in play, two sockets each.")
@click.option("--seconds", type=click.FloatRange(0.1, 600), default=10, callback=_number, help="How long to measure.")
@click.option("--warm-up", type=click.FloatRange(0, 60), default=2, callback=_number, help="Seconds of play first.")
@click.option(
    "--rate",
    type=click.FloatRange(0.01, 1000),
    callback=_number,
    help="Moves a second at each table, on a timetable (open loop). Without it, tables move as fast as they can.",
)
@click.option("--detail", type=click.Choice(["view", "legal"]), default="view", help="What the sockets' updates hold.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as one JSON object.")
def bench(
    url: str, tables: int, seconds: float, warm_up: float, rate: float | None, detail: Detail, as_json: bool
) -> None:
    """Put your own server under load, and measure it.

    Plays East-West at private tables on the server at URL, then reads their logs and counts only the moves found
    there. Start the server with THREEROWS_RATE_LIMITS=false. The players and the logs stay in its store for good.

    Exits with 1 if a move was lost or a table failed.
    """
    try:
        allow_sockets(2 * tables)
        result = run(_measure(url, tables, seconds, warm_up, rate, detail))
    except LoadError as error:
        raise click.ClickException(_printable(str(error))) from None
    click.echo(json.encode(result).decode() if as_json else _describe(result))
    if result.generator_cpu > BUSY_GENERATOR:
        _say("The generator was nearly out of CPU, so the server may do better. Run several, on more cores.")
    for cause, count in result.failures.items():
        _say(f"{count:,} of {tables:,} tables stopped early: {cause}")
    if result.lost or result.failures:
        sys.exit(1)


async def _measure(url: str, count: int, seconds: float, warm_up: float, rate: float | None, detail: Detail) -> Tally:
    def loop(tables: list[Table], seconds: float) -> Loop:
        return OpenLoop(tables, seconds, rate) if rate else ClosedLoop(tables, seconds)

    async with ThreeRows(url, detail=detail) as server:
        try:
            _say(f"Opening {count:,} tables")
            tables = await server.open(count)
            _say(f"Playing for {warm_up:g} + {seconds:g} s")
            if warm_up:
                await play(loop(tables, warm_up))
            stretch = await play(loop(tables, seconds))
            if finished := sum(table.played == table.length for table in tables):
                _say(f"{finished:,} of {count:,} tables played their last hand before the end. Use more tables.")
            _say("Reading the logs")
            return tally(stretch, await read_logs(server, tables))
        finally:
            try:
                await server.resign()
            except LoadError:
                _say("Some tables could not be ended. The server will end them once they count as idle.")


def _describe(result: Tally) -> str:
    delays = f"p50 {result.p50_ms:,.1f} ms, p99 {result.p99_ms:,.1f} ms, worst {result.max_ms:,.1f} ms"
    return "\n".join(
        [
            f"Moves a second    {result.moves_per_second:,.0f}",
            f"Moves in the log  {result.moves:,} in {result.seconds:.1f} s, {result.lost:,} lost",
            f"To the opponent   {delays if result.moves else 'no move arrived'}",
            f"Generator's CPU   {result.generator_cpu:.0%} of one core",
        ]
    )


def _say(text: str) -> None:
    click.echo(_printable(text), err=True)


def _printable(text: str) -> str:
    """A message may quote the server, which must not get to control the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text[:500])


def allow_sockets(count: int) -> None:
    """Raise this process's limit on open files, or say that it cannot go high enough."""
    if sys.platform == "win32":
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    needed = count + _SPARE_FILES
    if soft != resource.RLIM_INFINITY and soft < needed:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))
        except (OSError, ValueError):
            raise LoadError(f"{count:,} sockets need `ulimit -n {needed}`, and the hard limit is {hard}.") from None


def run(work: Coroutine[Any, Any, T]) -> T:
    """Run on uvloop, where there is one."""
    if sys.platform == "win32":
        return asyncio.run(work)
    import uvloop

    return uvloop.run(work)
