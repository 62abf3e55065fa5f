"""One SQL database: its transactions, its migrations and its identity. All of it blocks: see `Archive`."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec import json
from sqlalchemy import Connection, Dialect, LargeBinary, Table, delete, insert, inspect, select
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from threerows_services.archive.engines import create_sqlite_file, engine_for, read_archive_url, shown
from threerows_services.archive.schema import REVISION, identity, metadata, version
from threerows_services.errors import SetupError

T = TypeVar("T")

FAILURES = (SQLAlchemyError, sqlite3.Error, OSError)

_LOCK = 0x3_2025
_CHANGES = {
    "1": (
        "DROP TABLE streams",
        "DROP TABLE listings",
        "ALTER TABLE identity ADD COLUMN pulse BIGINT DEFAULT '0' NOT NULL",
    ),
    "2": tuple(f"DROP TABLE {name}" for name in ("projections", "results", "seats", "records", "months")),
}
"""From each earlier revision. The missing tables are then created, and `ops/upgrade.py` fills them from the logs."""
# A commit waits for the disk, and a node that freezes while it holds the lock loses it.
_POSTGRESQL_BEGIN = """SELECT set_config('idle_in_transaction_session_timeout', '15s', true),
    set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), true)"""


class Identity(NamedTuple):
    """The archive's own id, and that of the store that it belongs to."""

    archive: str
    store: str


def describe(error: BaseException) -> str:
    """The driver's own words, on one line."""
    cause = error.orig if isinstance(error, DBAPIError) else error
    return str(cause).strip().partition("\n")[0] or type(cause).__name__


class Database:
    """One SQLite or PostgreSQL database. Threads may share it."""

    def __init__(self, url: str) -> None:
        self._url = read_archive_url(url)
        self._sqlite = self._url.drivername == "sqlite"
        self._engine = engine_for(self._url)
        self.name = shown(self._url)

    def close(self) -> None:
        """Leaves SQLite's write-ahead log merged, so that the one file holds everything."""
        with suppress(*FAILURES):
            if self._sqlite:
                self.read(lambda sql: sql.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all())
        self._engine.dispose()

    def read(self, work: Callable[[Connection], T]) -> T:
        try:
            with self._engine.connect() as sql:
                return work(sql)
        except DBAPIError as error:
            if not error.connection_invalidated:
                raise
        with self._engine.connect() as sql:  # the database was restarted since that connection was last used
            return work(sql)

    def write(self, work: Callable[[Connection], T]) -> T:
        with self.transaction() as sql:
            return work(sql)

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """On disk once the block has been left."""
        with self._engine.connect() as sql:
            sql.execution_options(isolation_level="SERIALIZABLE" if self._sqlite else "READ COMMITTED")
            with sql.begin():
                sql.exec_driver_sql("BEGIN IMMEDIATE" if self._sqlite else _POSTGRESQL_BEGIN)
                yield sql

    def revision(self) -> str | None:
        """That of the schema; `None` if there is no archive here."""
        if self._sqlite and not Path(self._url.database or "").exists():
            return None
        return self.read(_revision)

    def migrate(self) -> None:
        """Create the schema or bring it up to date, in one transaction. Nodes that start together take turns."""
        if self.revision() == REVISION:
            return
        if self._sqlite:
            create_sqlite_file(Path(self._url.database or ""))
        with self.transaction() as connection:
            lock(connection)
            found = _revision(connection)
            if found in _CHANGES:
                for change in _CHANGES[found]:
                    connection.exec_driver_sql(change)
            elif found not in (None, REVISION):
                raise SetupError(
                    f"The database at {self.name} was set up by a newer release or by another program. "
                    "Upgrade threerows, or give the archive a database of its own."
                )
            metadata.create_all(connection, checkfirst=found is not None)
            connection.execute(delete(version))
            connection.execute(insert(version), {"version_num": REVISION})

    def identity(self) -> Identity | None:
        """`None` if there is no archive here."""
        query = select(identity.c.archive, identity.c.store)
        found = self.read(lambda sql: sql.execute(query).first()) if self.revision() else None
        return Identity(*found) if found else None

    def claim(self, claimed: Identity, *, replace: bool = False) -> None:
        """Give the archive an identity, unless it has one that is to stay."""
        with self.transaction() as sql:
            lock(sql)
            if replace:
                sql.execute(delete(identity))
            if not sql.scalar(select(identity.c.one)):
                sql.execute(insert(identity), {"one": 1, **claimed._asdict()})


def _revision(sql: Connection) -> str | None:
    return sql.scalar(select(version.c.version_num)) if inspect(sql).has_table(version.name) else None


def lock(sql: Connection) -> None:
    """Keep every other holder of this lock waiting until the transaction ends. SQLite has one writer anyway."""
    if sql.dialect.name == "postgresql":
        sql.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_LOCK})")


def put(sql: Connection, into: Table, rows: Sequence[Mapping[str, object]], *, existing: str = "") -> None:
    """Insert whole rows. Where a key exists, fail; or "replace" the row's other columns, or "add" to them."""
    if rows:
        # PostgreSQL would plan a statement for each row, so it gets them all as one JSON text.
        given = rows if sql.dialect.name == "sqlite" else (json.encode(rows).decode(),)
        sql.exec_driver_sql(_inserting(sql.dialect, into, existing), given)


@lru_cache
def _inserting(dialect: Dialect, into: Table, existing: str) -> str:
    quoted = {column: f'"{column.name}"' for column in into.c}
    if dialect.name == "sqlite":
        source = f"VALUES ({', '.join(f':{column.name}' for column in into.c)})"
    else:
        values, types = [], []
        for column, name in quoted.items():
            binary = isinstance(column.type, LargeBinary)
            values.append(f"decode({name}, 'base64')" if binary else name)
            types.append(f"{name} {'text' if binary else column.type.compile(dialect)}")
        source = f"SELECT {', '.join(values)} FROM json_to_recordset(%s) AS given({', '.join(types)})"
    statement = f"INSERT INTO {into.name} ({', '.join(quoted.values())}) {source}"
    if not existing:
        return statement
    change = "{0} = {1}.{0} + excluded.{0}" if existing == "add" else "{0} = excluded.{0}"
    changes = ", ".join(change.format(name, into.name) for column, name in quoted.items() if not column.primary_key)
    return f"{statement} ON CONFLICT ({', '.join(map(quoted.__getitem__, into.primary_key))}) DO UPDATE SET {changes}"
