"""Which waiting results have fallen due. Every command asks, so this module imports little."""

from datetime import datetime
from functools import cache

from sqlalchemy import BigInteger, Connection, Select, bindparam, cast, select

from ladder.club.core.session import Session
from ladder.store.conditions import with_status
from ladder.store.models import Card, Claim, Dispute, League, Match

SECONDS_A_DAY = 86_400
_OVERDUE_CARDS = (
    select(Card.fixture_id).where(Card.counts_at <= bindparam("now")).order_by(Card.counts_at)
)


def overdue(connection: Connection, now: datetime) -> list[int]:
    """Return the waiting results that nobody disputed in time."""
    return list(connection.scalars(_overdue_query(), {"now": int(now.timestamp())}))


@cache
def _overdue_query() -> Select[int]:
    """Select the overdue results. Every action and report begins with this, so it is built once."""
    due = Claim.reported_at + cast(League.confirm_days, BigInteger) * SECONDS_A_DAY
    is_up = (Claim.waits_for == "time") & (due <= bindparam("now"))
    is_switched_off = (Claim.waits_for == "organiser") & (League.confirm_days == 0)
    query = select(Match.id).join(Claim).join(League).where(*with_status(["waiting"]))
    query = query.where(Match.id.not_in(select(Dispute.match_id).where(~Dispute.settled)))
    return query.where(is_up | is_switched_off)


def overdue_cards(connection: Connection, now: datetime) -> list[int]:
    """Return the fixtures whose cards nobody disputed in time."""
    return list(connection.scalars(_OVERDUE_CARDS, {"now": int(now.timestamp())}))


def has_overdue(club: Session) -> tuple[bool, bool]:
    """Whether any result has fallen due, and whether any card has."""
    with club.database.reading() as connection:
        now = club.clock()
        return bool(overdue(connection, now)), bool(overdue_cards(connection, now))
