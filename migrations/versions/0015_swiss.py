"""Boards that were paired by hand, and what a chess federation knows of a player."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.add_column(
        "fixtures", sa.Column("is_fixed", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.add_column("players", sa.Column("fide_id", sa.BigInteger, nullable=True))
    op.add_column("players", sa.Column("federation", sa.Text, nullable=True))
    op.add_column("players", sa.Column("title", sa.Text, nullable=True))
    op.add_column("players", sa.Column("official_rating", sa.Integer, nullable=True))
    # A Swiss that is closed keeps the tie-breaks that it was played under.
    op.execute(
        "UPDATE competitions SET has_old_closing = true WHERE kind = 'swiss' "
        "AND id IN (SELECT competition_id FROM competition_steps WHERE kind = 'close')"
    )
