"""When a player's word is enough for a result to count, and when it waits for someone else's."""

from collections import Counter
from copy import copy
from typing import NamedTuple

from sqlalchemy import ColumnElement, func, select

from ladder.club.competitions.assignment import Assignment, could_fill, read_assignment
from ladder.club.competitions.tournament.lookup import load_tournament
from ladder.club.core.roster import current_lines
from ladder.club.core.session import Visitor
from ladder.club.core.view import View, point_of
from ladder.club.matches.deadlines import SECONDS_A_DAY
from ladder.club.matches.queries import StoredMatch
from ladder.club.matches.same_match import result_in_order_of
from ladder.errors import LadderError
from ladder.rating import events
from ladder.rating.events import players_in
from ladder.rating.results import Result
from ladder.rating.rules import Rules
from ladder.rating.systems import system_for
from ladder.store.matches import read_matches
from ladder.store.models import Claim, HeldFor, Match, WaitsFor

MOST_AGAINST_ONE_OPPONENT = 10
_MOST_IN_ALL = 100
"""With the one above, the limits on the results that a player enters in 24 hours."""
_MOST_POINTS_FROM_A_SCORE = 75
"""What a player's score may add to a move without the organiser's word, at the usual scale."""


class Wait(NamedTuple):
    """What must confirm a result, and the limit that asks for the organiser if one does."""

    waits_for: WaitsFor
    held_for: HeldFor | None = None


FOR_TIME = Wait("time")


def confirmation_needed(
    view: View,
    visitor: Visitor,
    given: StoredMatch,
    assignment: Assignment | None,
    replaces: int | None = None,
) -> Wait | None:
    """Return what must confirm a visitor's result, or None if it counts at once.

    `replaces` is the number of an earlier entry whose place it would take.
    """
    match = given.match
    if visitor.id is None or visitor.organiser or not view.league.confirm_days:
        return None
    if _has_outsize_score(view, match):
        return Wait("organiser", "score")
    if _is_past_opponent_limit(view, visitor.id, match, replaces):
        return Wait("organiser", "many results")
    if has_margin(view, match):
        return FOR_TIME
    is_singles = sum(map(len, match.sides)) == 2
    is_own_loss = match.result.outcome(match.side_of(visitor.id)) == "L"
    # A loss as a friendly, in place of a challenge, can be a gain.
    is_dodge = given.choice.friendly and could_fill(view, match)
    # So can a loss in a tournament, where it and its score may earn points.
    may_gain = is_dodge or (assignment and assignment.earns_points)
    is_sure = is_singles and is_own_loss and not may_gain
    return None if is_sure else FOR_TIME


def has_margin(view: View, match: events.Match) -> bool:
    """Whether a match's score moves ratings."""
    result = match.result
    has_score = result.margin_scores(*result.finishing_order[:2]) is not None
    return has_score and view.rules_for(match).in_use().margin != "none"


def has_same_effect(view: View, old: StoredMatch, new: StoredMatch) -> bool:
    """Whether two reports of a match with the same winner give the same ratings and points."""
    was, now = old.match.result, new.match.result
    assignment = read_assignment(view, old.match.id)
    tournament = assignment.competition if assignment and assignment.earns_points else None
    score_counts = tournament or has_margin(view, new.match)
    if was.weight != now.weight or (score_counts and was.scores != now.scores):
        return False
    if tournament is None:
        return True
    # The games and the ending can change the points, even where the totals agree.
    points = load_tournament(view, tournament).format.scoring.points
    return points(was) == points(result_in_order_of(new.match, old.match))


def _has_outsize_score(view: View, match: events.Match) -> bool:
    """Whether the score more than doubles anyone's move in rating, and adds many points to it."""
    if not has_margin(view, match):
        return False
    rules, players = view.rules_for(match), players_in(match.sides)
    before = current_lines(view, players, point_of(match))

    def moves(result: Result) -> list[float]:
        after = {player: copy(before[player]) for player in players}
        system_for(rules).update(match.sides, result, after)
        return [abs(after[player].rating - before[player].rating) for player in players]

    most_added = _MOST_POINTS_FROM_A_SCORE * rules.scale / Rules().scale
    both = zip(moves(match.result), moves(match.result._replace(scores=None)), strict=True)
    return any(scored > 2 * plain and scored - plain > most_added for scored, plain in both)


def check_daily_limit(view: View, player: int) -> None:
    """Refuse a further result from a player who has entered too many, withdrawn ones included."""
    count = select(func.count()).where(*_entered_lately(view, player))
    if view.connection.execute(count).scalar_one() >= _MOST_IN_ALL:
        raise LadderError(
            f"You have entered {_MOST_IN_ALL} results in the last 24 hours, which is the limit.",
            "Enter this one tomorrow, or ask the organiser to.",
            code="daily_limit",
        )


def _is_past_opponent_limit(
    view: View, player: int, match: events.Match, replaces: int | None
) -> bool:
    """Whether a player has already entered the most results against an opponent in this match."""
    entered = select(Claim.match_id).where(*_entered_lately(view, player))
    others = set(view.connection.scalars(entered)) - {match.id, replaces}
    if len(others) < MOST_AGAINST_ONE_OPPONENT:
        return False
    earlier = read_matches(view.connection, Match.id.in_(others), Match.status != "void")
    met = Counter(opponent for other in earlier for opponent in other.opponents_of(player))
    return any(met[rival] >= MOST_AGAINST_ONE_OPPONENT for rival in match.opponents_of(player))


def _entered_lately(view: View, player: int) -> list[ColumnElement[bool]]:
    """The claims that a player made in the last 24 hours.

    Going by the days of play would let one sitting spread its results over a month.
    """
    since = int(view.utc.timestamp()) - SECONDS_A_DAY
    return [Claim.reporter_id == player, Claim.reported_at > since]
