"""The journal and its read models. They are filled afterwards, from the logs: see `ops/upgrade.py`."""

from alembic import op
from sqlalchemy import BigInteger, Column

from threerows_services.archive import schema

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.drop_table("streams")
    op.drop_table("listings")
    op.add_column("identity", Column("pulse", BigInteger, nullable=False, server_default="0"))
    # A later migration that changes one of these tables must first spell it out here as it was.
    for name in ("journal", "projections", "results", "seats", "records", "months", "accounts"):
        schema.metadata.tables[name].create(op.get_bind())
