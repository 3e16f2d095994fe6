"""Confirming, disputing and withdrawing a result, and who may do which."""

import datetime as dt
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, Unpack

from sqlalchemy import func, select

from ladder.club.competitions.assignment import read_assignment
from ladder.club.core.action import Action, Receipt
from ladder.club.core.audit_entries import entries_about
from ladder.club.core.phrases import team
from ladder.club.core.session import Session, Visitor
from ladder.club.core.view import View
from ladder.club.matches.claims import (
    OPEN,
    DisputeRow,
    Disputes,
    check_version,
    dispute_rows,
    hold,
    open_disputes,
    read_claim,
    reporter_of,
    reporters_name,
    set_status,
    take_over,
    version_of,
)
from ladder.club.matches.corrections import apply_edit
from ladder.club.matches.deadlines import SECONDS_A_DAY, overdue
from ladder.club.matches.drafts import read_result
from ladder.club.matches.history import flag_rerated_history
from ladder.club.matches.holds import MOST_AGAINST_ONE_OPPONENT
from ladder.club.matches.queries import FLAGGED, MatchRow, StoredMatch, find_match, read_stored
from ladder.club.matches.repeats import exact_repeat, same_that_day
from ladder.club.matches.reporters import count_as_report, read_near, read_reporters
from ladder.club.matches.settlement import edit_from_proposal, proposal_of
from ladder.errors import LadderError, NotAllowedError
from ladder.inputs import ActionOptions
from ladder.rating.events import players_in
from ladder.store.conditions import with_status
from ladder.store.failures import ReadOnlyError
from ladder.store.models import (
    Claim,
    Dispute,
    Entry,
    HeldFor,
    JsonObject,
    Match,
    Player,
    Reporter,
    SheetRow,
    WaitsFor,
)
from ladder.text import counted

_WHY_HELD: dict[HeldFor | None, str] = {
    "score": "its score would move the ratings very far",
    "many results": f"its player entered over {MOST_AGAINST_ONE_OPPONENT} results against one "
    "opponent in a day",
    None: "it may be on file twice, or is unusual",
}


class OpenResult(NamedTuple):
    """Where a result stands, and what a visitor may do about it."""

    match: MatchRow
    league: str
    version: str
    reporter: str | None
    winner: str
    """The side that its summary names first."""
    home: str | None
    waits_for: WaitsFor | None
    counts_on: dt.date | None
    disputes: list[DisputeRow]
    is_open: bool
    """Whether it waits, or someone disputes it."""
    has_disputed: bool
    may_confirm: bool
    may_dispute: bool
    may_withdraw: bool
    competition: str | None
    challenge: int | None
    fixture: int | None
    why_held: str | None = None
    """Why only the organiser can confirm it, if that is so."""
    may_correct: bool = False
    """Whether the visitor is its only reporter, and may still edit it."""
    may_confirm_addition: bool = False
    """Whether the visitor's Confirm takes what an opponent has added."""
    may_be_another: bool = False
    """Whether the visitor's report was taken for this match today, and can be taken back."""
    repeats: int | None = None
    """An earlier match of which the visitor's own entry is an exact repeat."""


def open_results(club: Session) -> list[OpenResult]:
    """List the waiting and disputed results of every league. A player gets only their own."""
    with club.reading() as view:
        unsettled = read_stored(view, *with_status(OPEN)) + read_stored(view, *FLAGGED)
        return [
            state_of(view, stored, club.visitor) for stored in unsettled if _concerns(stored, club)
        ]


def result_state(club: Session, match_id: int) -> OpenResult | None:
    """Say where the result `match_id` stands, to its players and the organiser only."""
    with club.reading() as view:
        stored = find_match(view, match_id)
        if not _concerns(stored, club):
            return None
        state = state_of(view, stored, club.visitor)
        near = read_near(view, stored.match) if state.may_correct else []
        earlier = [old for old in same_that_day(near, stored) if old.match.id < match_id]
        return state._replace(repeats=exact_repeat(earlier, stored))


def _concerns(stored: StoredMatch, club: Session) -> bool:
    return club.audience is None or club.audience.player in players_in(stored.match.sides)


def state_of(view: View, stored: StoredMatch, visitor: Visitor | None) -> OpenResult:
    """Work out a visitor's rights over a result. None stands for the organiser's terminal."""
    view = view.in_league(stored.league_id)
    match, status = stored.match, stored.status
    claim, disputes = read_claim(view, match.id), open_disputes(view, match.id)
    period = view.league.confirm_days * SECONDS_A_DAY
    due = _entered_at(view, match.id, claim) + period
    waits_for = claim.waits_for if claim and status == "waiting" else None
    in_charge = visitor is None or visitor.organiser
    own = None if visitor is None else visitor.id
    has_disputed = visitor is not None and visitor.person in disputes
    is_open = status in OPEN or (status == "counted" and bool(disputes))
    is_own_entry = bool(own and claim and not claim.taken_over and own == reporter_of(view, claim))
    has_played = own in players_in(match.sides)
    assignment = read_assignment(view, match.id)
    is_in_time = status != "void" and view.utc.timestamp() < due
    reporters = read_reporters(view, match.id) if visitor else {}
    report = visitor and reporters.get(visitor.person)
    may_correct = bool(
        is_in_time
        and report
        and len(reporters) == 1
        and not disputes
        and claim
        and not claim.taken_over
        and view.utc.timestamp() < (claim.first_reported_at or claim.reported_at) + period
    )
    in_a_sheet = select(SheetRow.match_id).where(SheetRow.match_id == match.id)
    said = (report and report.said) or {}
    addition = _addition_for(stored, disputes, own)
    return OpenResult(
        stored.row,
        view.league.name,
        version_of(stored, assignment, disputes),
        reporter=reporters_name(view, claim) if claim else None,
        winner=team(stored.sides[match.result.finishing_order[0]]),
        home=None if match.result.home is None else team(stored.sides[match.result.home]),
        waits_for=waits_for,
        counts_on=view.day_at(due) if waits_for == "time" else None,
        disputes=dispute_rows(view, match.id, disputes),
        is_open=is_open,
        has_disputed=has_disputed,
        may_confirm=(is_open and (in_charge or has_disputed))
        or is_confirming_opponent(view, stored, own)
        or addition is not None,
        may_dispute=(status in OPEN and (has_played or in_charge))
        or (
            status == "counted" and has_played and not in_charge and (is_in_time or bool(addition))
        ),
        may_withdraw=status in OPEN and is_own_entry and not (claim and claim.has_counted),
        competition=assignment.competition.name if assignment else None,
        challenge=assignment and assignment.challenge,
        fixture=assignment and assignment.fixture,
        why_held=_WHY_HELD[claim.held_for] if claim and waits_for == "organiser" else None,
        may_correct=may_correct and not view.rows(in_a_sheet),
        may_confirm_addition=addition is not None,
        may_be_another=said.get("entered") == view.today.isoformat() and status != "void",
    )


def _addition_for(stored: StoredMatch, disputes: Disputes, player: int | None) -> JsonObject | None:
    """Return what an opponent of this player has added to a result, if that is all that waits."""
    if len(disputes) != 1 or stored.status != "counted":
        return None
    ((person, dispute),) = disputes.items()
    is_opponent = isinstance(person, int) and player in stored.match.opponents_of(person)
    return dispute.proposal if dispute.is_addition and is_opponent else None


def _entered_at(view: View, match_id: int, claim: Claim | None) -> float:
    if claim:
        return claim.reported_at
    first_entry = select(func.min(Entry.at)).where(entries_about(Match, match_id))
    return view.connection.execute(first_entry).scalar_one().replace(tzinfo=dt.UTC).timestamp()


def already_counts() -> LadderError:
    """Return the refusal of a player's change to a result that counts."""
    return LadderError(
        "This result already counts. To change it, ask the organiser.", code="already_counts"
    )


def is_confirming_opponent(view: View, stored: StoredMatch, player: int | None) -> bool:
    """Whether a player is an opponent of the reporter, and nothing else holds the result up."""
    match = stored.match
    if player is None or stored.status not in OPEN or not (claim := read_claim(view, match.id)):
        return False
    disputers = set(open_disputes(view, match.id))
    opponents = set(match.opponents_of(reporter_of(view, claim) or 0))
    if stored.status == "disputed" and not disputers:
        disputers = {*opponents}  # Format 0002 kept no names: it may be any.
    return player in opponents and disputers <= {player} and claim.waits_for != "organiser"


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
    if addition := _addition_for(stored, open_disputes(action, match_id), visitor and visitor.id):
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
    result = read_result(action, tuple(range(1, len(sides) + 1)), score)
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
    if not _concerns(stored, club):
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
