"""Drafts, venues, late results, reasons for deductions, and what older rules had settled."""

from datetime import datetime
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("competitions", _flag("is_draft"))
    op.add_column("competitions", _flag("has_old_closing"))
    op.add_column(
        "competitions",
        sa.Column("last_old_match", sa.Integer, nullable=False, server_default=sa.text("0")),
    )
    op.execute(
        "UPDATE competitions SET has_old_closing = true "
        "WHERE id IN (SELECT competition_id FROM competition_steps WHERE kind = 'close')"
    )
    op.execute(
        "UPDATE competitions SET last_old_match = (SELECT coalesce(max(match_id), 0) "
        "FROM competition_matches WHERE competition_id = competitions.id)"
    )

    op.add_column("challenges", _flag("has_lost_result"))
    # A result that was edited may have been before a later challenge when that was issued.
    op.execute(
        "UPDATE challenges SET has_lost_result = true WHERE id IN (SELECT challenge_id "
        "FROM competition_matches WHERE match_id IN (SELECT match_id FROM earlier_versions))"
    )
    op.add_column("competition_matches", _flag("is_late"))
    _mark_late_results(op.get_bind())
    # They are derived, and now hold more. The next action makes them again.
    op.execute("DELETE FROM checkpoints")

    op.add_column("fixtures", _flag("is_arranged"))
    op.execute(
        "UPDATE fixtures SET is_arranged = true WHERE id IN (SELECT fixtures.id FROM audit "
        "JOIN changes ON entry_id = audit.id AND table_name = 'fixtures' "
        "JOIN fixtures ON fixtures.id BETWEEN changes.first_id AND changes.last_id "
        "WHERE action IN ('fixture edit', 'import'))"
    )
    op.add_column("players", sa.Column("venue", sa.Text, nullable=True))
    op.add_column("adjustments", sa.Column("reason", sa.Text, nullable=True))


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())


def _mark_late_results(connection: sa.Connection) -> None:
    """Mark the unconfirmed results that a player entered after their challenge's day to reply."""
    unconfirmed = connection.exec_driver_sql(
        "SELECT matches.id, reported_at, timezone, reply_by, "
        "reporter_id IN (defender_id, defender_partner_id) AND challenges.id NOT IN "
        "(SELECT challenge_id FROM competition_steps WHERE kind = 'accept') FROM matches "
        "JOIN claims ON claims.match_id = matches.id "
        "JOIN competition_matches ON competition_matches.match_id = matches.id "
        "JOIN challenges ON challenges.id = challenge_id "
        "JOIN leagues ON leagues.id = matches.league_id WHERE status IN ('waiting', 'disputed')"
    )
    mark = sa.text("UPDATE competition_matches SET is_late = true WHERE match_id = :id")
    hold = sa.text(
        "UPDATE claims SET waits_for = 'opponent' WHERE match_id = :id AND waits_for = 'time'"
    )
    for match, reported_at, zone, reply_by, has_forfeited in unconfirmed.all():
        day = datetime.fromtimestamp(reported_at, ZoneInfo(zone))
        if int(f"{day:%Y%m%d}") > reply_by // 10**7:
            connection.execute(mark, {"id": match})
            if has_forfeited:
                connection.execute(hold, {"id": match})
