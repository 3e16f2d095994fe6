"""Which waiting results have fallen due. Every command asks, so this loads little."""

from sqlalchemy import BigInteger, cast, select

from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.store.conditions import with_status
from ladder.store.models import Claim, Dispute, League, Match

SECONDS_A_DAY = 86_400


def overdue(view: View) -> list[int]:
    """Return the waiting results that nobody disputed in time."""
    due = Claim.c.reported_at + cast(League.c.confirm_days, BigInteger) * SECONDS_A_DAY
    is_up = (Claim.c.waits_for == "time") & (due <= int(view.utc.timestamp()))
    is_switched_off = (Claim.c.waits_for == "organiser") & (League.c.confirm_days == 0)
    query = select(Match.c.id).join(Claim).join(League).where(*with_status(["waiting"]))
    query = query.where(Match.c.id.not_in(select(Dispute.c.match_id).where(~Dispute.c.settled)))
    return list(view.connection.scalars(query.where(is_up | is_switched_off)))


def has_overdue(club: Session) -> bool:
    """Whether any result has fallen due."""
    with club.in_league(None).reading() as view:
        return bool(overdue(view))
