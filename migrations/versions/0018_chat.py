"""Bots in Slack and Discord, their channels, and the chat accounts of members and newcomers."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.create_table(
        "bots",
        sa.Column("service", sa.Text, nullable=False),
        sa.Column("token", sa.Text, nullable=False),
        sa.Column("app_token", sa.Text),
        sa.Column("place", sa.Text, nullable=False),
        sa.Column("workspace", sa.Text),
        sa.Column("connected_at", sa.BigInteger),
        sa.Column("failure", sa.Text),
        sa.PrimaryKeyConstraint("service", name="pk_bots"),
    )
    op.create_table(
        "bot_channels",
        sa.Column("channel", sa.Text, nullable=False),
        sa.Column("service", sa.Text, nullable=False),
        sa.Column("league_id", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("channel", name="pk_bot_channels"),
        sa.ForeignKeyConstraint(
            ["service"], ["bots.service"], name="fk_bot_channels_service", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["league_id"], ["leagues.id"], name="fk_bot_channels_league_id", ondelete="CASCADE"
        ),
    )
    op.add_column("links", sa.Column("chat_account", sa.Text))
    op.add_column("links", sa.Column("chat_code", sa.Text))
    op.create_index("ix_links_chat_account", "links", ["chat_account"], unique=True)
    op.add_column("applicants", sa.Column("chat_account", sa.Text))
    op.add_column(
        "applicants", sa.Column("is_member", sa.Boolean, nullable=False, server_default=sa.false())
    )
