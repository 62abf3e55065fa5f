"""Every statement that is sent to the archive. All of it blocks: `Archive` runs it in threads."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from hashlib import blake2b
from importlib import import_module
from pathlib import Path
from typing import Any

from sqlalchemy import (
    Column,
    Connection,
    Executable,
    MetaData,
    String,
    Table,
    bindparam,
    delete,
    insert,
    inspect,
    select,
    tuple_,
    union_all,
    update,
)
from sqlalchemy.exc import DBAPIError, IntegrityError, SQLAlchemyError

from threerows_services.archive.engines import create_sqlite_file, engine_for, read_archive_url, shown
from threerows_services.archive.packing import Conflict, Packed, seq_of, unpack, unpack_checkpoint
from threerows_services.archive.schema import REVISION, checkpoints, chunks, identity, listings, metadata, streams
from threerows_services.errors import SetupError
from threerows_services.eventstore.entry import StoredEntry
from threerows_services.redis.index import Position, Range

FAILURES = (SQLAlchemyError, sqlite3.Error, OSError)

_MIGRATION_LOCK = 0x3_2025
_VERSION = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))
_OF_STREAM = {
    owner: (owner.c.kind == bindparam("of_kind")) & (owner.c.id == bindparam("of_id"))
    for owner in (streams, chunks, checkpoints)
}
# Two chunks, so that a page that starts on one chunk's last entry still moves on.
_CHUNKS_FROM = (
    select(chunks.c.entries).where(_OF_STREAM[chunks], chunks.c.seq >= bindparam("seq")).order_by(chunks.c.seq).limit(2)
)
_CHECKPOINTS_TO = (
    select(checkpoints.c.state)
    .where(_OF_STREAM[checkpoints], checkpoints.c.number <= bindparam("number"))
    .order_by(checkpoints.c.number.desc())
    .limit(2)
)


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
        self._engine.dispose()

    # Setting up

    def revision(self) -> str | None:
        """The last migration that was run; `None` if there is no archive here."""
        if self._sqlite and not Path(self._url.database or "").exists():
            return None
        with self._engine.connect() as connection:
            if not inspect(connection).has_table(_VERSION.name):
                return None
            revision: str | None = connection.scalar(select(_VERSION.c.version_num))
            return revision

    def migrate(self) -> None:
        """Create the schema or bring it up to date, in one transaction. Nodes that start together take turns."""
        if self.revision() == REVISION:
            return
        if self._sqlite:
            create_sqlite_file(Path(self._url.database or ""))
        with self._transaction() as connection:
            if not self._sqlite:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
            if inspect(connection).has_table(_VERSION.name):
                self.run_migrations(connection)
            else:  # a new archive needs no migration, and loading Alembic would slow a first start by a quarter
                metadata.create_all(connection, checkfirst=False)
                _VERSION.create(connection)
                connection.execute(insert(_VERSION), {"version_num": REVISION})

    def run_migrations(self, connection: Connection) -> None:
        from alembic import command, config, util

        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", "threerows_services.archive:migrations")
        try:
            command.upgrade(settings, "head")
        except util.CommandError:
            raise SetupError(
                f"The database at {self.name} was set up by a newer release or by another program. "
                "Upgrade threerows, or give the archive a database of its own."
            ) from None

    def identity(self) -> tuple[str, str] | None:
        """The archive's own id, and that of the store that it belongs to."""
        found = self._rows(select(identity.c.archive, identity.c.store))
        return (found[0][0], found[0][1]) if found else None

    def claim(self, archive: str, store: str, *, replace: bool = False) -> None:
        """Give the archive an identity, unless it has one that is to stay."""
        with self._transaction() as connection:
            if replace:
                connection.execute(delete(identity))
            connection.execute(self._insert_if_new(identity), {"one": 1, "archive": archive, "store": store})

    # Reading

    def entries(self, kind: str, id: str, start: int, count: int) -> list[StoredEntry]:
        """Up to `count` entries, from the one that holds event `start`. Raises `BadChunk`."""
        found = unpack([row[0] for row in self._rows(_CHUNKS_FROM, of_kind=kind, of_id=id, seq=start)])
        return [entry for entry in found if seq_of(entry[0]) >= start][:count]

    def checkpoints(self, kind: str, id: str, number: int) -> list[bytes | None]:
        """Checkpoint `number` and the one before, or the last two if there are fewer."""
        return [unpack_checkpoint(row[0]) for row in self._rows(_CHECKPOINTS_TO, of_kind=kind, of_id=id, number=number)]

    def heads(self, kind: str, ids: Sequence[str]) -> dict[str, str]:
        """The id of the last entry, for each of these streams that is here."""
        return dict(
            self._rows(select(streams.c.id, streams.c.head).where(streams.c.kind == kind, streams.c.id.in_(ids)))
        )

    def heads_after(self, kind: str, id: str, count: int) -> dict[str, str]:
        """The same for the next `count` streams in the order of their ids."""
        following = select(streams.c.id, streams.c.head).where(streams.c.kind == kind, streams.c.id > id)
        return dict(self._rows(following.order_by(streams.c.id).limit(count)))

    def chunks(self, kind: str, ids: Sequence[str]) -> dict[str, dict[int, bytes]]:
        found: dict[str, dict[int, bytes]] = defaultdict(dict)
        whole = select(chunks.c.id, chunks.c.seq, chunks.c.entries).where(chunks.c.kind == kind, chunks.c.id.in_(ids))
        for id, seq, entries in self._rows(whole):
            found[id][seq] = entries
        return dict(found)

    def page(self, lists: Sequence[str], span: Range, limit: int) -> list[Position]:
        """The first `limit` positions in these lists together. Each list is one short read of the primary key."""
        if not lists:
            return []
        bounds = dict(zip(("low_time", "low_id", "high_time", "high_id"), (*span.low, *span.high), strict=True))
        numbers = {f"list{place}": _list_number(name) for place, name in enumerate(lists)}
        found = self._rows(_page_query(len(lists), span.oldest_first), most=limit, **bounds, **numbers)
        return [(time, id) for time, id in found]

    # Writing

    def put(self, packed: Sequence[Packed], expected: Mapping[str, str]) -> None:
        """Write whole streams of one kind, if each one's head is still as `expected`; absent there, absent here."""
        try:
            with self._transaction() as connection:
                for stream in packed:
                    if stream.id in expected:
                        self._clear(connection, stream, expected[stream.id])
                heads = [{"kind": stream.kind, "id": stream.id, "head": stream.head} for stream in packed]
                _insert(connection, insert(streams), heads)
                _insert(connection, insert(chunks), _parts(packed, "chunks", "seq", "entries"))
                self._put_projections(connection, packed)
        except IntegrityError:
            raise Conflict from None

    def reindex(self, packed: Sequence[Packed]) -> None:
        """Replace these streams' checkpoints, and add the listings that they lack."""
        with self._transaction() as connection:
            names = [{"of_kind": stream.kind, "of_id": stream.id} for stream in packed]
            _insert(connection, delete(checkpoints).where(_OF_STREAM[checkpoints]), names)
            self._put_projections(connection, packed)

    def refile(self, kind: str, id: str, new_kind: str) -> None:
        """Move a stream to another kind, where nothing that reads the first will meet it."""
        with self._transaction() as connection:
            for owner, this_stream in _OF_STREAM.items():
                connection.execute(
                    update(owner).where(this_stream).values(kind=new_kind), {"of_kind": kind, "of_id": id}
                )

    def _clear(self, connection: Connection, stream: Packed, head: str) -> None:
        name = {"of_kind": stream.kind, "of_id": stream.id}
        if not connection.execute(delete(streams).where(_OF_STREAM[streams], streams.c.head == head), name).rowcount:
            raise Conflict
        for owner in (chunks, checkpoints):
            connection.execute(delete(owner).where(_OF_STREAM[owner]), name)

    def _put_projections(self, connection: Connection, packed: Sequence[Packed]) -> None:
        _insert(connection, self._insert_if_new(checkpoints), _parts(packed, "checkpoints", "number", "state"))
        listed = [
            {"list": _list_number(name), "time": time, "id": stream.id}
            for stream in packed
            for name, time in stream.listings
        ]
        _insert(connection, self._insert_if_new(listings), listed)

    def _insert_if_new(self, into: Table) -> Executable:
        dialect = import_module(f"sqlalchemy.dialects.{self._url.drivername}")  # the other one is never loaded
        statement: Executable = dialect.insert(into).on_conflict_do_nothing()
        return statement

    def _rows(self, query: Executable, **values: object) -> list[Any]:
        try:
            return self._fetch(query, values)
        except DBAPIError as error:
            if not error.connection_invalidated:
                raise
            return self._fetch(query, values)  # the database was restarted since this connection was last used

    def _fetch(self, query: Executable, values: Mapping[str, object]) -> list[Any]:
        with self._engine.connect() as connection:
            return list(connection.execute(query, values))

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        """On disk once the block has been left."""
        with self._engine.connect() as connection:
            connection.execution_options(isolation_level="SERIALIZABLE" if self._sqlite else "READ COMMITTED")
            with connection.begin():
                if self._sqlite:
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                elif connection.exec_driver_sql("SHOW synchronous_commit").scalar() == "off":
                    connection.exec_driver_sql("SET LOCAL synchronous_commit = on")
                yield connection


def _insert(connection: Connection, statement: Executable, rows: Sequence[Mapping[str, object]]) -> None:
    if rows:
        connection.execute(statement, rows)


def _parts(packed: Sequence[Packed], part: str, key: str, value: str) -> list[dict[str, object]]:
    return [
        {"kind": stream.kind, "id": stream.id, key: number, value: blob}
        for stream in packed
        for number, blob in getattr(stream, part).items()
    ]


def _list_number(name: str) -> int:
    """Eight bytes stand for a list's name, which would otherwise be most of each row."""
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), signed=True)


@lru_cache(128)
def _page_query(lists: int, oldest_first: bool) -> Executable:
    def ordered(source: Any) -> Any:
        order = (source.c.time, source.c.id) if oldest_first else (source.c.time.desc(), source.c.id.desc())
        return select(source.c.time, source.c.id).order_by(*order).limit(bindparam("most"))

    position = tuple_(listings.c.time, listings.c.id)
    low, high = (
        tuple_(bindparam(f"{end}_time", type_=listings.c.time.type), bindparam(f"{end}_id")) for end in ("low", "high")
    )
    each = (
        ordered(listings)
        .where(listings.c.list == bindparam(f"list{place}"), position > low, position < high)
        .subquery()
        for place in range(lists)
    )
    query: Executable = ordered(union_all(*map(select, each)).subquery()).distinct()
    return query
