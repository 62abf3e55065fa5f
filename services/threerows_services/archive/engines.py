"""From `--archive-url` to a SQLAlchemy engine whose commits are durable and whose waits are bounded."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL, Engine, QueuePool, create_engine, make_url
from sqlalchemy.exc import ArgumentError

from threerows_services.errors import SetupError

_SQLITE_BUSY_SECONDS = 20
_SQLITE_PAGE_BYTES = 16384  # a hand is nearly half of the usual 4,096, which would leave much of each page empty
_POSTGRESQL_DEFAULTS = {
    "application_name": "threerows",
    "connect_timeout": "3",
    "keepalives_idle": "10",
    "keepalives_interval": "3",
    "keepalives_count": "3",
    "tcp_user_timeout": "20000",
}


def read_archive_url(text: str) -> URL:
    expected = "The archive's URL must be sqlite:///FILE or postgresql://USER:PASSWORD@HOST/DATABASE."
    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        raise SetupError(expected) from None
    if url.get_backend_name() in ("postgresql", "postgres"):
        return url.set(drivername="postgresql")
    if url.drivername != "sqlite" or url.host or url.query or url.database in (None, "", ":memory:"):
        raise SetupError(expected)
    return url.set(database=os.path.abspath(os.path.expanduser(url.database or "")))


def shown(url: URL) -> str:
    """The URL without its password or options, for messages."""
    return f"sqlite:///{url.database}" if url.drivername == "sqlite" else url.set(query={}).render_as_string()


def engine_for(url: URL) -> Engine:
    """Connects only when it is used. Each statement commits by itself, unless a transaction is asked for."""
    if url.drivername == "postgresql":
        url = url.set(drivername="postgresql+psycopg", query={**_POSTGRESQL_DEFAULTS, **url.query})
        return create_engine(url, isolation_level="AUTOCOMMIT", hide_parameters=True)

    def connect() -> sqlite3.Connection:
        # With mode=rw, a file that has gone is an error, and not the start of an empty archive.
        address = f"{Path(url.database or '').as_uri()}?mode=rw"
        connection = sqlite3.connect(address, timeout=_SQLITE_BUSY_SECONDS, uri=True, check_same_thread=False)
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA fullfsync = ON")
        return connection

    return create_engine(
        "sqlite://", creator=connect, poolclass=QueuePool, isolation_level="AUTOCOMMIT", hide_parameters=True
    )


def create_sqlite_file(path: Path) -> None:
    """Only its owner can read it, since it holds private tables. In WAL mode, reads never wait for a write."""
    if path.exists():
        return
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.touch(0o600)
        with closing(sqlite3.connect(draft)) as connection:
            connection.execute(f"PRAGMA page_size = {_SQLITE_PAGE_BYTES}")
            connection.execute("PRAGMA journal_mode = WAL")
        os.link(draft, path)  # unlike a rename, this cannot replace a file that another worker has just made
    except FileExistsError:
        pass
    finally:
        draft.unlink(missing_ok=True)
