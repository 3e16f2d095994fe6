"""Two accounts of what may be one match: finding them, and making one of the two."""

import datetime as dt
from dataclasses import replace

from ladder.club.competitions.assignment import placing_after_edit
from ladder.club.competitions.assignment_changes import move_placing, notice_out_of_reach
from ladder.club.core.action import Action
from ladder.club.core.view import View
from ladder.club.matches.claims import hold, read_claim, set_status
from ladder.club.matches.identity import identity, remember_version
from ladder.club.matches.queries import StoredMatch, played_in, read_stored
from ladder.messages import Command, Message, Words
from ladder.rating import events
from ladder.rating.moments import day_of, end_of, start_of
from ladder.rating.results import Result
from ladder.scores.writing import reordered
from ladder.store.matches import replace_match
from ladder.store.models import Claim, Match
from ladder.text import LONGEST_NOTE

NEAR_DAYS = 3
"""How far apart two people may date one match."""


def days_apart(one: events.Match, other: events.Match) -> int:
    """Return the days between two matches."""
    return abs(day_of(one.moment) - day_of(other.moment)).days


def agrees(one: events.Match, other: events.Match) -> bool:
    """Whether two matches of the same sides have the same result, where one may lack the score."""
    return identity(one.sides, one.result).agrees_with(identity(other.sides, other.result))


def like_matches(view: View, new: events.Match) -> list[StoredMatch]:
    """Read the matches of the same sides, in any league, that are near in time or still open.

    Those that agree come first, then the open ones, and then the nearest.
    """
    day, near = day_of(new.moment), dt.timedelta(NEAR_DAYS)
    is_near = Match.moment.between(start_of(day - near), end_of(day + near))
    theirs = played_in(new.sides[0][0]), played_in(new.sides[1][0]), Match.status != "void"
    sides = identity(new.sides, new.result).players
    found = [
        old
        for old in read_stored(view, *theirs, is_near | (Match.status != "counted"))
        if identity(old.match.sides, old.match.result).players == sides
    ]

    def doubt(old: StoredMatch) -> tuple[int, ...]:
        match = old.match
        return not agrees(match, new), old.status == "counted", days_apart(match, new), -match.seq

    return sorted(found, key=doubt)


def as_listed_in(match: events.Match, other: events.Match) -> Result:
    """Return a match's result with its sides in the order of another account of it."""
    teams = [set(side) for side in match.sides]
    return reordered(match.result, [teams.index(set(side)) for side in other.sides])


def overlaid(under: Result, over: Result, *, home_is_said: bool) -> Result:
    """Return a result with all that a second account says, and the first's word on the rest."""
    says_less = (over.scores, over.ending, over.detail) == (under.scores, under.ending, None)
    result = under if says_less or not (over.scores or over.ending) else over
    if over.has_dnf and not result.scores:
        result = result._replace(has_dnf=True)
    return result._replace(
        home=over.home if home_is_said or over.home is not None else under.home,
        weight=result.weight if over.weight == 1 else over.weight,
    )


def completed(view: View, old: StoredMatch, new: StoredMatch) -> StoredMatch:
    """Return a stored match with the score, home side and note of another account of it."""
    home_is_said = new.has_venue and bool(view.rules_for(old.match).home_advantage)
    result = overlaid(
        old.match.result, as_listed_in(new.match, old.match), home_is_said=home_is_said
    )
    is_known = not new.note or new.note in (old.note or "")
    note = old.note if is_known else " / ".join(filter(None, (old.note, new.note)))[:LONGEST_NOTE]
    return old._replace(match=replace(old.match, result=result), note=note)


def rewrite(action: Action, old: StoredMatch, new: StoredMatch) -> None:
    """Write a match over what it was, if it differs, and see where it now counts."""
    placing = placing_after_edit(action, old.match, new.match, new.wanted)
    if (new.match, new.timed) != (old.match, old.timed):
        remember_version(action, old.match)
        replace_match(action.journal, new.match, new.timed, new.note)
    elif new.note != old.note:
        action.journal.change(Match, [old.match.id], rates=False, note=new.note)
    has_moved = move_placing(action, new.match, placing)
    if placing and placing.is_free_play and not has_moved and new.match.sides != old.match.sides:
        notice_out_of_reach(action, placing.competition, [new.match])


def confirm_with(
    action: Action, old: StoredMatch, new: StoredMatch, *, is_dated: bool
) -> StoredMatch:
    """Make a player's entry count, as the organiser's own account of the match has it."""
    merged = completed(action, _without_doubtful_score(action, old), new)
    if is_dated and (new.timed or days_apart(old.match, new.match)):
        merged = merged._replace(
            match=replace(merged.match, moment=new.match.moment), timed=new.timed
        )
    rewrite(action, old, merged._replace(wanted=new.wanted))
    set_status(action, old, "counted")
    if read_claim(action, old.match.id):
        action.journal.change(Claim, [old.match.id], taken_over=True, recorded=True)
    return merged._replace(status="counted")


def _without_doubtful_score(view: View, entry: StoredMatch) -> StoredMatch:
    """The organiser who gives no score does not vouch for a disputed or held one, or a walkover."""
    result, claim = entry.match.result, read_claim(view, entry.match.id)
    is_held = entry.status == "waiting" and claim.waits_for == "organiser"
    if is_held or entry.status == "disputed" or (entry.status == "waiting" and not result.weight):
        result = Result(result.places, home=result.home)
    return entry._replace(match=replace(entry.match, result=result))


def hold_rival(action: Action, old: StoredMatch) -> None:
    """Keep an entry that may be the match which the organiser just gave from counting too."""
    hold(action, [old.match.id], until="organiser")
    action.notices.append(
        Message(
            f"Match {old.match.id} is {old.status}, and may be the same one: {old.words}. It now "
            "counts only if you confirm it.",
            Words("If it is the same, run {}.", Command(f"match void {old.match.id}")),
        )
    )
