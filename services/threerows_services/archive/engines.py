"""From `--archive-url` to a SQLAlchemy engine whose commits are durable and whose waits are bounded."""

import os
import re
import sqlite3
from contextlib import closing
from itertools import cycle
from pathlib import Path
from urllib.parse import parse_qsl, quote, unquote, urlencode

from sqlalchemy import URL, Engine, ExceptionContext, QueuePool, create_engine, event

from threerows_services.errors import SetupError
from threerows_services.urls import split_login

_FORMS = "sqlite:///FILE or postgresql://USER:PASSWORD@HOST/DATABASE"
_READ_ONLY = "25006"
_CONNECTION_SECONDS = 60  # after a failover, how long a connection that only reads can stay on the old server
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
    """For PostgreSQL, the result's `query` holds all of libpq's options: the host, user and database too."""
    scheme, _, address = text.strip().partition("://")
    try:
        if scheme.partition("+")[0] in ("postgresql", "postgres"):
            return URL.create("postgresql", query=_libpq_options(address))
    except ValueError as error:
        raise SetupError(f"The archive's URL is wrong: {error}. It must be {_FORMS}.") from None
    path = unquote(address[1:])
    if scheme != "sqlite" or not address.startswith("/") or "?" in address or path in ("", ":memory:"):
        raise SetupError(f"The archive's URL must be {_FORMS}.")
    return URL.create("sqlite", database=os.path.abspath(os.path.expanduser(path)))


def _libpq_options(address: str) -> dict[str, str]:
    """The errors quote no part of the URL, since a misplaced password could be any of them."""
    from psycopg import ProgrammingError, conninfo, pq  # SQLite never loads it

    user, password, rest = split_login(address, (option.keyword.decode() for option in pq.Conninfo.get_defaults()))
    place, _, query = rest.partition("?")
    # libpq takes neither a space nor a second = as it is.
    query = urlencode(parse_qsl(query.replace("+", "%2B"), keep_blank_values=True), quote_via=quote)
    try:
        read = conninfo.conninfo_to_dict(f"postgresql://{place}?{query}")
    except ProgrammingError:
        raise ValueError("it has an option that libpq does not know, or a malformed host") from None
    if not re.fullmatch("[0-9,]*", str(read.get("port", ""))):
        raise ValueError("a port is not a number")
    return {name: str(value) for name, value in ({"user": user, "password": password} | read).items() if value}


def shown(url: URL) -> str:
    """The URL without its password or options, for messages."""
    if url.drivername == "sqlite":
        return f"sqlite:///{url.database}"
    user, password, hosts, ports, name = (
        str(url.query.get(part, "")) for part in ("user", "password", "host", "port", "dbname")
    )
    login = f"{user}{':***' if password else ''}@" if user else ""
    places = zip(hosts.split(","), cycle(ports.split(",")))
    return f"postgresql://{login}{','.join(f'{host}:{port}' if port else host for host, port in places)}/{name}"


def engine_for(url: URL) -> Engine:
    """Connects only when it is used. Each statement commits by itself, unless a transaction is asked for."""
    return _postgresql_engine(url) if url.drivername == "postgresql" else _sqlite_engine(url)


def _postgresql_engine(url: URL) -> Engine:
    """Keeps no state in a session, not even a prepared statement: PgBouncer gives each transaction another one."""
    # Only with a choice of hosts: behind one address, reads can go on while it leads to a standby.
    choice = {"target_session_attrs": "read-write"} if "," in url.query.get("host", "") else {}
    fixed = {"client_encoding": "utf8", "prepare_threshold": None}  # SQL_ASCII would give bytes for text
    engine = create_engine(
        "postgresql+psycopg://",
        connect_args={**_POSTGRESQL_DEFAULTS, **choice, **url.query, **fixed},
        isolation_level="AUTOCOMMIT",
        hide_parameters=True,
        pool_recycle=_CONNECTION_SECONDS,
    )

    @event.listens_for(engine, "handle_error")
    def leave_a_standby(context: ExceptionContext) -> None:
        if getattr(context.original_exception, "sqlstate", None) == _READ_ONLY:
            context.is_disconnect = True  # empties the pool, so the next connection looks for the primary again

    return engine


def _sqlite_engine(url: URL) -> Engine:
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
