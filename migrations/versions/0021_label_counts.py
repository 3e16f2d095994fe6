"""Blocks count their matches by label, and checkpoints say how unplayed challenges ended."""

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    # Both are derived, and are made again.
    op.execute("DELETE FROM checkpoints")
    op.drop_table("match_blocks")
    op.create_table(
        "match_blocks",
        sa.Column("league_id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("moment", sa.BigInteger, nullable=False),
        sa.Column("seq", sa.BigInteger, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("label_counts", sa.Text, nullable=False),
        sa.Column("kinds", sa.Text, nullable=False),
        sa.Column("numbers", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("league_id", "moment", "seq", name="pk_match_blocks"),
        sa.ForeignKeyConstraint(
            ["league_id"], ["leagues.id"], name="fk_match_blocks_league_id", ondelete="CASCADE"
        ),
    )
