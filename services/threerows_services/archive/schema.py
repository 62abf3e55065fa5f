"""The archive's tables, which docs/storage.md explains. A change needs a step in `Database.migrate`."""

from typing import Any

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, LargeBinary, MetaData, String, Table, column

REVISION = "3"

# Ids must sort byte by byte, as they do in Redis, whatever the database's locale.
_TEXT = String().with_variant(String(collation="C"), "postgresql")
_POSITION = BigInteger().with_variant(Integer(), "sqlite")  # so that SQLite stores its rows under it

metadata = MetaData()

# Under the name by which earlier releases know to refuse a newer archive.
version = Table("alembic_version", metadata, Column("version_num", String(32), primary_key=True))

# The truth

identity = Table(
    "identity",
    metadata,
    Column("one", Integer, primary_key=True, autoincrement=False),
    Column("archive", _TEXT, nullable=False),
    Column("store", _TEXT, nullable=False),
    Column("pulse", BigInteger, nullable=False, server_default="0"),
)

journal = Table(
    "journal",
    metadata,
    Column("kind", _TEXT, primary_key=True),
    Column("id", _TEXT, primary_key=True),
    Column("head", _TEXT, nullable=False),
    Column("position", BigInteger, nullable=False),
    Column("chain", BigInteger, nullable=False),
    Index("journal_in_order", "position", unique=True),
    sqlite_with_rowid=False,
)

chunks = Table(
    "chunks",
    metadata,
    Column("kind", _TEXT, primary_key=True),
    Column("id", _TEXT, primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("entries", LargeBinary, nullable=False),
)

# What `threerows rebuild` recreates

checkpoints = Table(
    "checkpoints",
    metadata,
    Column("kind", _TEXT, primary_key=True),
    Column("id", _TEXT, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("state", LargeBinary, nullable=False),
)

projections = Table(
    "projections",
    metadata,
    Column("name", _TEXT, primary_key=True),
    Column("position", BigInteger, nullable=False),
)


def _columns(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


def _listed() -> list[Column[Any]]:
    """What lists filter and order by. `seats` repeats it, so that a player's list is a range of one index."""
    flags = _columns(Boolean, "tournament", "rated", "bots", "private")
    return [*_columns(_TEXT, "id", "game"), *flags, *_columns(BigInteger, "created", "ended")]


def _partial_index(name: str, where_set: str, *columns: str) -> Index:
    where = column(where_set).is_not(None)
    return Index(name, *columns, sqlite_where=where, postgresql_where=where)


_FILTERS, _TIMES = ("tournament", "game", "rated", "bots"), ("created", "ended")

results = Table(
    "results",
    metadata,
    Column("position", _POSITION, primary_key=True, autoincrement=False),
    *_listed(),
    *_columns(Boolean, "public", "voided"),
    *(Index(f"results_by_{time}", "public", *_FILTERS, time) for time in _TIMES),
)

seats = Table(
    "seats",
    metadata,
    Column("position", BigInteger, primary_key=True),
    Column("player", _TEXT, primary_key=True),
    *_listed(),
    Column("played", Boolean, nullable=False),
    Column("seat", Integer),
    Column("outcome", _TEXT),
    Column("score", Integer),
    *(Index(f"seats_by_{time}", "player", "private", "played", *_FILTERS, time) for time in _TIMES),
    sqlite_with_rowid=False,
)

records = Table(
    "records",
    metadata,
    Column("player", _TEXT, primary_key=True),
    Column("game", _TEXT, primary_key=True),
    *_columns(Integer, "won", "drawn", "lost", "rated_won", "rated_drawn", "rated_lost", "rating"),
    Column("precision", BigInteger, nullable=False),
    Column("gained_from", _TEXT, nullable=False),
    Column("board", _TEXT),
    Column("merit", BigInteger),
    Column("career", _TEXT, nullable=False),
    Index("records_by_merit", "game", "board", "merit", "player"),
    sqlite_with_rowid=False,
)

careers = Table(
    "careers",
    metadata,
    Column("position", BigInteger, primary_key=True),
    Column("player", _TEXT, primary_key=True),
    *_columns(_TEXT, "game", "sums"),
    *_columns(BigInteger, "ended", "latest"),
    Column("private", Boolean, nullable=False),
    Column("late", _TEXT),
    Column("number", Integer),
    Column("rating", Integer),
    Index("careers_by_time", "player", "game", "latest", "position"),
    _partial_index("careers_late", "late", "player", "game", "latest", "ended", "late"),
    _partial_index("careers_rated", "number", "player", "game", "private", "number"),
    sqlite_with_rowid=False,
)

months = Table(
    "months",
    metadata,
    Column("game", _TEXT, primary_key=True),
    Column("month", BigInteger, primary_key=True),
    Column("player", _TEXT, primary_key=True),
    Column("rated", Boolean, primary_key=True),
    *_columns(Integer, "won", "drawn", "lost", "score"),
    sqlite_with_rowid=False,
)

accounts = Table(
    "accounts",
    metadata,
    Column("player", _TEXT, primary_key=True),
    Column("board", _TEXT),
    Column("voided", Boolean, nullable=False),
    sqlite_with_rowid=False,
)
