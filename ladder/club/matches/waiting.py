"""When a player's word is enough for a result to count, and when it waits for someone else's."""

from contextlib import suppress

from sqlalchemy import Select, func, select

from ladder.club.competitions.finding import is_ladder
from ladder.club.competitions.placing import could_fill, placing_of, read_placing
from ladder.club.competitions.tournaments.reading import tournament_of
from ladder.club.core.session import Visitor
from ladder.club.core.view import View
from ladder.club.matches.listing import StoredMatch
from ladder.club.matches.same_match import as_listed_in
from ladder.errors import LadderError
from ladder.rating import events
from ladder.store.conditions import counted_in
from ladder.store.models import Match, Participant, WaitsFor

_ENOUGH_SCORES = 20
"""From this many scores on, a league knows what a usual margin is."""


def needed_to_count(view: View, visitor: Visitor, given: StoredMatch) -> WaitsFor | None:
    """Return what must confirm a visitor's result, or None if it counts at once."""
    match = given.match
    if visitor.id is None or visitor.organiser or not view.league.confirm_days:
        return None
    if has_margin(view, match):
        return "organiser" if _is_far_out(view, match) else "time"
    is_singles = sum(map(len, match.sides)) == 2
    is_own_loss = match.result.outcome(match.side_of(visitor.id)) == "L"
    # A loss as a friendly, in place of a challenge, can be a gain.
    is_dodge = given.wanted.friendly and could_fill(view, match)
    is_sure = is_singles and is_own_loss and not (is_dodge or _earns_points(view, given))
    return None if is_sure else "time"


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


def _is_far_out(view: View, match: events.Match) -> bool:
    """Whether a margin is more than twice the largest of a league that has enough scores."""
    scores = match.result.finishers_scores
    margin = max(scores) - min(scores)
    one, other = Participant.alias().c, Participant.alias().c
    scored = select(Match.c.id).where(*counted_in(view.league.id), Match.c.ending.is_(None))
    scored = scored.where(one.match_id == Match.c.id, one.score.is_not(None), ~Match.c.has_dnf)
    as_wide = scored.where(other.match_id == Match.c.id, one.score - other.score >= margin / 2)
    has_enough = _count(view, scored.where(one.slot == 0), _ENOUGH_SCORES) == _ENOUGH_SCORES
    return has_enough and not _count(view, as_wide, 1)


def _count(view: View, query: Select[int], most: int) -> int:
    counting = select(func.count()).select_from(query.limit(most).subquery())
    return view.connection.execute(counting).scalar_one()
