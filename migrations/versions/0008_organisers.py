"""Organisers who do not play, renewing one's own link, and who may read the club."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    for table, player in (
        ("links", "player_id"),
        ("claims", "reporter_id"),
        ("disputes", "player_id"),
    ):
        with op.batch_alter_table(table) as batch:
            batch.alter_column(player, existing_type=sa.Integer, nullable=True)
            batch.add_column(sa.Column("organiser_name", sa.Text, nullable=True))
    op.add_column("links", sa.Column("replaces", sa.Text, nullable=True))
    op.add_column("club", sa.Column("readers", sa.Text, server_default="anyone", nullable=False))
