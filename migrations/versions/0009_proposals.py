"""A disputer's version of a match, in a form that can be applied."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("disputes", sa.Column("proposal", sa.JSON(none_as_null=True), nullable=True))
