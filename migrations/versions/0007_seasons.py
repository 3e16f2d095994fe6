"""Fixtures and cycles, scores where the lowest wins, places in form, and leagues' members."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    _add_fixtures()
    _add_lowest_wins()
    _put_places_in_form()
    _add_memberships()
    _add_players_are()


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


def _add_memberships() -> None:
    table = "memberships"
    op.create_table(
        table,
        sa.Column("id", sa.Integer, autoincrement=False, nullable=False),
        _reference(table, "league_id", "leagues", nullable=False),
        _reference(table, "player_id", "players", nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_memberships"),
        sa.UniqueConstraint("player_id", "league_id", name="uq_memberships_player_id_league_id"),
    )


def _add_players_are() -> None:
    column = sa.Column("players_are", sa.Text, server_default="players", nullable=False)
    op.add_column("leagues", column)


def _reference(table: str, column: str, target: str, nullable: bool = True) -> sa.Column[int]:
    key = sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{column}")
    return sa.Column(column, sa.Integer, key, autoincrement=False, nullable=nullable)


def _add_lowest_wins() -> None:
    for table, column in (("leagues", "lowest_wins"), ("matches", "has_dnf")):
        op.add_column(
            table, sa.Column(column, sa.Boolean, nullable=False, server_default=sa.false())
        )
    op.add_column("matches", sa.Column("notation", sa.Text, nullable=True))


def _put_places_in_form() -> None:
    """Rewrite the stored form of everyone who has been in a match of three sides or more."""
    connection = op.get_bind()
    of_many = """
        SELECT m.league_id, p.player_id, p.match_id, p.place
        FROM matches m JOIN participants p ON p.match_id = m.id
        WHERE m.size > 2
        AND EXISTS (SELECT 1 FROM participants o WHERE o.match_id = m.id AND o.side = 2)
    """
    places: dict[tuple[int, int], dict[int, str]] = {}
    for league, player, match, place in connection.execute(sa.text(of_many)):
        places.setdefault((league, player), {})[match] = str(place)
    own = "WHERE league_id = :league AND player_id = :player"
    steps = (
        f"SELECT moment, seq, slot, match_id, form FROM history {own} ORDER BY moment, seq, slot"
    )
    at = "moment = :moment AND seq = :seq AND slot = :slot"
    for (league, player), place_in in places.items():
        whose = {"league": league, "player": player}
        latest: list[str] = []
        rows = []
        for step in connection.execute(sa.text(steps), whose).all():
            if step.match_id is not None:
                latest = [*latest[-4:], place_in.get(step.match_id, step.form[-1:])]
            form = ("" if all(map(str.isalpha, latest)) else " ").join(latest)
            rows.append({**whose, **step._asdict(), "form": form})
        if rows:
            connection.execute(sa.text(f"UPDATE history SET form = :form {own} AND {at}"), rows)
            connection.execute(sa.text(f"UPDATE standings SET form = :form {own}"), rows[-1])
