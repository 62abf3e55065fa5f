"""A real PostgreSQL for the tests: compose's image where Docker can run it, or else the one that is installed."""

import os
import re
import secrets
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import docker
import psycopg

from tests.support.processes import Process, free_port
from tests.support.shared_redis import ROOT
from tests.support.waiting import wait_until

PASSWORD = "p@ss/w:rd"


def postgresql_programs() -> Path | None:
    """The folder of `initdb` and `postgres`, which Debian keeps off the PATH."""
    on_path = shutil.which("initdb")
    return Path(on_path).resolve().parent if on_path else max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)


def new_database(server_url: str) -> str:
    """The URL of a new, empty database on that server."""
    name = f"test{secrets.token_hex(4)}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{server_url.rpartition('/')[0]}/{name}"


class PostgreSQL(Process):
    """One server on loopback, which can be crashed and started again."""

    def __init__(self, *, durable: bool = False) -> None:
        programs = postgresql_programs()
        assert programs, "needs PostgreSQL"
        # PostgreSQL will not run as root, and no other user may enter pytest's own folders.
        folder = Path(tempfile.mkdtemp(prefix="threerows-postgresql-"))
        as_user = []
        (folder / "password").write_text(PASSWORD)
        if os.geteuid() == 0:
            shutil.chown(folder, "nobody")
            as_user = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
        create = "--no-sync --username=cards --auth=scram-sha-256 --pwfile=password --encoding=UTF8 --no-locale data"
        subprocess.run([*as_user, programs / "initdb", *create.split()], cwd=folder, check=True, capture_output=True)
        self.port = free_port()
        self.url = f"postgresql://cards:p%40ss%2Fw%3Ard@127.0.0.1:{self.port}/postgres"
        options = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", *([] if durable else ["-F"])]
        super().__init__([*as_user, programs / "postgres", *options], folder)

    def __enter__(self) -> "PostgreSQL":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.remove()

    def remove(self) -> None:
        self.crash()
        self.close()
        shutil.rmtree(self.folder)

    def start(self) -> None:
        self.launch()
        wait_until(self._answers, "PostgreSQL", 90)

    def crash(self) -> None:
        """Every process ends at once, with no checkpoint, so the next start must recover."""
        if self.alive:
            self.signal(signal.SIGQUIT)
            self.wait()

    def _answers(self) -> bool:
        if not self.alive:
            raise RuntimeError(f"PostgreSQL exited:\n{self.logs()[-2000:]}")
        with suppress(psycopg.OperationalError), psycopg.connect(self.url, connect_timeout=2):
            return True
        return False


@contextmanager
def shared_postgresql() -> Iterator[str | None]:
    """A server's URL, or `None` if this machine can run none."""
    with ExitStack() as stack:
        yield _in_docker(stack) or (stack.enter_context(PostgreSQL()).url if postgresql_programs() else None)


def _in_docker(stack: ExitStack) -> str | None:
    from testcontainers.community.postgres import PostgresContainer

    image = re.findall(r"image: (postgres:\S+)", (ROOT / "docker-compose.yml").read_text())[0]
    try:
        return stack.enter_context(PostgresContainer(image, driver=None)).get_connection_url()
    except (docker.errors.DockerException, OSError):  # no engine, or one that cannot pull
        return None
