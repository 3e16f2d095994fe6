"""The counts of each tournament, a second checkpoint for each ladder, and indexes for old clubs."""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    op.create_table(
        "outlines",
        sa.Column("competition_id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("entrants", sa.Integer, nullable=False),
        sa.Column("group_count", sa.Integer, nullable=False),
        sa.Column("fixtures", sa.Integer, nullable=False),
        sa.Column("settled", sa.Integer, nullable=False),
        sa.Column("lowest_won", sa.Boolean),
        sa.PrimaryKeyConstraint("competition_id", name="pk_outlines"),
        sa.ForeignKeyConstraint(
            ["competition_id"],
            ["competitions.id"],
            name="fk_outlines_competition_id",
            ondelete="CASCADE",
        ),
    )
    op.drop_table("checkpoints")  # They are derived, and are made again.
    op.create_table(
        "checkpoints",
        sa.Column("competition_id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("days_back", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("moment", sa.BigInteger, nullable=False),
        sa.Column("state", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("competition_id", "days_back", name="pk_checkpoints"),
        sa.ForeignKeyConstraint(
            ["competition_id"],
            ["competitions.id"],
            name="fk_checkpoints_competition_id",
            ondelete="CASCADE",
        ),
    )
    op.drop_index("ix_fixtures_competition_id", "fixtures")
    for table, *columns in (
        ("audit", "undoes_id"),
        ("changes", "table_name", "first_id", "last_id"),
        ("fixtures", "competition_id", "group_number"),
        ("competition_steps", "competition_id", "place"),
        ("competition_steps", "player_id", "competition_id"),
        ("competition_steps", "partner_id", "competition_id"),
    ):
        op.create_index("_".join(["ix", table, *columns]), table, columns)
