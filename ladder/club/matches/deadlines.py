"""Which waiting results have fallen due. Every command asks, so this loads little."""

from functools import cache

from sqlalchemy import BigInteger, Select, bindparam, cast, select

from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.store.conditions import with_status
from ladder.store.models import Claim, Dispute, League, Match

SECONDS_A_DAY = 86_400


def overdue(view: View) -> list[int]:
    """Return the waiting results that nobody disputed in time."""
    return list(view.connection.scalars(_overdue_query(), {"now": int(view.utc.timestamp())}))


@cache
def _overdue_query() -> Select[int]:
    """Built once, since every action and report begins with it."""
    due = Claim.reported_at + cast(League.confirm_days, BigInteger) * SECONDS_A_DAY
    is_up = (Claim.waits_for == "time") & (due <= bindparam("now"))
    is_switched_off = (Claim.waits_for == "organiser") & (League.confirm_days == 0)
    query = select(Match.id).join(Claim).join(League).where(*with_status(["waiting"]))
    query = query.where(Match.id.not_in(select(Dispute.match_id).where(~Dispute.settled)))
    return query.where(is_up | is_switched_off)


def has_overdue(club: Session) -> bool:
    """Whether any result has fallen due."""
    with club.in_league(None).reading() as view:
        return bool(overdue(view))
