"""The archive's tables as they are now. Each change to them needs a migration: a test compares the two."""

from sqlalchemy import BigInteger, Column, Integer, LargeBinary, MetaData, String, Table

REVISION = "1"
"""The last migration. An archive that has reached it opens without loading Alembic."""

# Ids must sort byte by byte, as they do in Redis, whatever the database's locale.
_TEXT = String().with_variant(String(collation="C"), "postgresql")

metadata = MetaData()

identity = Table(
    "identity",
    metadata,
    Column("one", Integer, primary_key=True, autoincrement=False),
    Column("archive", _TEXT, nullable=False),
    Column("store", _TEXT, nullable=False),
)

streams = Table(
    "streams",
    metadata,
    Column("kind", _TEXT, primary_key=True),
    Column("id", _TEXT, primary_key=True),
    Column("head", _TEXT, nullable=False),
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

checkpoints = Table(
    "checkpoints",
    metadata,
    Column("kind", _TEXT, primary_key=True),
    Column("id", _TEXT, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("state", LargeBinary, nullable=False),
)

listings = Table(
    "listings",
    metadata,
    Column("list", BigInteger, primary_key=True),
    Column("time", BigInteger, primary_key=True),
    Column("id", _TEXT, primary_key=True),
    sqlite_with_rowid=False,
)
