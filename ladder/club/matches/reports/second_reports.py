"""A report of a match that is on file: asking whether it is one, and what it does to the match."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from ladder.club.competitions.assignment import (
    AUTOMATIC,
    assignment_after_edit,
    assignment_of,
    could_fill,
    describe_assignment,
    read_assignment,
)
from ladder.club.competitions.assignment_changes import reassign
from ladder.club.core.action import Action
from ladder.club.core.session import Visitor
from ladder.club.core.view import View
from ladder.club.matches.claims import (
    hold,
    read_claim,
    set_status,
    settle_disputes,
    take_over,
)
from ladder.club.matches.confirmation import confirm, dispute
from ladder.club.matches.corrections import rewrite, write_correction
from ladder.club.matches.holds import claim_values, confirmation_needed, has_same_effect
from ladder.club.matches.queries import StoredMatch
from ladder.club.matches.reports.reporters import full_report_of, new_report
from ladder.club.matches.reports.same_match import disagree, result_in_order_of
from ladder.club.matches.result_state import (
    OpenResult,
    already_counts,
    is_confirming_opponent,
    state_of,
)
from ladder.club.matches.settlement import proposal_of, proposed_assignment
from ladder.errors import LadderError
from ladder.messages import Option, Words, join_lines
from ladder.rating.moments import day_of
from ladder.rating.results import Result
from ladder.store.models import Claim
from ladder.text import LONGEST_NOTE

Answer = Literal["confirm", "add", "replace", "dispute"]


class LikeMatch(NamedTuple):
    """A match on file that may be the one just given."""

    state: OpenResult
    agrees: bool
    answer: Answer | None
    """What it does to say that this is the same match, if it does anything."""


class AlreadyEnteredError(LadderError):
    """A result may be a match that is on file. `found` has the likeliest first."""

    code = "same_match"

    def __init__(self, found: list[LikeMatch], given: str, problem: str, *remedies: str) -> None:
        self.given = given
        """The match that was just given, in words."""
        self.found, self.match = found, found[0].state.match
        super().__init__(problem, *remedies, field="another")


def question(
    view: View, visitor: Visitor | None, new: StoredMatch, matches: Sequence[StoredMatch]
) -> AlreadyEnteredError:
    """Return the refusal that asks whether a report is one of these matches."""
    found = [like_match(view, visitor, old, new) for old in matches]
    lines = []
    for old, like in zip(matches, found, strict=True):
        status = "" if old.status == "counted" else f" It is {old.status}."
        entered = f" {like.state.reporter} entered it." if like.state.reporter else ""
        lines.append(f"  Match {old.match.id}: {_words(view, old)}.{entered}{status}")
    corrects = " Yours then corrects it." if found[0].answer == "replace" else ""
    return AlreadyEnteredError(
        found,
        new.words,
        join_lines("This result may be on file already.", f"  Yours: {_words(view, new)}.", *lines),
        Words("\nIf it is another match, pass {}.", Option("another")),
        Words("\nIf it is the same, pass {}.{}", Option("same_as", matches[0].match.id), corrects),
    )


def _words(view: View, stored: StoredMatch) -> str:
    league = view.in_league(stored.league_id).league.name if view.leagues()[1:] else None
    return ", in ".join(filter(None, (stored.words, stored.competition, league)))


def like_match(
    view: View, visitor: Visitor | None, old: StoredMatch, new: StoredMatch
) -> LikeMatch:
    """Say whether a report agrees with a match on file, and what it would do to it."""
    state = state_of(view, old, visitor)
    agrees = not disagree(new_report(view, visitor, new), full_report_of(view, old))
    answer: Answer | None
    is_own = state.may_correct and old.league_id == new.league_id
    if agrees and not is_own:
        answer = "confirm" if state.may_confirm and old.status != "counted" else "add"
    elif visitor is None or visitor.organiser or is_own:
        answer = "replace"
    else:
        answer = "dispute" if state.may_dispute else None
    return LikeMatch(state, agrees, answer)


def merge_reports(old: StoredMatch, new: StoredMatch, *, overrules: bool = False) -> StoredMatch:
    """Return a stored match with all that another report of it knows.

    Where both give a value, the match keeps its own unless the report `overrules` it.
    """
    match, timed = old.match, old.timed
    results = match.result, result_in_order_of(new.match, match)
    result = _merge_results(*(results if overrules else results[::-1]))
    is_other_day = day_of(new.match.moment) != day_of(match.moment)
    is_better = overrules or old.is_day_assumed or not (timed or is_other_day)
    if is_better and not new.is_day_assumed and (new.timed or is_other_day):
        match, timed = replace(match, moment=new.match.moment), new.timed
    is_day_assumed = old.is_day_assumed and new.is_day_assumed
    is_known = not new.note or new.note in (old.note or "")
    note = old.note if is_known else " / ".join(filter(None, (old.note, new.note)))[:LONGEST_NOTE]
    labels = (new.match.label, match.label) if overrules else (match.label, new.match.label)
    match = replace(match, result=result, label=labels[0] or labels[1])
    merged = old._replace(match=match, timed=timed, is_day_assumed=is_day_assumed, note=note)
    return merged._replace(choice=new.choice) if overrules or not old.competition else merged


def _merge_results(first: Result, second: Result) -> Result:
    """Merge two reports of a result. The second wins where it has a value."""
    says_less = (second.scores, second.ending, second.detail) == (first.scores, first.ending, None)
    has_no_more = says_less or not (second.scores or second.ending)
    result = first if has_no_more and first.places == second.places else second
    if second.has_dnf and not result.scores:
        result = result._replace(has_dnf=True)
    weights = (given.weight for given in (second, first) if given.ending != "w/o")
    weight = next((weight for weight in weights if weight != 1), 1.0)
    return result._replace(
        home=first.home if second.home is None else second.home,
        weight=result.weight if result.ending == "w/o" else weight,
    )


def vouch_for(
    action: Action, old: StoredMatch, new: StoredMatch, *, overrules: bool
) -> StoredMatch:
    """Merge an organiser's or a sheet's report into a match, and make that count."""
    merged = merge_reports(_without_doubtful_score(action, old), new, overrules=overrules)
    if overrules and new.has_venue:  # It may say that nobody was at home.
        home = result_in_order_of(new.match, old.match).home
        merged.match.result = merged.match.result._replace(home=home)
    (write_correction if overrules else rewrite)(action, old, merged)
    if old.status != "counted":
        set_status(action, old, "counted")
    take_over(action, old.match.id)
    return merged._replace(status="counted")


def _without_doubtful_score(view: View, entry: StoredMatch) -> StoredMatch:
    """The organiser who gives no score does not vouch for a disputed or held one, or a walkover."""
    result, claim = entry.match.result, read_claim(view, entry.match.id)
    is_held = entry.status == "waiting" and claim and claim.waits_for == "organiser"
    if is_held or entry.status == "disputed" or (entry.status == "waiting" and not result.weight):
        result = Result(result.places, home=result.home)
    return entry._replace(match=replace(entry.match, result=result))


def join_as_player(
    action: Action, visitor: Visitor, old: StoredMatch, new: StoredMatch, like: LikeMatch
) -> tuple[Answer, str]:
    """Take a player's report of someone else's match. Return what it did, and a summary."""
    if like.answer is None:
        raise already_counts()
    if not like.agrees:
        return "dispute", _dispute_with(action, visitor, old, new)
    match_id, merged = old.match.id, merge_reports(old, new)
    assignment = assignment_after_edit(action, old.match, merged.match, merged.choice)
    if not action.league.confirm_days or has_same_effect(action, old, merged, assignment):
        rewrite(action, old, merged)
        if like.answer == "confirm":
            return "confirm", confirm(action, merged, visitor)[0]
        return "add", f"Match {match_id} is on file once: {merged.summary}."
    wait = confirmation_needed(action, visitor, merged, assignment)
    summary = f"Added to match {match_id}: {merged.summary}. That waits to be confirmed."
    if is_confirming_opponent(action, old, visitor.id):
        # The match becomes this player's entry, which its first reporter has yet to see.
        rewrite(action, old, merged)
        settle_disputes(action, match_id)
        set_status(action, old, "waiting")
        claim = claim_values(action, visitor, wait)
        action.journal.change(Claim, [match_id], rates=False, taken_over=True, **claim)
        return "confirm", summary
    # No player can take a result out of the ratings, so it counts as it was meanwhile.
    is_addition = old.status == "counted" and not (wait and wait.waits_for == "organiser")
    proposal = proposal_of(merged, with_day=merged.match.moment != old.match.moment)
    proposal |= {"note": merged.note} | proposed_assignment(assignment)
    disputed = dispute(action, old, visitor, merged.words, proposal, is_addition=is_addition)
    return ("add", summary) if is_addition else ("dispute", disputed[0])


def _dispute_with(action: Action, visitor: Visitor, old: StoredMatch, new: StoredMatch) -> str:
    """Dispute a match, with a report as the version that the organiser can take."""
    if old.league_id != new.league_id:  # No edit moves a match between leagues.
        return dispute(action, old, visitor, f"{new.words}, in {action.league.name}")[0]
    words, proposal = new.words, proposal_of(new, with_day=not new.is_day_assumed)
    if new.note:
        proposal["note"] = merge_reports(old, new).note
    was = assignment = read_assignment(action, old.match.id)
    if not (was and new.choice == AUTOMATIC):
        assignment = assignment_of(action, new.match, new.choice, ignoring=old.match.id)
    if assignment != was:
        words += f", {describe_assignment(assignment)}"
        proposal |= proposed_assignment(assignment)
        is_open_friendly = old.status != "counted" and not was
        fills = assignment and (assignment.challenge or assignment.fixture)
        if is_open_friendly and fills and could_fill(action, old.match):
            # It holds the challenge or fixture meanwhile. Its reporter never agreed to that.
            reassign(action, old.match, assignment)
            hold(action, [old.match.id], until="organiser")
    return dispute(action, old, visitor, words, proposal)[0]
