"""When a player's word is enough for a result to count, and when it waits for someone else's."""

from collections import Counter
from copy import copy
from typing import NamedTuple

from sqlalchemy import ColumnElement, func, select

from ladder.club.competitions.assignment import Assignment, could_fill, format_of, read_assignment
from ladder.club.competitions.ladder.assignment import has_lost_unplayed
from ladder.club.core.labels import lowest_wins_for
from ladder.club.core.roster import current_lines
from ladder.club.core.session import Visitor
from ladder.club.core.view import View, point_of
from ladder.club.matches.deadlines import SECONDS_A_DAY
from ladder.club.matches.queries import StoredMatch
from ladder.errors import LadderError
from ladder.rating import events
from ladder.rating.events import players_in
from ladder.rating.moments import day_of
from ladder.rating.results import Result
from ladder.rating.rules import Rules
from ladder.rating.systems import system_for
from ladder.store.conditions import in_league
from ladder.store.matches import read_matches
from ladder.store.models import Claim, HeldFor, History, JsonObject, Match, Season, WaitsFor

MOST_AGAINST_ONE_OPPONENT = 10
_MOST_IN_ALL = 100
"""With the one above, the limits on the results that a player enters in 24 hours."""
_MOST_POINTS_FROM_A_SCORE = 75
"""What a player's score may add to a move without the organiser's word, at the usual scale."""


class Wait(NamedTuple):
    """What must confirm a result, and the limit that asks for the organiser if one does."""

    waits_for: WaitsFor
    held_for: HeldFor | None = None


def claim_values(view: View, visitor: Visitor, wait: Wait | None) -> JsonObject:
    """Return the columns of the claim on a result that a visitor enters now."""
    return {
        "reporter_id": visitor.id,
        "organiser_name": visitor.organiser_name,
        "reported_at": int(view.utc.timestamp()),
        **(wait or Wait("time"))._asdict(),
    }


def confirmation_needed(
    view: View, visitor: Visitor | None, given: StoredMatch, assignment: Assignment | None
) -> Wait | None:
    """Return what must confirm someone's result, or None if it counts at once."""
    if visitor is None or visitor.id is None or visitor.organiser:
        return None
    wait = _usual_wait(view, visitor.id, given, assignment) if view.league.confirm_days else None
    if assignment and assignment.challenge and not (wait and wait.waits_for == "organiser"):
        has_lost = has_lost_unplayed(view, assignment.competition, assignment.challenge, visitor.id)
        return Wait("opponent") if has_lost else wait  # Silence must not take a forfeit back.
    return wait


def counts_at_once(assignment: Assignment | None) -> bool:
    """Whether any player's word is enough, as at a social evening, whose next round cannot wait."""
    return bool(assignment and assignment.fixture and format_of(assignment.competition).has_courts)


def _usual_wait(
    view: View, player: int, given: StoredMatch, assignment: Assignment | None
) -> Wait | None:
    match = given.match
    if has_outsize_score(view, match):
        return Wait("organiser", "score")
    is_weighed = view.rules_for(match).weight_of(match.label) != 1
    is_reversed = lowest_wins_for(view, match.label) != view.league.lowest_wins
    if counts_at_once(assignment) and not (is_weighed or is_reversed):
        return None
    if _is_past_opponent_limit(view, player, match):
        return Wait("organiser", "many results")
    if assignment and assignment.fixture and _is_after_last_day(view, match, assignment):
        return Wait("organiser", "after the last day")
    if _has_margin(view, match) or is_weighed:
        return Wait("time")
    is_singles = sum(map(len, match.sides)) == 2
    is_own_loss = match.result.outcome(match.side_of(player)) == "L"
    # A loss as a friendly, in place of a challenge, can be a gain.
    is_dodge = given.choice.friendly and could_fill(view, match)
    # So can a loss in a tournament, where it and its score may earn points.
    may_gain = is_dodge or (assignment and assignment.earns_points)
    is_sure = is_singles and is_own_loss and not may_gain
    return None if is_sure else Wait("time")


def _is_after_last_day(view: View, match: events.Match, assignment: Assignment) -> bool:
    """Whether a match is after its tournament's last day to play, and after its fixture's day."""
    from ladder.club.competitions.tournament.lookup import find_fixture

    tournament, state = find_fixture(view, assignment.fixture or 0)
    return tournament.format.is_after_last_day(day_of(match.moment), state.fixture)


def _has_margin(view: View, match: events.Match) -> bool:
    """Whether a match's score moves ratings."""
    result = match.result
    has_score = result.margin_scores(*result.finishing_order[:2]) is not None
    return has_score and view.rules_for(match).in_use().margin != "none"


def has_same_effect(
    view: View, old: StoredMatch, new: StoredMatch, assignment: Assignment | None
) -> bool:
    """Whether a match moves no rating and no table by getting a new version and assignment."""
    was, now = old.match.result, new.match.result
    if assignment != read_assignment(view, old.match.id) or was.weight != now.weight:
        return False
    rules = view.rules_for(new.match)
    if rules.weight_of(old.match.label) != rules.weight_of(new.match.label):
        return False
    if old.match.moment != new.match.moment and (assignment or _is_time_rated(view, old, new)):
        return False
    if not (assignment and assignment.earns_points):
        return was.scores == now.scores or not _has_margin(view, new.match)
    from ladder.club.competitions.tournament.lookup import load_groups

    # The games and the ending can change the points, even where the totals agree.
    points = load_groups(view, assignment.competition, ()).format.scoring.points
    return was.scores == now.scores and points(was) == points(now)


def _is_time_rated(view: View, old: StoredMatch, new: StoredMatch) -> bool:
    """Whether a match is rated otherwise at a new moment, or falls in another season."""
    rules, (first, last) = view.rules_for(old.match), sorted((old.match.moment, new.match.moment))
    if rules != view.rules_for(new.match) or rules.decay or system_for(rules).idle:
        return True
    passed = select(History.seq).where(
        in_league(History, view.league.id),
        History.player_id.in_(players_in(old.match.sides)),
        History.moment.between(first, last),
        History.seq != old.match.seq,
    )
    seasons = select(Season.id).where(Season.league_id == view.league.id, ~Season.voided)
    return bool(
        view.rows(passed.limit(1)) or view.rows(seasons.where(Season.moment.between(first, last)))
    )


def has_outsize_score(view: View, match: events.Match) -> bool:
    """Whether the score more than doubles anyone's move in rating, and adds many points to it."""
    if not _has_margin(view, match):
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


def _is_past_opponent_limit(view: View, player: int, match: events.Match) -> bool:
    """Whether a player has already entered the most results against an opponent in this match."""
    entered = select(Claim.match_id).where(*_entered_lately(view, player))
    others = set(view.connection.scalars(entered)) - {match.id}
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
