"""Results that visitors enter on a page, in a chat or through the API, and correct there."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Unpack

from ladder.club.competitions.lookup import find_competition
from ladder.club.core.action import Action, Receipt, repeated_receipt
from ladder.club.core.dates import check_not_after_today
from ladder.club.core.requests import RepeatedRequestError, find_entry
from ladder.club.core.roster import find_player
from ladder.club.core.session import Session, Visitor
from ladder.club.core.view import View
from ladder.club.matches.claims import check_version, set_status
from ladder.club.matches.details import MatchDetails, SameMatch
from ladder.club.matches.drafts import draft_match
from ladder.club.matches.history import flag_rerated_history
from ladder.club.matches.queries import MatchRow, StoredMatch, find_match, read_stored
from ladder.club.matches.record import Done, correct_entry, take_report
from ladder.club.matches.reports.reporters import NewReport, find_on_file, read_near, read_reporters
from ladder.club.matches.result_state import OpenResult, state_of
from ladder.club.matches.settlement import proposal_of
from ladder.errors import LadderError, NotAllowedError
from ladder.inputs import Side, check_keywords, fields_of
from ladder.rating.events import players_in
from ladder.rating.moments import day_of
from ladder.rating.results import Outcome
from ladder.store.models import Entry, JsonObject, Match

PLAYERS_DAYS = 30
"""How far back a player can date a result. A mistyped year would re-rate years unasked."""


class Reported(NamedTuple):
    """The match that a report became, and how. "repeated" is a request that was made before."""

    match: MatchRow
    done: Done
    receipt: Receipt


def report_result(
    club: Session,
    sides: Sequence[Side],
    details: MatchDetails,
    *,
    in_order: bool = False,
    either_order: bool = False,
    outcome: tuple[str, Outcome] | None = None,
    reason: str | None = None,
    dry_run: bool = False,
    **same: Unpack[SameMatch],
) -> Reported:
    """Enter a result as a visitor: a list of `sides`, and `record`'s `details` in a dictionary."""
    check_keywords(same, SameMatch)
    visitor = club.signed_in()
    for field in fields_of(MatchDetails):
        is_given = details.get(field.name) is not None
        if is_given and club.audience and field.described.who == "organiser":
            raise NotAllowedError(
                f"Only the organiser can set a match's {field.name}.",
                code="organiser_only",
                field=field.name,
            )
    try:
        with club.acting("record", {"reason": reason, "dry_run": dry_run}, who="player") as action:
            told_by = visitor.id if either_order else None
            draft = draft_match(action, sides, details, in_order=in_order, told_by=told_by)
            _check_outcome(action, draft, outcome)
            check_is_theirs(action, visitor, draft)
            return enter_draft(action, visitor, draft, same)
    except RepeatedRequestError as repeat:
        receipt = repeated_receipt(repeat.entry)
        with club.reading() as view:
            stored = _match_of(view, repeat.entry)
        if stored is None:
            problem = "This result was entered before, and then undone. Enter it afresh."
            raise LadderError(problem, code="already_done") from None
        return Reported(stored.row, "repeated", receipt)


def _match_of(view: View, entry: Entry | None) -> StoredMatch | None:
    """Return the match that a request with a key entered, if it is still on file."""
    match_id = entry.answer[0] if entry and entry.answer else None
    if not (entry and entry.action.startswith(("record", "match")) and isinstance(match_id, int)):
        return None
    return next(iter(read_stored(view, Match.id == match_id)), None)


def enter_draft(action: Action, visitor: Visitor, draft: StoredMatch, same: SameMatch) -> Reported:
    """Take a visitor's checked draft, and finish the action."""
    corrects, same_as, version = same.get("corrects"), same.get("same_as"), same.get("version")
    own = None if corrects is None else _own_entry(action, visitor, corrects)
    if own:
        check_version(action, own, None if same_as else version)
        draft = in_its_old_place(own, draft)
    # What its reporter has said that an entry is not, its correction is not either.
    apart = (
        [corrects, *(read_reporters(action, own.match.id)[visitor.person].other_than or ())]
        if own
        else []
    )
    near = [old for old in read_near(action, draft.match) if old.match.id not in apart]
    new = NewReport(draft, near, same.get("another", False), same_as)
    (finding,) = find_on_file(action, visitor, [new])
    if own and not (finding.matches or same_as):
        taken = correct_entry(action, visitor, own, draft)
    else:
        if own:
            set_status(action, own, "void")
            finding = finding._replace(is_same=False)  # No entry is voided without a question.
        said = _as_said(action, draft) if (finding.is_same or same_as) and not own else None
        taken = take_report(action, visitor, new, finding, version=version, said=said)
    stored, done = taken.stored, taken.done
    if done != "entered":
        action.name = f"match {done}" if done in ("confirm", "dispute") else "match edit"
    receipt = action.finish(taken.summary, taken.before, stored.words, answer=[stored.match.id, []])
    return Reported(stored.row, done, flag_rerated_history(action, receipt))


def _own_entry(action: Action, visitor: Visitor, match_id: int) -> StoredMatch:
    league, stored = action.league, find_match(action, match_id)
    if action.league != league:
        problem = f"Match {match_id} is in {action.league.name}, and a correction cannot move it."
        raise LadderError(problem, code="not_applicable", field="corrects")
    if not state_of(action, stored, visitor).may_correct:
        raise NotAllowedError(
            "You can correct only your own entry, during the days to confirm it, and while "
            "nobody else has reported it. Dispute it, or ask the organiser.",
            field="corrects",
        )
    return stored


def in_its_old_place(old: StoredMatch, draft: StoredMatch) -> StoredMatch:
    """Give a correction the moment of the entry, unless it names another day or a time."""
    is_same_day = day_of(draft.match.moment) == day_of(old.match.moment)
    if draft.is_day_assumed or (is_same_day and not draft.timed):
        match = replace(draft.match, moment=old.match.moment)
        return draft._replace(match=match, timed=old.timed, is_day_assumed=old.is_day_assumed)
    return draft


def _as_said(action: Action, draft: StoredMatch) -> JsonObject:
    """Return a report as a proposal, from which it can be entered as another match today."""
    named = draft.choice.competition
    return {
        **proposal_of(draft, with_day=not draft.is_day_assumed),
        **draft.choice._asdict(),
        "competition": named and find_competition(action, named).id,
        "note": draft.note,
        "entered": action.today.isoformat(),
    }


def _check_outcome(action: Action, draft: StoredMatch, outcome: tuple[str, Outcome] | None) -> None:
    if outcome is None:
        return
    name, chosen = outcome
    side = draft.match.side_of(find_player(action, name))
    if side < 0 or draft.match.result.outcome(side) != chosen:
        raise LadderError(
            f"The result that you chose does not fit {name}'s place in the list of sides. "
            "Correct one of the two.",
            code="contradictory_result",
        )


def check_is_theirs(action: Action, visitor: Visitor, draft: StoredMatch) -> None:
    """Refuse a player's entry of a match that they did not play in, or that is not recent."""
    if visitor.organiser:
        return
    if visitor.id not in players_in(draft.match.sides):
        raise NotAllowedError("You can enter only a match that you played in.")
    check_is_recent(action, draft.match.moment)


def check_is_recent(action: Action, moment: int) -> None:
    """Refuse a day for which only the organiser can enter a result."""
    day = day_of(moment)
    check_not_after_today(day, action.today)
    if (action.today - day).days > PLAYERS_DAYS:
        raise LadderError(
            f"Only the organiser can enter a result that is more than {PLAYERS_DAYS} days old.",
            code="outside_dates",
        )


def sent_result(club: Session, key: str) -> OpenResult | None:
    """Return the match that a visitor last entered with a request's `key`, if any."""
    visitor = club.signed_in()
    with club.reading() as view:
        stored = _match_of(view, find_entry(view.connection, club.hashed_key(key)))
        return state_of(view, stored, visitor) if stored else None
