"""Sign-in links, and results that wait for an opponent to confirm them."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "site",
        sa.Column("address", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("address", name="pk_site"),
    )
    op.add_column(
        "leagues",
        sa.Column("confirm_days", sa.Integer, server_default=sa.text("3"), nullable=False),
    )
    op.create_table(
        "links",
        sa.Column("token_hash", sa.Text, nullable=False),
        sa.Column("player_id", sa.Integer, nullable=False),
        sa.Column("organiser", sa.Boolean, nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="fk_links_player_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("token_hash", name="pk_links"),
    )
    op.create_table(
        "claims",
        sa.Column("match_id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("reporter_id", sa.Integer, nullable=False),
        sa.Column("reported_at", sa.BigInteger, nullable=False),
        sa.Column("request_key", sa.Text, nullable=True),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name="fk_claims_match_id"),
        sa.ForeignKeyConstraint(["reporter_id"], ["players.id"], name="fk_claims_reporter_id"),
        sa.PrimaryKeyConstraint("match_id", name="pk_claims"),
        sa.UniqueConstraint("reporter_id", "request_key", name="uq_claims_reporter_id_request_key"),
    )
