"""When a player's word is enough for a result to count, and when it waits for someone else's."""

from contextlib import suppress
from copy import copy
from typing import NamedTuple

from ladder.club.competitions.assignment import could_fill, placing_of, read_placing
from ladder.club.competitions.lookup import is_ladder
from ladder.club.competitions.tournament.lookup import tournament_of
from ladder.club.core.roster import current_lines
from ladder.club.core.session import Visitor
from ladder.club.core.view import View, point_of
from ladder.club.matches.daily_limits import is_past_opponent_limit
from ladder.club.matches.queries import StoredMatch
from ladder.club.matches.same_match import as_listed_in
from ladder.errors import LadderError
from ladder.rating import events
from ladder.rating.events import players_in
from ladder.rating.results import Result
from ladder.rating.rules import Rules
from ladder.rating.systems import system_for
from ladder.store.models import HeldFor, WaitsFor

_MOST_POINTS_FROM_A_SCORE = 75
"""What a player's score may add to a move without the organiser's word, at the usual scale."""


class Wait(NamedTuple):
    """What must confirm a result, and the limit that asks for the organiser if one does."""

    waits_for: WaitsFor
    held_for: HeldFor | None = None


FOR_TIME = Wait("time")


def needed_to_count(
    view: View, visitor: Visitor, given: StoredMatch, replaces: int | None = None
) -> Wait | None:
    """Return what must confirm a visitor's result, or None if it counts at once.

    `replaces` is the number of an earlier entry whose place it would take.
    """
    match = given.match
    if visitor.id is None or visitor.organiser or not view.league.confirm_days:
        return None
    if _has_outsize_score(view, match):
        return Wait("organiser", "score")
    if is_past_opponent_limit(view, visitor.id, match, replaces):
        return Wait("organiser", "many results")
    if has_margin(view, match):
        return FOR_TIME
    is_singles = sum(map(len, match.sides)) == 2
    is_own_loss = match.result.outcome(match.side_of(visitor.id)) == "L"
    # A loss as a friendly, in place of a challenge, can be a gain.
    is_dodge = given.wanted.friendly and could_fill(view, match)
    is_sure = is_singles and is_own_loss and not (is_dodge or _earns_points(view, given))
    return None if is_sure else FOR_TIME


def has_margin(view: View, match: events.Match) -> bool:
    """Whether a match's score moves ratings."""
    result = match.result
    has_score = result.margin_scores(*result.finishing_order[:2]) is not None
    return has_score and view.rules_for(match).in_use().margin != "none"


def counts_alike(view: View, old: StoredMatch, new: StoredMatch) -> bool:
    """Whether two accounts of a match with the same winner give the same ratings and points."""
    was, now = old.match.result, new.match.result
    score_counts = has_margin(view, new.match) or _earns_points(view, old)
    is_alike = was.weight == now.weight and not (score_counts and was.scores != now.scores)
    return is_alike and _earns_alike(view, old, new)


def _earns_points(view: View, given: StoredMatch) -> bool:
    """Whether a match is in a tournament, where even a loss and its score can be a gain."""
    match = given.match
    placing = read_placing(view, match.id) if match.id else None
    with suppress(LadderError):
        placing = placing if match.id else placing_of(view, match, given.wanted)
    return placing is not None and not is_ladder(placing.competition)


def _earns_alike(view: View, old: StoredMatch, new: StoredMatch) -> bool:
    """Whether a tournament gives both the same points, which games and endings can change."""
    placing = read_placing(view, old.match.id)
    if placing is None or is_ladder(placing.competition):
        return True
    points = tournament_of(view, placing.competition).rules.points
    return points(old.match.result) == points(as_listed_in(new.match, old.match))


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
