"""How many results one player can enter in a day.

A day is the last 24 hours, by when the results were entered. Going by the days on which they were
played would let one sitting spread them over a month.
"""

from collections import Counter

from sqlalchemy import ColumnElement, func, select

from ladder.club.core.view import View
from ladder.club.matches.deadlines import SECONDS_A_DAY
from ladder.errors import LadderError
from ladder.rating import events
from ladder.store.matches import read_matches
from ladder.store.models import Claim, Match

MOST_AGAINST_ONE_OPPONENT = 10
_MOST_IN_ALL = 100


def check_daily_limit(view: View, player: int) -> None:
    """Refuse a further result from a player who has entered too many, withdrawn ones included."""
    count = select(func.count()).where(*_entered_today(view, player))
    if view.connection.execute(count).scalar_one() >= _MOST_IN_ALL:
        raise LadderError(
            f"You have entered {_MOST_IN_ALL} results in the last 24 hours, which is the limit.",
            "Enter this one tomorrow, or ask the organiser to.",
            code="daily_limit",
        )


def is_past_opponent_limit(
    view: View, player: int, match: events.Match, replaces: int | None
) -> bool:
    """Whether a player has already entered the most results against an opponent in this match."""
    entered = select(Claim.match_id).where(*_entered_today(view, player))
    others = set(view.connection.scalars(entered)) - {match.id, replaces}
    if len(others) < MOST_AGAINST_ONE_OPPONENT:
        return False
    earlier = read_matches(view.connection, Match.id.in_(others), Match.status != "void")
    met = Counter(opponent for other in earlier for opponent in other.opponents_of(player))
    return any(met[each] >= MOST_AGAINST_ONE_OPPONENT for each in match.opponents_of(player))


def _entered_today(view: View, player: int) -> list[ColumnElement[bool]]:
    since = int(view.utc.timestamp()) - SECONDS_A_DAY
    return [Claim.reporter_id == player, Claim.reported_at > since]
