"""Who reported each match, requests' keys in the audit, and sheets that roll."""

from collections.abc import Iterator
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

_Reporter = tuple[int, int | None, str | None]
"""A match, and a player's id or an organiser's name. With neither, it is the terminal."""

_ON_THE_WEB = " (web)"


def upgrade() -> None:
    reporters = op.create_table(
        "reporters",
        sa.Column("id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("match_id", sa.Integer, nullable=False),
        sa.Column("player_id", sa.Integer, nullable=True),
        sa.Column("organiser_name", sa.Text, nullable=True),
        sa.Column("other_than", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("said", sa.JSON(none_as_null=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["match_id"], ["matches.id"], name="fk_reporters_match_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="fk_reporters_player_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_reporters"),
    )
    op.create_index("ix_reporters_match_id", "reporters", ["match_id"])
    _fill_reporters(op.get_bind(), reporters)

    op.add_column("matches", _flag("is_day_assumed"))
    _mark_assumed_days(op.get_bind())
    op.add_column("disputes", _flag("is_addition"))
    with op.batch_alter_table("claims") as claims:
        claims.drop_constraint("uq_claims_reporter_id_request_key", type_="unique")
        claims.drop_column("request_key")
        claims.drop_column("recorded")
        claims.add_column(sa.Column("first_reported_at", sa.BigInteger, nullable=True))
        claims.add_column(_flag("has_counted"))

    op.add_column("audit", sa.Column("request_key", sa.Text, nullable=True))
    op.add_column("audit", sa.Column("request_body", sa.Text, nullable=True))
    op.add_column("audit", sa.Column("answer", sa.JSON(none_as_null=True), nullable=True))
    op.create_index("ix_audit_request_key", "audit", ["request_key"])

    op.add_column("sheets", _flag("is_rolling"))
    op.add_column("sheet_rows", sa.Column("league_id", sa.Integer, nullable=True))
    op.add_column("sheet_rows", sa.Column("kept_as", sa.Text, nullable=True))
    op.execute(
        "UPDATE sheets SET is_rolling = true "
        "WHERE id IN (SELECT sheet_id FROM sheet_rows WHERE gone = 'window')"
    )
    # These were kept for good. Under their old mark, the next --sync would void them.
    op.execute("UPDATE sheet_rows SET gone = 'window' WHERE gone = 'removed'")


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())


def _fill_reporters(connection: sa.Connection, reporters: sa.Table) -> None:
    stored = connection.exec_driver_sql(
        "SELECT match_id, reporter_id, organiser_name FROM claims UNION ALL "
        "SELECT match_id, player_id, organiser_name FROM disputes ORDER BY 1"
    )
    entries: dict[_Reporter, int | None] = {}
    for reporter, entry in [*_in_the_audit(connection), *((tuple(row), None) for row in stored)]:
        entries.setdefault(reporter, entry)
    if not entries:
        return
    rows = [
        {"id": number, "match_id": match, "player_id": player, "organiser_name": organiser}
        for number, (match, player, organiser) in enumerate(entries, 1)
    ]
    connection.execute(reporters.insert(), rows)
    connection.execute(sa.text("INSERT INTO counters VALUES ('reporters', :n)"), {"n": len(rows)})
    # Each row becomes a part of its action, so that an undo and a redo take it along.
    journal = sa.text(
        "INSERT INTO changes (entry_id, number, table_name, first_id, last_id, kind) "
        "SELECT entry_id, max(number) + 1, 'reporters', :id, :id, 'added' FROM changes "
        "WHERE entry_id = :entry GROUP BY entry_id"
    )
    added = [{"id": at, "entry": entry} for at, entry in enumerate(entries.values(), 1) if entry]
    if added:
        connection.execute(journal, added)


def _in_the_audit(connection: sa.Connection) -> Iterator[tuple[_Reporter, int]]:
    """Yield whoever recorded a match, and its players who answered it, each with the entry."""
    names = connection.exec_driver_sql("SELECT name, player_id FROM player_names")
    players: dict[str | None, int] = dict(names.all())
    played = sa.text("SELECT 1 FROM participants WHERE match_id = :match AND player_id = :player")
    entries = connection.exec_driver_sql(
        "SELECT DISTINCT audit.id, matches.id, actor, action FROM audit "
        "JOIN changes ON entry_id = audit.id AND table_name = 'matches' "
        "JOIN matches ON matches.id BETWEEN first_id AND last_id "
        "WHERE action IN ('record', 'match confirm', 'match dispute', 'match edit') AND "
        "(kind = 'added' OR audit.id NOT IN (SELECT undoes_id FROM audit WHERE undoes_id > 0)) "
        "ORDER BY 1, 2"
    )
    for entry, match, actor, action in entries.all():
        name = actor.removesuffix(_ON_THE_WEB) if actor.endswith(_ON_THE_WEB) else None
        player = players.get(name)
        if action == "record":
            yield (match, player, None if player else name), entry
        elif player and connection.scalar(played, {"match": match, "player": player}):
            yield (match, player, None), entry


def _mark_assumed_days(connection: sa.Connection) -> None:
    """Mark the matches that stand at the very second at which they were entered."""
    entered = sa.text(
        "SELECT matches.id, moment, at, timezone FROM audit "
        "JOIN changes ON entry_id = audit.id AND table_name = 'matches' AND kind = 'added' "
        "JOIN matches ON matches.id BETWEEN first_id AND last_id "
        "JOIN leagues ON leagues.id = league_id WHERE timed AND source <> 'file'"
    ).columns(at=sa.DateTime)
    assumed = [
        {"id": match}
        for match, moment, at, zone in connection.execute(entered).all()
        if moment // 10 == _digits(at, zone)
    ]
    if assumed:
        mark = sa.text("UPDATE matches SET is_day_assumed = true WHERE id = :id")
        connection.execute(mark, assumed)


def _digits(at: datetime, zone: str) -> int:
    return int(f"{at.replace(tzinfo=UTC).astimezone(ZoneInfo(zone)):%Y%m%d%H%M%S}")
