"""Streams in chunks, their checkpoints, and the lists that they are in."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, LargeBinary, String

revision = "1"
down_revision = None

_TEXT = String().with_variant(String(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "identity",
        Column("one", Integer, primary_key=True, autoincrement=False),
        Column("archive", _TEXT, nullable=False),
        Column("store", _TEXT, nullable=False),
    )
    op.create_table(
        "streams",
        Column("kind", _TEXT, primary_key=True),
        Column("id", _TEXT, primary_key=True),
        Column("head", _TEXT, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "chunks",
        Column("kind", _TEXT, primary_key=True),
        Column("id", _TEXT, primary_key=True),
        Column("seq", Integer, primary_key=True),
        Column("entries", LargeBinary, nullable=False),
    )
    op.create_table(
        "checkpoints",
        Column("kind", _TEXT, primary_key=True),
        Column("id", _TEXT, primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("state", LargeBinary, nullable=False),
    )
    op.create_table(
        "listings",
        Column("list", BigInteger, primary_key=True),
        Column("time", BigInteger, primary_key=True),
        Column("id", _TEXT, primary_key=True),
        sqlite_with_rowid=False,
    )
