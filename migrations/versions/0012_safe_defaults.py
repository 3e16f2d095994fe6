"""Channels' limits, who has had a message, seasons that reset, and why a result is held."""

import re

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column(
        "channels", sa.Column("public_only", sa.Boolean, nullable=False, server_default=sa.true())
    )
    op.add_column("outbox", sa.Column("delivered", sa.JSON, nullable=True))
    op.add_column("outbox", sa.Column("retry_at", sa.BigInteger, nullable=True))
    _exempt_channels_added_in_a_terminal()
    op.add_column(
        "seasons", sa.Column("reset", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.add_column("claims", sa.Column("held_for", sa.Text, nullable=True))
    # An export now goes by what a file holds, and not by its name.
    op.drop_table("imported_files")


def _exempt_channels_added_in_a_terminal() -> None:
    # Entries from before a restore are the backup's, in which a number may mean another channel.
    added = sa.text(
        "SELECT actor, summary FROM audit WHERE action = 'notify add' "
        "AND id > (SELECT coalesce(max(id), 0) FROM audit WHERE action = 'restore')"
    )
    exempt = sa.text("UPDATE channels SET public_only = false WHERE id = :id")
    connection = op.get_bind()
    for actor, summary in connection.execute(added).all():
        number = re.match(r"Added channel (\d+):", summary)
        if number and not actor.endswith(" (web)"):
            connection.execute(exempt, {"id": int(number[1])})
