"""Deviation, volatility and decay in a player's line. Elo without decay leaves them empty."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    for table in ("history", "standings"):
        op.add_column(table, sa.Column("deviation", sa.Double, nullable=True))
        op.add_column(table, sa.Column("volatility", sa.Double, nullable=True))
        op.add_column(table, sa.Column("decayed_to", sa.BigInteger, nullable=True))
