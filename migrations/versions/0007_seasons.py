"""Fixtures, cycles of competitions, and deductions in them."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    _add_fixtures()


def _add_fixtures() -> None:
    table = "fixtures"
    sides = ("first_id", "first_partner_id", "second_id", "second_partner_id")
    op.create_table(
        table,
        sa.Column("id", sa.Integer, autoincrement=False, nullable=False),
        _reference(table, "competition_id", "competitions", nullable=False),
        sa.Column("group_number", sa.Integer, nullable=False),
        sa.Column("round", sa.Integer, nullable=True),
        sa.Column("slot", sa.Integer, nullable=False),
        *(_reference(table, column, "players") for column in sides),
        sa.Column("home_side", sa.Integer, nullable=True),
        sa.Column("due", sa.BigInteger, nullable=True),
        sa.Column("timed", sa.Boolean, nullable=False),
        sa.Column("note", sa.Text, nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_fixtures"),
        sa.CheckConstraint("home_side = 0 OR home_side = 1", name=op.f("ck_fixtures_home_side")),
    )
    for table, column, target in (
        ("competitions", "follows_id", "competitions"),
        ("adjustments", "competition_id", "competitions"),
        ("competition_steps", "fixture_id", "fixtures"),
        ("competition_matches", "fixture_id", "fixtures"),
    ):
        with op.batch_alter_table(table) as batch:
            batch.add_column(_reference(table, column, target))
    for table, column in (
        ("fixtures", "competition_id"),
        ("competition_steps", "fixture_id"),
        ("competition_matches", "competition_id"),
        ("competition_matches", "fixture_id"),
    ):
        op.create_index(f"ix_{table}_{column}", table, [column])


def _reference(table: str, column: str, target: str, nullable: bool = True) -> sa.Column[int]:
    key = sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{column}")
    return sa.Column(column, sa.Integer, key, autoincrement=False, nullable=nullable)
