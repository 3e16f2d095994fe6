"""A club: its facts, the ratings derived from them, and its audit."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "audit",
        sa.Column("id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("actor", sa.Text, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("summary", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=True),
        sa.Column("before", sa.Text, nullable=True),
        sa.Column("after", sa.Text, nullable=True),
        sa.Column("undoes_id", sa.Integer, nullable=True),
        sa.ForeignKeyConstraint(["undoes_id"], ["audit.id"], name="fk_audit_undoes_id"),
        sa.PrimaryKeyConstraint("id", name="pk_audit"),
    )
    op.create_table(
        "club",
        sa.Column("id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("is_sample", sa.Boolean, nullable=False),
        sa.CheckConstraint("id = 1", name=op.f("ck_club_one_row")),
        sa.PrimaryKeyConstraint("id", name="pk_club"),
    )
    op.create_table(
        "counters",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("last", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_counters"),
    )
    op.create_table(
        "leagues",
        sa.Column("id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("timezone", sa.Text, nullable=False),
        sa.Column("provisional_below", sa.Integer, nullable=False),
        sa.Column("min_games", sa.Integer, nullable=False),
        sa.Column("active_days", sa.Integer, nullable=True),
        sa.Column("win_points", sa.Double, nullable=False),
        sa.Column("draw_points", sa.Double, nullable=False),
        sa.CheckConstraint(
            "provisional_below >= 0 AND min_games >= 0 AND active_days > 0",
            name=op.f("ck_leagues_view"),
        ),
        sa.CheckConstraint(
            "win_points >= draw_points AND draw_points >= 0", name=op.f("ck_leagues_points")
        ),
        sa.PrimaryKeyConstraint("id", name="pk_leagues"),
        sa.UniqueConstraint("key", name="uq_leagues_key"),
    )
    op.create_table(
        "players",
        sa.Column("id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column(
            "name", sa.Text().with_variant(sa.Text(collation="C"), "postgresql"), nullable=False
        ),
        sa.Column("merged_into_id", sa.Integer, nullable=True),
        sa.CheckConstraint("name <> ''", name=op.f("ck_players_name")),
        sa.ForeignKeyConstraint(
            ["merged_into_id"], ["players.id"], name="fk_players_merged_into_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_players"),
    )
    op.create_index(
        "ix_players_merged_into_id",
        "players",
        ["merged_into_id"],
        sqlite_where=sa.text("merged_into_id IS NOT NULL"),
    )
    op.create_table(
        "adjustments",
        sa.Column("id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("league_id", sa.Integer, nullable=False),
        sa.Column("moment", sa.BigInteger, nullable=False),
        sa.Column("seq", sa.BigInteger, nullable=False),
        sa.Column("player_id", sa.Integer, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("amount", sa.Double, nullable=False),
        sa.Column("voided", sa.Boolean, nullable=False),
        sa.CheckConstraint("kind IN ('to', 'by', 'points')", name=op.f("ck_adjustments_kind")),
        sa.ForeignKeyConstraint(["league_id"], ["leagues.id"], name="fk_adjustments_league_id"),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_adjustments_player_id"),
        sa.PrimaryKeyConstraint("id", name="pk_adjustments"),
    )
    op.create_table(
        "changes",
        sa.Column("entry_id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("number", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("table_name", sa.Text, nullable=False),
        sa.Column("first_id", sa.Integer, nullable=False),
        sa.Column("last_id", sa.Integer, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("rows_before", sa.Text, nullable=True),
        sa.CheckConstraint(
            "kind IN ('added', 'changed', 'removed', 'used')", name=op.f("ck_changes_kind")
        ),
        sa.ForeignKeyConstraint(["entry_id"], ["audit.id"], name="fk_changes_entry_id"),
        sa.PrimaryKeyConstraint("entry_id", "number", name="pk_changes"),
    )
    op.create_table(
        "history",
        sa.Column("league_id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("moment", sa.BigInteger, nullable=False),
        sa.Column("seq", sa.BigInteger, nullable=False),
        sa.Column("slot", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("player_id", sa.Integer, nullable=False),
        sa.Column("match_id", sa.Integer, nullable=True),
        sa.Column("cause", sa.Text, nullable=False),
        sa.Column("expected", sa.Double, nullable=True),
        sa.Column("k", sa.Double, nullable=True),
        sa.Column("rating_before", sa.Double, nullable=False),
        sa.Column("rating", sa.Double, nullable=False),
        sa.Column("peak", sa.Double, nullable=False),
        sa.Column("experience", sa.Integer, nullable=False),
        sa.Column("wins", sa.Integer, nullable=False),
        sa.Column("draws", sa.Integer, nullable=False),
        sa.Column("losses", sa.Integer, nullable=False),
        sa.Column("form", sa.Text, nullable=False),
        sa.Column("last_played", sa.BigInteger, nullable=False),
        sa.ForeignKeyConstraint(
            ["league_id"], ["leagues.id"], name="fk_history_league_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="fk_history_player_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("league_id", "moment", "seq", "slot", name="pk_history"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "ix_history_player",
        "history",
        ["player_id", "league_id", "moment", "seq", "slot"],
    )
    op.create_table(
        "matches",
        sa.Column("id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("league_id", sa.Integer, nullable=False),
        sa.Column("moment", sa.BigInteger, nullable=False),
        sa.Column("seq", sa.BigInteger, nullable=False),
        sa.Column("timed", sa.Boolean, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("home_side", sa.Integer, nullable=True),
        sa.Column("weight", sa.Double, nullable=False),
        sa.Column("ending", sa.Text, nullable=True),
        sa.Column("detail", sa.Text, nullable=True),
        sa.Column("note", sa.Text, nullable=True),
        sa.CheckConstraint(
            "ending = 'ret' OR ending = 'pens' OR ending = 'w/o'", name=op.f("ck_matches_ending")
        ),
        sa.CheckConstraint(
            "source = 'typed' OR source = 'file' OR source = 'undated file'",
            name=op.f("ck_matches_source"),
        ),
        sa.CheckConstraint(
            "status = 'counted' OR status = 'void' OR status = 'waiting' OR status = 'disputed'",
            name=op.f("ck_matches_status"),
        ),
        sa.CheckConstraint(
            "weight >= 0 AND home_side >= 0 AND size >= 2", name=op.f("ck_matches_numbers")
        ),
        sa.ForeignKeyConstraint(["league_id"], ["leagues.id"], name="fk_matches_league_id"),
        sa.PrimaryKeyConstraint("id", name="pk_matches"),
    )
    op.create_index(
        "ix_matches_league_id_moment_seq",
        "matches",
        ["league_id", "moment", "seq"],
        unique=True,
    )
    op.create_index(
        "ix_matches_status",
        "matches",
        ["status"],
        sqlite_where=sa.text("status <> 'counted'"),
    )
    op.create_table(
        "player_names",
        sa.Column("id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("player_id", sa.Integer, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_player_names_player_id"),
        sa.PrimaryKeyConstraint("id", name="pk_player_names"),
        sa.UniqueConstraint("key", name="uq_player_names_key"),
    )
    op.create_index("ix_player_names_player_id", "player_names", ["player_id"])
    op.create_table(
        "retirements",
        sa.Column("player_id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("since", sa.BigInteger, nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_retirements_player_id"),
        sa.PrimaryKeyConstraint("player_id", name="pk_retirements"),
    )
    op.create_table(
        "rule_changes",
        sa.Column("id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("league_id", sa.Integer, nullable=False),
        sa.Column("moment", sa.BigInteger, nullable=False),
        sa.Column("seq", sa.BigInteger, nullable=False),
        sa.Column("changes", sa.JSON, nullable=False),
        sa.Column("voided", sa.Boolean, nullable=False),
        sa.ForeignKeyConstraint(["league_id"], ["leagues.id"], name="fk_rule_changes_league_id"),
        sa.PrimaryKeyConstraint("id", name="pk_rule_changes"),
    )
    op.create_table(
        "seasons",
        sa.Column("id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("league_id", sa.Integer, nullable=False),
        sa.Column("moment", sa.BigInteger, nullable=False),
        sa.Column("seq", sa.BigInteger, nullable=False),
        sa.Column("key", sa.Text, nullable=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("voided", sa.Boolean, nullable=False),
        sa.ForeignKeyConstraint(["league_id"], ["leagues.id"], name="fk_seasons_league_id"),
        sa.PrimaryKeyConstraint("id", name="pk_seasons"),
        sa.UniqueConstraint("league_id", "key", name="uq_seasons_league_id_key"),
        sa.CheckConstraint("voided = (key IS NULL)", name=op.f("ck_seasons_key")),
    )
    op.create_table(
        "standings",
        sa.Column("player_id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("league_id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("rating", sa.Double, nullable=False),
        sa.Column("peak", sa.Double, nullable=False),
        sa.Column("experience", sa.Integer, nullable=False),
        sa.Column("wins", sa.Integer, nullable=False),
        sa.Column("draws", sa.Integer, nullable=False),
        sa.Column("losses", sa.Integer, nullable=False),
        sa.Column("form", sa.Text, nullable=False),
        sa.Column("last_played", sa.BigInteger, nullable=False),
        sa.ForeignKeyConstraint(
            ["league_id"], ["leagues.id"], name="fk_standings_league_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="fk_standings_player_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("player_id", "league_id", name="pk_standings"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_standings_league_id_rating", "standings", ["league_id", "rating"])
    op.create_table(
        "starts",
        sa.Column("id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("league_id", sa.Integer, nullable=False),
        sa.Column("player_id", sa.Integer, nullable=False),
        sa.Column("rating", sa.Double, nullable=True),
        sa.Column("games", sa.Integer, nullable=False),
        sa.CheckConstraint("games >= 0", name=op.f("ck_starts_games")),
        sa.ForeignKeyConstraint(["league_id"], ["leagues.id"], name="fk_starts_league_id"),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_starts_player_id"),
        sa.PrimaryKeyConstraint("id", name="pk_starts"),
        sa.UniqueConstraint("league_id", "player_id", name="uq_starts_league_id_player_id"),
    )
    op.create_table(
        "earlier_versions",
        sa.Column("id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("match_id", sa.Integer, nullable=False),
        sa.Column("version", sa.JSON, nullable=False),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name="fk_earlier_versions_match_id"),
        sa.PrimaryKeyConstraint("id", name="pk_earlier_versions"),
    )
    op.create_index("ix_earlier_versions_match_id", "earlier_versions", ["match_id"])
    op.create_table(
        "participants",
        sa.Column("match_id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("slot", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("player_id", sa.Integer, nullable=False),
        sa.Column("side", sa.Integer, nullable=False),
        sa.Column("place", sa.Integer, nullable=False),
        sa.Column("score", sa.Double, nullable=True),
        sa.CheckConstraint(
            "side >= 0 AND slot >= side AND place >= 1 AND score >= 0",
            name=op.f("ck_participants_numbers"),
        ),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name="fk_participants_match_id"),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_participants_player_id"),
        sa.PrimaryKeyConstraint("match_id", "slot", name="pk_participants"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "ix_participants_player_id_match_id", "participants", ["player_id", "match_id"], unique=True
    )
    _protect_audit()


def _protect_audit() -> None:
    refusal = "'the audit is never changed'"
    if op.get_bind().dialect.name == "postgresql":
        op.execute(
            "CREATE OR REPLACE FUNCTION refuse_audit_change() RETURNS trigger LANGUAGE plpgsql "
            f"AS $$ BEGIN RAISE EXCEPTION {refusal}; END $$"
        )
        body = "FOR EACH ROW EXECUTE FUNCTION refuse_audit_change()"
    else:
        body = f"BEGIN SELECT RAISE(ABORT, {refusal}); END"
    for table in ("audit", "changes"):
        for verb in ("update", "delete"):
            op.execute(f"CREATE TRIGGER {table}_no_{verb} BEFORE {verb} ON {table} {body}")
