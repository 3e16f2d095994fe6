"""Labels of matches, squads with their members, and the cards of team matches."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    _add_labels()
    _add_squads()
    _add_cards()


def _id() -> sa.Column[int]:
    return sa.Column("id", sa.Integer, autoincrement=False, nullable=False)


def _refers(table: str, column: str, other: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{other}.id"], name=f"fk_{table}_{column}")


def _add_labels() -> None:
    op.create_table(
        "labels",
        _id(),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("lowest_wins", sa.Boolean),
        sa.Column("merged_into_id", sa.Integer),
        sa.PrimaryKeyConstraint("id", name="pk_labels"),
        sa.UniqueConstraint("key", name="uq_labels_key"),
        _refers("labels", "merged_into_id", "labels"),
    )
    # Alembic would copy every match into a new table to add the constraint.
    op.execute(
        "ALTER TABLE matches ADD COLUMN label_id INTEGER "
        "CONSTRAINT fk_matches_label_id REFERENCES labels (id)"
    )
    op.create_index(
        "ix_matches_label_id_league_id_moment_seq",
        "matches",
        ["label_id", "league_id", "moment", "seq"],
        sqlite_where=sa.text("label_id IS NOT NULL"),
    )
    op.add_column("sheet_rows", sa.Column("label", sa.Text))


def _add_squads() -> None:
    op.add_column(
        "players", sa.Column("is_squad", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.create_table(
        "squad_members",
        _id(),
        sa.Column("squad_id", sa.Integer, nullable=False),
        sa.Column("player_id", sa.Integer, nullable=False),
        sa.Column("since", sa.BigInteger),
        sa.Column("until", sa.BigInteger),
        sa.Column("is_captain", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_squad_members"),
        _refers("squad_members", "squad_id", "players"),
        _refers("squad_members", "player_id", "players"),
    )


def _add_cards() -> None:
    op.create_table(
        "cards",
        _id(),
        sa.Column("fixture_id", sa.Integer, nullable=False),
        sa.Column("first_id", sa.Integer, nullable=False),
        sa.Column("second_id", sa.Integer, nullable=False),
        sa.Column("played_at", sa.BigInteger, nullable=False),
        sa.Column("timed", sa.Boolean, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("content", sa.JSON, nullable=False),
        sa.Column("captain_id", sa.Integer),
        sa.Column("counts_at", sa.BigInteger),
        sa.Column("objection", sa.Text),
        sa.PrimaryKeyConstraint("id", name="pk_cards"),
        sa.UniqueConstraint("fixture_id", name="uq_cards_fixture_id"),
        _refers("cards", "fixture_id", "fixtures"),
        *(_refers("cards", column, "players") for column in ("first_id", "second_id")),
        _refers("cards", "captain_id", "players"),
    )
    op.create_index("ix_cards_counts_at", "cards", ["counts_at"])
    op.add_column("competition_matches", sa.Column("rubber", sa.Integer))
    op.add_column("competition_matches", sa.Column("first_side", sa.Integer))
