"""Members' details and accounts, their devices, mail, proposed times, and forgotten names."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    _add_members()
    _add_sign_in()
    _add_proposals()
    op.add_column("channels", _flag("is_mail_sender"))
    op.add_column("competitions", _flag("open_entries"))
    with op.batch_alter_table("outbox") as outbox:
        outbox.add_column(sa.Column("player_id", sa.Integer))
        for name in ("kind", "subject", "failure"):
            outbox.add_column(sa.Column(name, sa.Text))
        outbox.create_foreign_key(
            "fk_outbox_player_id", "players", ["player_id"], ["id"], ondelete="CASCADE"
        )
    # Whoever has a link has been invited.
    connection = op.get_bind()
    holders = sa.text("SELECT DISTINCT player_id FROM links WHERE player_id IS NOT NULL")
    for player in connection.scalars(holders).all():
        connection.execute(
            sa.text("INSERT INTO accounts (player_id, secret) VALUES (:player, :secret)"),
            {"player": player, "secret": secrets.token_hex(16)},
        )


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())


def _refers(
    table: str, column: str, other: str = "players", ondelete: str | None = None
) -> sa.ForeignKeyConstraint:
    name = f"fk_{table}_{column}"
    return sa.ForeignKeyConstraint([column], [f"{other}.id"], name=name, ondelete=ondelete)


def _add_members() -> None:
    op.create_table(
        "contacts",
        sa.Column("player_id", sa.Integer, nullable=False, autoincrement=False),
        *(sa.Column(name, sa.Text) for name in ("email", "phone", "share")),
        sa.Column("fields", sa.JSON),
        sa.PrimaryKeyConstraint("player_id", name="pk_contacts"),
        _refers("contacts", "player_id"),
    )
    op.create_table(
        "accounts",
        sa.Column("player_id", sa.Integer, nullable=False, autoincrement=False),
        *(sa.Column(name, sa.Text) for name in ("secret", "email", "phone", "share", "new_email")),
        sa.Column("muted", sa.JSON),
        _flag("is_revoked"),
        sa.PrimaryKeyConstraint("player_id", name="pk_accounts"),
        _refers("accounts", "player_id", ondelete="CASCADE"),
    )
    op.create_table(
        "absences",
        sa.Column("player_id", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("until", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("player_id", name="pk_absences"),
        _refers("absences", "player_id"),
    )
    op.create_table(
        "forgotten_names",
        sa.Column("name_hash", sa.Text, nullable=False),
        sa.Column("player_id", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("since", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("name_hash", "player_id", name="pk_forgotten_names"),
        _refers("forgotten_names", "player_id", ondelete="CASCADE"),
    )


def _add_sign_in() -> None:
    op.add_column("links", sa.Column("device", sa.Text))
    op.add_column("links", sa.Column("link_hash", sa.Text))
    op.add_column("links", sa.Column("made_at", sa.BigInteger))
    op.add_column("links", _flag("is_mailed"))
    op.create_table(
        "mailed_links",
        sa.Column("token_hash", sa.Text, nullable=False),
        sa.Column("player_id", sa.Integer, nullable=False),
        sa.Column("purpose", sa.Text, nullable=False),
        sa.Column("mailed_to", sa.Text, nullable=False),
        sa.Column("made_at", sa.BigInteger, nullable=False),
        sa.Column("is_spent", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("token_hash", name="pk_mailed_links"),
        _refers("mailed_links", "player_id", ondelete="CASCADE"),
    )
    op.create_table(
        "invitations",
        sa.Column("secret", sa.Text, nullable=False),
        sa.Column("ends_at", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("secret", name="pk_invitations"),
    )
    op.create_table(
        "applicants",
        sa.Column("id", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("email", sa.Text),
        sa.Column("phone", sa.Text),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("share", "token_hash", "device")),
        sa.Column("made_at", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_applicants"),
    )


def _add_proposals() -> None:
    op.create_table(
        "proposals",
        sa.Column("id", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("competition_id", sa.Integer, nullable=False),
        sa.Column("fixture_id", sa.Integer),
        sa.Column("challenge_id", sa.Integer),
        sa.Column("players", sa.JSON, nullable=False),
        sa.Column("player_id", sa.Integer, nullable=False),
        sa.Column("made", sa.BigInteger, nullable=False),
        sa.Column("times", sa.JSON, nullable=False),
        sa.Column("last_time", sa.BigInteger, nullable=False),
        sa.Column("agreed", sa.BigInteger),
        sa.Column("agreed_by_id", sa.Integer),
        sa.Column("given_day", sa.BigInteger),
        sa.PrimaryKeyConstraint("id", name="pk_proposals"),
        _refers("proposals", "competition_id", "competitions", "CASCADE"),
        _refers("proposals", "fixture_id", "fixtures", "CASCADE"),
        _refers("proposals", "challenge_id", "challenges", "CASCADE"),
        _refers("proposals", "player_id"),
        _refers("proposals", "agreed_by_id"),
    )
    for column in ("competition_id", "fixture_id", "challenge_id", "last_time"):
        op.create_index(f"ix_proposals_{column}", "proposals", [column])
