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
from typing import Any

import docker
import psycopg

from tests.support.processes import Process, free_port, is_listening
from tests.support.shared_redis import ROOT
from tests.support.waiting import wait_until

PASSWORD = "p@ss/w:rd"
LOGIN = "cards:p%40ss%2Fw%3Ard"
PGBOUNCER = shutil.which("pgbouncer", path=f"{os.environ.get('PATH')}:/usr/sbin")


def postgresql_programs() -> Path | None:
    """The folder of `initdb` and `postgres`, which Debian keeps off the PATH."""
    on_path = shutil.which("initdb")
    return Path(on_path).resolve().parent if on_path else max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)


def new_database(server_url: str, how: str = "") -> str:
    """The URL of a new, empty database on that server. `how` is the rest of `CREATE DATABASE`."""
    name = f"test{secrets.token_hex(4)}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} {how}")
    return f"{server_url.rpartition('/')[0]}/{name}"


def _unprivileged_folder() -> tuple[Path, list[str]]:
    """And what to put before a command: PostgreSQL and PgBouncer refuse root, and pytest's folders are private."""
    folder = Path(tempfile.mkdtemp(prefix="threerows-postgresql-"))
    if os.geteuid():
        return folder, []
    shutil.chown(folder, "nobody")
    return folder, ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]


class PostgreSQL(Process):
    """One server on loopback and on a socket in its `folder`, which can be crashed and started again.

    With `standby_of` it is a copy of that running server, and follows it asynchronously.
    """

    def __init__(self, *, durable: bool = False, standby_of: "PostgreSQL | None" = None) -> None:
        programs = postgresql_programs()
        assert programs, "needs PostgreSQL"
        folder, as_user = _unprivileged_folder()
        (folder / "password").write_text(PASSWORD)
        if standby_of:
            create = f"pg_basebackup --no-sync --checkpoint=fast --write-recovery-conf -D data -d {standby_of.url}"
        else:
            create = "initdb --no-sync -U cards --auth=scram-sha-256 --pwfile=password --encoding=UTF8 --no-locale data"
        program, *arguments = create.split()
        subprocess.run([*as_user, programs / program, *arguments], cwd=folder, check=True, capture_output=True)
        self.primary, self.port = standby_of, free_port()
        self.url = f"postgresql://{LOGIN}@127.0.0.1:{self.port}/postgres"
        options = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", folder, *([] if durable else ["-F"])]
        super().__init__([*as_user, programs / "postgres", *options, "-c", "wal_keep_size=256MB"], folder)

    def ask(self, statement: str) -> Any:
        """The first value of the first row, if there is one."""
        with psycopg.connect(self.url, autocommit=True) as connection:
            done = connection.execute(statement)
            return next(iter(done), [None])[0] if done.description else None

    def catch_up(self) -> None:
        """Returns once this standby has all that its primary has committed. It ends a `lag`."""
        self._follow(self.primary.url)
        position = self.primary.ask("SELECT pg_current_wal_flush_lsn()")
        wait_until(lambda: self.ask(f"SELECT pg_last_wal_replay_lsn() >= '{position}'"), "the standby to catch up")

    def lag(self) -> None:
        """Catch up, and then receive nothing more: `promote` would lose whatever the primary commits from now on."""
        self.catch_up()
        self._follow("")
        wait_until(lambda: not self.ask("SELECT pid FROM pg_stat_wal_receiver"), "the standby to disconnect")

    def promote(self) -> None:
        """Returns once this standby takes writes. Its old primary is left as it is."""
        assert self.ask("SELECT pg_promote()")

    def _follow(self, url: str) -> None:
        self.ask(f"ALTER SYSTEM SET primary_conninfo = '{url}'")
        self.ask("SELECT pg_reload_conf()")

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
def pgbouncer(server: PostgreSQL) -> Iterator[str]:
    """The URL of a PgBouncer in transaction mode. Its clients share one session, and so meet each other's state."""
    (folder, as_user), port = _unprivileged_folder(), free_port()
    (folder / "users").write_text(f'"cards" "{PASSWORD}"\n')
    (folder / "pgbouncer.ini").write_text(
        f"[databases]\n* = host=127.0.0.1 port={server.port}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = scram-sha-256\nauth_file = users\npool_mode = transaction\ndefault_pool_size = 1\n"
    )
    process = Process([*as_user, PGBOUNCER, "pgbouncer.ini"], folder)
    try:
        process.launch()
        wait_until(lambda: is_listening(port), "PgBouncer")
        yield f"postgresql://{LOGIN}@127.0.0.1:{port}/postgres"
    finally:
        process.close()
        shutil.rmtree(folder)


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
