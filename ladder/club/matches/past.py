"""Telling a change to the past from a result that is simply its players' latest."""

from sqlalchemy import select

from ladder.club.core.action import Action, Receipt
from ladder.store.conditions import among, at_or_after, in_league
from ladder.store.models import History, Match, Player


def noting_past(action: Action, receipt: Receipt) -> Receipt:
    """Say in a finished action's receipt whether it rated anything after its own matches again."""
    journal = action.journal
    point = journal.touched().get(action.league.id)
    if point is None or not receipt.moves:
        return receipt
    own = journal.earlier_values(Match, "status").keys()
    later = select(History.match_id).where(
        in_league(History, action.league.id),
        at_or_after(History, point),
        *among(History.player_id, journal.used(Player)),
        History.cause != "decay",  # It comes with an event, which has a row of its own.
        History.match_id.is_(None) | History.match_id.not_in(own),
    )
    return receipt._replace(rerates_past=bool(action.rows(later.limit(1))))
