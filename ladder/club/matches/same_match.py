"""Two reports of what may be the same match: finding them, and merging them."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ladder.club.competitions.assignment import assignment_after_edit
from ladder.club.competitions.assignment_changes import notice_out_of_reach, reassign_with_notice
from ladder.club.core.action import Action
from ladder.club.core.view import View
from ladder.club.matches.claims import hold, read_claim, set_status
from ladder.club.matches.queries import StoredMatch, played_in, read_stored
from ladder.messages import Command, Message, Words
from ladder.rating import events
from ladder.rating.moments import day_of, end_of, start_of
from ladder.rating.results import Result
from ladder.scores.formatter import reordered
from ladder.store.matches import replace_match
from ladder.store.models import Claim, EarlierVersion, Match
from ladder.text import LONGEST_NOTE

NEAR_DAYS = 3
"""How far apart two people may date one match."""


class Identity(NamedTuple):
    """A match's players and result, whichever way round its sides were listed."""

    players: events.Sides
    places: tuple[int, ...]
    scores: tuple[float, ...] | None

    def agrees_with(self, other: "Identity") -> bool:
        """Whether two results of the same players are the same, where one may lack the score."""
        scores = self.scores, other.scores
        return self.places == other.places and (None in scores or self.scores == other.scores)


def identity(sides: Sequence[Sequence[int]], result: Result) -> Identity:
    """Return the identity of a match with these players and this result."""
    teams = [tuple(sorted(side)) for side in sides]
    order = sorted(range(len(teams)), key=teams.__getitem__)
    places, scores = result.places, result.scores
    return Identity(
        tuple([teams[side] for side in order]),
        tuple([places[side] for side in order]),
        scores and tuple([scores[side] for side in order]),
    )


def _remember_version(action: Action, old: events.Match) -> None:
    """Store a match's day, players and result before an edit, so that imports still know it."""
    version = {"day": day_of(old.moment).isoformat(), **identity(old.sides, old.result)._asdict()}
    action.journal.add(EarlierVersion, match_id=old.id, version=version)


def days_apart(one: events.Match, other: events.Match) -> int:
    """Return the days between two matches."""
    return abs(day_of(one.moment) - day_of(other.moment)).days


def agrees(one: events.Match, other: events.Match) -> bool:
    """Whether two matches of the same sides have the same result, where one may lack the score."""
    return identity(one.sides, one.result).agrees_with(identity(other.sides, other.result))


def similar_matches(view: View, new: events.Match) -> list[StoredMatch]:
    """Read the matches of the same sides, in any league, that are near in time or still open.

    Those that agree come first, then the open ones, and then the nearest.
    """
    day, near = day_of(new.moment), dt.timedelta(NEAR_DAYS)
    is_near = Match.moment.between(start_of(day - near), end_of(day + near))
    theirs = played_in(new.sides[0][0]), played_in(new.sides[1][0]), Match.status != "void"
    sides = identity(new.sides, new.result).players
    similar = [
        old
        for old in read_stored(view, *theirs, is_near | (Match.status != "counted"))
        if identity(old.match.sides, old.match.result).players == sides
    ]

    def unlikeliness(old: StoredMatch) -> tuple[int, ...]:
        match = old.match
        return not agrees(match, new), old.status == "counted", days_apart(match, new), -match.seq

    return sorted(similar, key=unlikeliness)


def result_in_order_of(match: events.Match, other: events.Match) -> Result:
    """Return a match's result with its sides in the order of another report of it."""
    teams = [set(side) for side in match.sides]
    return reordered(match.result, [teams.index(set(side)) for side in other.sides])


def has_same_places(match: events.Match, other: events.Match) -> bool:
    """Whether two reports of a match put each side in the same place."""
    return result_in_order_of(match, other).places == other.result.places


def _merge_results(first: Result, second: Result, *, is_home_given: bool) -> Result:
    """Merge two reports of a result. The second wins where it has a value."""
    says_less = (second.scores, second.ending, second.detail) == (first.scores, first.ending, None)
    result = first if says_less or not (second.scores or second.ending) else second
    if second.has_dnf and not result.scores:
        result = result._replace(has_dnf=True)
    return result._replace(
        home=second.home if is_home_given or second.home is not None else first.home,
        weight=result.weight if second.weight == 1 else second.weight,
    )


def merge_reports(view: View, old: StoredMatch, new: StoredMatch) -> StoredMatch:
    """Return a stored match with the score, home side and note of another report of it."""
    is_home_given = new.has_venue and bool(view.rules_for(old.match).home_advantage)
    result = _merge_results(
        old.match.result, result_in_order_of(new.match, old.match), is_home_given=is_home_given
    )
    is_known = not new.note or new.note in (old.note or "")
    note = old.note if is_known else " / ".join(filter(None, (old.note, new.note)))[:LONGEST_NOTE]
    return old._replace(match=replace(old.match, result=result), note=note)


def rewrite(action: Action, old: StoredMatch, new: StoredMatch) -> None:
    """Write the new version of a match, if it differs, and reassign it if need be."""
    assignment = assignment_after_edit(action, old.match, new.match, new.choice)
    if (new.match, new.timed) != (old.match, old.timed):
        _remember_version(action, old.match)
        replace_match(action.journal, new.match, new.timed, new.note)
    elif new.note != old.note:
        action.journal.change(Match, [old.match.id], rates=False, note=new.note)
    has_moved = reassign_with_notice(action, new.match, assignment)
    has_new_sides = new.match.sides != old.match.sides
    if assignment and assignment.is_free_play and has_new_sides and not has_moved:
        notice_out_of_reach(action, assignment.competition, [new.match])


def confirm_with(
    action: Action, old: StoredMatch, new: StoredMatch, *, is_dated: bool
) -> StoredMatch:
    """Make a player's entry count, as the organiser's own report of the match has it."""
    merged = merge_reports(action, _without_doubtful_score(action, old), new)
    if is_dated and (new.timed or days_apart(old.match, new.match)):
        merged = merged._replace(
            match=replace(merged.match, moment=new.match.moment), timed=new.timed
        )
    rewrite(action, old, merged._replace(choice=new.choice))
    set_status(action, old, "counted")
    if read_claim(action, old.match.id):
        action.journal.change(Claim, [old.match.id], taken_over=True, recorded=True)
    return merged._replace(status="counted")


def _without_doubtful_score(view: View, entry: StoredMatch) -> StoredMatch:
    """The organiser who gives no score does not vouch for a disputed or held one, or a walkover."""
    result, claim = entry.match.result, read_claim(view, entry.match.id)
    is_held = entry.status == "waiting" and claim and claim.waits_for == "organiser"
    if is_held or entry.status == "disputed" or (entry.status == "waiting" and not result.weight):
        result = Result(result.places, home=result.home)
    return entry._replace(match=replace(entry.match, result=result))


def hold_possible_duplicate(action: Action, old: StoredMatch) -> None:
    """Hold a player's entry for the organiser, as it may be the match that they just gave."""
    hold(action, [old.match.id], until="organiser")
    action.notices.append(
        Message(
            f"Match {old.match.id} is {old.status}, and may be the same one: {old.words}. It now "
            "counts only if you confirm it.",
            Words("If it is the same, run {}.", Command(f"match void {old.match.id}")),
        )
    )
