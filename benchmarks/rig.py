"""The test rig: every server runs on one core, and this process, the load generator, on another."""

import os
import sys
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, asynccontextmanager, contextmanager
from itertools import count
from pathlib import Path

from msgspec import Struct

from benchmarks import usage
from benchmarks.figures import BOARDGAME, COLYSEUS, LEGAL_ON_IMAGE, ON_IMAGE, OURS_LEGAL, STORING_COLYSEUS
from benchmarks.peers import install
from benchmarks.peers.boardgame import Boardgame
from benchmarks.peers.colyseus import Colyseus
from benchmarks.toolchains import image_python
from tests.support.postgresql import PostgreSQL, postgresql_programs
from tests.support.processes import Process, free_port, is_listening
from tests.support.servers import THREEROWS, Server
from tests.support.waiting import wait_until
from threerows_cli.bench.pace import ClosedLoop, Loop
from threerows_cli.bench.table import LoadError, Table
from threerows_cli.bench.tally import Tally, play, read_logs, tally
from threerows_cli.bench.target import Target
from threerows_cli.bench.threerows import ThreeRows
from threerows_protocol.frames import Detail
from threerows_services.archive.archive import sqlite_url
from threerows_services.redis.own import running_url

_PEERS = {
    BOARDGAME: ("boardgame.js", Boardgame),
    COLYSEUS: ("colyseus.js", Colyseus),
    STORING_COLYSEUS: ("colyseus.js", Colyseus),
}


class Sample(Struct, frozen=True):
    """A stretch of play, and the CPU time that the server spent on it."""

    tally: Tally
    cpu_seconds: float
    node_seconds: float
    """The part of it that the processes which serve moves spent themselves. Nearly all the rest is Redis's."""

    @property
    def cpu_us_a_move(self) -> float:
        return self.cpu_seconds / self.tally.moves * 1e6


class Rig:
    """Starts servers in `folder`. A scenario takes `rounds` samples, each `seconds` long."""

    def __init__(self, folder: Path, rounds: int, seconds: float) -> None:
        self.rounds, self.seconds = rounds, seconds
        self._folders = (folder / str(number) for number in count())
        cores = sorted(os.sched_getaffinity(0))
        if len(cores) < 2:
            raise LoadError("The benchmarks need two cores: one for the server and one for the load generator.")
        # The first core takes most interrupts, so it goes to the generator, which has time to spare.
        self._generator_core, self._server_core = cores[0], cores[-1]
        os.sched_setaffinity(0, {self._generator_core})

    def new_folder(self) -> Path:
        return next(self._folders)

    def interleaved(self, names: Sequence[str], fewest_rounds: int = 1) -> Iterator[str]:
        """Each name once a round, with a different one going first each time."""
        for round in range(max(self.rounds, fewest_rounds)):
            first = round % len(names)
            yield from (*names[first:], *names[:first])

    @contextmanager
    def on_server_core(self) -> Iterator[None]:
        """Processes started meanwhile inherit the server's core, as do their children."""
        os.sched_setaffinity(0, {self._server_core})
        try:
            yield
        finally:
            os.sched_setaffinity(0, {self._generator_core})

    @contextmanager
    def on_both_cores(self) -> Iterator[None]:
        """For a browser, which is no load generator but the thing measured, and has several cores on any phone."""
        os.sched_setaffinity(0, {self._generator_core, self._server_core})
        try:
            yield
        finally:
            os.sched_setaffinity(0, {self._generator_core})

    @contextmanager
    def serve(self, **settings: object) -> Iterator[Server]:
        """`threerows serve` as shipped, with its own Redis, and rate limits off unless `settings` say otherwise."""
        server = Server(self.new_folder(), **settings)  # type: ignore[arg-type]
        with self._running(server):
            yield server.wait_until_listening()
            if tracebacks := server.new_tracebacks():
                raise LoadError(f"The server logged an error:\n{tracebacks[0]}")

    @contextmanager
    def databases(self) -> Iterator[dict[str, str]]:
        """By name, the URL of an empty SQLite file, and of a PostgreSQL on the server's core if one is installed."""
        urls = {"SQLite": sqlite_url(self.new_folder() / "archive.sqlite3")}
        with ExitStack() as stack:
            if postgresql_programs():
                with self.on_server_core():
                    urls["PostgreSQL"] = stack.enter_context(PostgreSQL(durable=True)).url
            yield urls

    def beside(self, server: Server) -> AbstractContextManager[Server]:
        """A second node on the same store."""
        return self.serve(redis_url=redis_url(server), archive_url=archive_url(server))

    @asynccontextmanager
    async def contender(self, name: str) -> AsyncIterator[tuple[Process, Target]]:
        """A fresh server of any kind."""
        if name not in _PEERS:
            python = image_python() if name in (ON_IMAGE, LEGAL_ON_IMAGE) else sys.executable
            with self.serve(program=(python, *THREEROWS[1:])) as server:
                detail: Detail = "legal" if name in (OURS_LEGAL, LEGAL_ON_IMAGE) else "view"
                async with ThreeRows(server.url, detail=detail) as target:
                    yield server, target
            return
        script, kind = _PEERS[name]
        port = free_port()
        command = [str(part) for part in (install.node(), install.FOLDER / script, port)]
        if name == STORING_COLYSEUS:
            command[:0] = sys.executable, "-P", str(install.FOLDER / "with_redis.py")
        peer = Process(command, self.new_folder(), os.environ | {"NODE_ENV": "production"})
        with self._running(peer):
            wait_until(lambda: is_listening(port) or not peer.alive, f"{name} to listen", 60)
            if not peer.alive:
                raise LoadError(f"{name} did not start:\n{peer.logs()}")
            async with kind(f"http://127.0.0.1:{port}") as peer_target:
                yield peer, peer_target

    async def warm_up(self, target: Target, tables: Sequence[Table]) -> None:
        """Node's compiler needs about four seconds of load. Python has only caches to fill."""
        await play(ClosedLoop(tables, min(self.seconds, 1 if isinstance(target, ThreeRows) else 4)))

    @contextmanager
    def _running(self, process: Process) -> Iterator[None]:
        with self.on_server_core():
            process.launch()
        try:
            yield
        finally:
            process.close()


async def measure(target: Target, loop: Loop, *servers: Process) -> Sample:
    """Play, then check the logs. A lost move or a failed table spoils the figures, so it raises."""
    cpu = -sum(usage.cpu_seconds(server.pid) for server in servers)
    own = -sum(usage.own_cpu_seconds(server.pid) for server in servers)
    stretch = await play(loop)
    own += sum(usage.own_cpu_seconds(server.pid) for server in servers)
    cpu += sum(usage.cpu_seconds(server.pid) for server in servers)
    result = tally(stretch, await read_logs(target, loop.tables))
    if result.lost or result.failures or not result.moves:
        raise LoadError(f"The run is void: {result}")
    return Sample(result, cpu, own)


def archive_url(server: Server) -> str:
    return sqlite_url(Path(str(server.settings["data_dir"])) / "archive" / "archive.sqlite3")


def redis_url(server: Server) -> str:
    """Where the Redis that a server runs for itself listens."""
    url = running_url(Path(str(server.settings["data_dir"])))
    if url is None:
        raise LoadError("The server's Redis is not running.")
    return url
