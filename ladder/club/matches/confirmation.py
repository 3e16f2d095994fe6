"""Confirming, disputing and withdrawing a result."""

from contextlib import suppress
from dataclasses import replace
from typing import Unpack

from ladder.club.core.action import Action, Receipt
from ladder.club.core.labels import lowest_wins_for
from ladder.club.core.phrases import team
from ladder.club.core.session import Session, Visitor
from ladder.club.matches.claims import (
    check_version,
    hold,
    open_disputes,
    set_status,
    take_over,
)
from ladder.club.matches.corrections import apply_edit
from ladder.club.matches.deadlines import overdue
from ladder.club.matches.drafts import read_result
from ladder.club.matches.history import flag_rerated_history
from ladder.club.matches.queries import StoredMatch, find_match, read_stored
from ladder.club.matches.reports.reporters import count_as_report
from ladder.club.matches.result_state import (
    OpenResult,
    addition_for,
    already_counts,
    concerns,
    is_confirming_opponent,
    state_of,
)
from ladder.club.matches.settlement import edit_from_proposal, proposal_of
from ladder.errors import LadderError, NotAllowedError
from ladder.inputs import ActionOptions
from ladder.rating.events import players_in
from ladder.store.failures import ReadOnlyError
from ladder.store.models import (
    Dispute,
    JsonObject,
    Match,
    Player,
    Reporter,
)
from ladder.text import counted


def confirm_match(
    club: Session, match_id: int, *, version: str | None = None, **acting: Unpack[ActionOptions]
) -> Receipt:
    """Make the waiting or disputed result `match_id` count, or let a flagged one stand."""
    with club.acting("match confirm", acting, who="player") as action:
        stored, state = _find(club, action, match_id, version)
        if stored.status == "counted" and not state.may_confirm:
            _count_as_report(action, stored, club.visitor)
            end = action.finish if action.journal.has_written(Reporter) else action.unchanged
            return end(f"Match {match_id} already counts.")
        check_version(action, stored, version)
        if not state.may_confirm:
            needs_organiser = state.waits_for == "organiser" or stored.status == "disputed"
            who = "the organiser" if needs_organiser else "an opponent or the organiser"
            raise NotAllowedError(f"Only {who} can confirm this result.")
        return flag_rerated_history(action, action.finish(*confirm(action, stored, club.visitor)))


def confirm(action: Action, stored: StoredMatch, visitor: Visitor | None) -> tuple[str, str, str]:
    """Confirm a result, or end a dispute of it. Return the summary, and both statuses."""
    match_id = stored.match.id
    _count_as_report(action, stored, visitor)
    if visitor is None or visitor.organiser:
        take_over(action, match_id)
    if addition := addition_for(stored, open_disputes(action, match_id), visitor and visitor.id):
        edited = apply_edit(action, stored, *edit_from_proposal(action, addition), in_order=True)
        set_status(action, stored, "counted")
        new, action.name = edited.new if edited else stored, "match edit"
        return (
            f"Confirmed what was added to match {match_id}: {new.summary}.",
            stored.words,
            new.words,
        )
    if visitor is None or visitor.organiser or is_confirming_opponent(action, stored, visitor.id):
        set_status(action, stored, "counted")
        before = "disputed" if stored.status == "counted" else stored.status
        return f"Confirmed match {match_id}: {stored.summary}.", before, "counted"
    disputes = open_disputes(action, match_id)
    action.journal.change(Dispute, [disputes.pop(visitor.person).id], settled=True)
    _mark_answered(action, match_id)
    if stored.status == "disputed" and not disputes:
        set_status(action, stored, "waiting")
    summary = f"{visitor.name} no longer disputes match {match_id}: {stored.summary}."
    return summary, f"disputed by {visitor.name}", "agreed"


def _count_as_report(action: Action, stored: StoredMatch, visitor: Visitor | None) -> None:
    """Take a player's answer as their report. That of an organiser who did not play is none."""
    if visitor and visitor.id in players_in(stored.match.sides):
        count_as_report(action, stored.match.id, visitor)


def dispute_match(
    club: Session,
    match_id: int,
    *,
    score: str | None = None,
    version: str | None = None,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """As a visitor, keep the result `match_id` from counting, or flag it if it counts."""
    visitor = club.signed_in()
    with club.acting("match dispute", acting, who="player") as action:
        stored, state = _find(club, action, match_id, version)
        if not state.may_dispute:
            raise already_counts()
        theirs = _rescored(action, stored, score) if score else None
        own_version = (theirs.summary, proposal_of(theirs)) if theirs else ()
        summary, before, after = dispute(action, stored, visitor, *own_version)
        if not action.journal.has_written(Dispute):
            return action.unchanged(summary)
        _count_as_report(action, stored, visitor)
        return action.finish(summary, before, after)


def _rescored(action: Action, stored: StoredMatch, score: str) -> StoredMatch:
    order = stored.match.result.finishing_order
    sides = tuple(stored.match.sides[side] for side in order)
    lowest_wins = lowest_wins_for(action, stored.match.label)
    result = read_result(action, tuple(range(1, len(sides) + 1)), score, lowest_wins)
    version = stored._replace(match=replace(stored.match, sides=sides, result=result))
    if version.summary == stored.summary:
        raise LadderError(
            f"That is the score on file. Write the right one with {team(version.sides[0])}'s "
            "number first, or leave it out.",
            code="already_done",
        )
    return version._replace(has_venue=False)


def dispute(
    action: Action,
    stored: StoredMatch,
    visitor: Visitor,
    correction: str | None = None,
    proposal: JsonObject | None = None,
    *,
    is_addition: bool = False,
) -> tuple[str, str, str]:
    """Store a visitor's dispute, with the action's reason. Return a summary, and both statuses."""
    match_id = stored.match.id
    disputes, reason = open_disputes(action, match_id), action.reason
    if earlier := disputes.get(visitor.person):
        reason, words = reason or earlier.reason, correction or earlier.correction
        data = proposal if correction else earlier.proposal
        if (reason, words, data) == (earlier.reason, earlier.correction, earlier.proposal):
            return f"You already dispute match {match_id}.", stored.status, stored.status
        action.journal.change(
            Dispute, [earlier.id], reason=reason, correction=words, proposal=data, is_addition=False
        )
    else:
        if stored.status == "disputed" and not disputes:
            hold(action, [match_id])  # Taking this back must not end a dispute of format 0002.
        who = {"player_id": visitor.id, "organiser_name": visitor.organiser_name}
        said = {"reason": reason, "correction": correction, "proposal": proposal}
        state = {"settled": False, "is_addition": is_addition}
        action.journal.add(Dispute, match_id=match_id, **state, **who, **said)
    _mark_answered(action, match_id)
    action.journal.use(Player, [*visitor.players, *players_in(stored.match.sides)])
    summary = f"Disputed match {match_id}: {stored.summary}."
    summary += f" Their version: {correction}." if correction else ""
    if stored.status == "counted":
        return summary, "counted", "counted, and flagged for the organiser"
    set_status(action, stored, "disputed")
    return summary, stored.status, "disputed"


def _mark_answered(action: Action, match_id: int) -> None:
    """Note the match as changed, so that no earlier answer can be undone from under this one."""
    action.journal.change(Match, [match_id], rates=False)


def withdraw_match(
    club: Session, match_id: int, *, version: str | None = None, **acting: Unpack[ActionOptions]
) -> Receipt:
    """As a visitor, take back one's own result `match_id`, as it stood at `version`."""
    visitor = club.signed_in()
    with club.acting("match withdraw", acting, who="player") as action:
        stored, state = _find(club, action, match_id, version, may_be_void=True)
        if stored.status == "void":
            return action.unchanged(f"Match {match_id} is already void.")
        if stored.status == "counted":
            raise already_counts()
        if state.reporter != visitor.name:
            raise NotAllowedError("Only the player who entered this result can withdraw it.")
        if not state.may_withdraw:
            raise NotAllowedError(
                "This result has counted, or someone else has added to it or corrected it. So only "
                "the organiser can take it back.",
                code="organiser_only",
            )
        set_status(action, stored, "void")
        return action.finish(f"Withdrew match {match_id}: {stored.summary}.", stored.status, "void")


def _find(
    club: Session, action: Action, match_id: int, version: str | None, may_be_void: bool = False
) -> tuple[StoredMatch, OpenResult]:
    stored = find_match(action, match_id)
    if not concerns(stored, club):
        raise NotAllowedError(
            "Only the players of a match and the organiser can answer its result."
        )
    check_version(action, stored, version, facts_only=True)
    if stored.status == "void" and not may_be_void:
        raise LadderError(
            f"Match {match_id} was withdrawn or voided, so it needs no answer.", code="void"
        )
    return stored, state_of(action, stored, club.visitor)


def count_overdue(club: Session) -> None:
    """Count the results that nobody disputed in time."""
    plain = Session(club.database, None, "ladder", club.clock, (), club.listeners, club.followers)
    # A read-only copy still shows its table, as it stood.
    with suppress(ReadOnlyError), plain.acting("match confirm", {}) as action:
        if due := overdue(action.connection, action.utc):
            for stored in read_stored(action, Match.id.in_(due)):
                set_status(action, stored, "counted")
            summary = f"Counted {counted(len(due), 'result')} that nobody disputed in time."
            action.finish(summary, "waiting", "counted")
