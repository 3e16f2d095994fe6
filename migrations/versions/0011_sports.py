"""The length of a match in a league's sport."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("leagues", sa.Column("best_of", sa.Integer, nullable=True))
    op.add_column("leagues", sa.Column("to", sa.Integer, nullable=True))
