"""Where a result stands, and what a visitor may do about it."""

import datetime as dt
from typing import NamedTuple

from sqlalchemy import func, select

from ladder.club.competitions.assignment import read_assignment
from ladder.club.core.audit_entries import entries_about
from ladder.club.core.phrases import team
from ladder.club.core.session import Session, Visitor
from ladder.club.core.view import View
from ladder.club.matches.claims import (
    OPEN,
    DisputeRow,
    Disputes,
    dispute_rows,
    open_disputes,
    read_claim,
    reporter_of,
    reporters_name,
    version_of,
)
from ladder.club.matches.deadlines import SECONDS_A_DAY
from ladder.club.matches.holds import MOST_AGAINST_ONE_OPPONENT, counts_at_once
from ladder.club.matches.queries import FLAGGED, MatchRow, StoredMatch, find_match, read_stored
from ladder.club.matches.reports.repeats import exact_repeat, same_that_day
from ladder.club.matches.reports.reporters import read_near, read_reporters
from ladder.errors import LadderError
from ladder.rating.events import players_in
from ladder.store.conditions import with_status
from ladder.store.models import (
    Claim,
    Entry,
    HeldFor,
    JsonObject,
    Match,
    SheetRow,
    WaitsFor,
)

_WHY_HELD: dict[HeldFor | None, str] = {
    "score": "its score would move the ratings very far",
    "many results": f"its player entered over {MOST_AGAINST_ONE_OPPONENT} results against one "
    "opponent in a day",
    "after the last day": "it was played after the last day to play",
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
            state_of(view, stored, club.visitor) for stored in unsettled if concerns(stored, club)
        ]


def result_state(club: Session, match_id: int) -> OpenResult | None:
    """Say where the result `match_id` stands, to its players and the organiser only."""
    with club.reading() as view:
        stored = find_match(view, match_id)
        if not concerns(stored, club):
            return None
        state = state_of(view, stored, club.visitor)
        near = read_near(view, stored.match) if state.may_correct else []
        earlier = [old for old in same_that_day(near, stored) if old.match.id < match_id]
        return state._replace(repeats=exact_repeat(earlier, stored))


def concerns(stored: StoredMatch, club: Session) -> bool:
    """Whether the reader is the organiser, or played in a match."""
    return club.audience is None or club.audience.player in players_in(stored.match.sides)


def state_of(view: View, stored: StoredMatch, visitor: Visitor | None) -> OpenResult:
    """Work out a visitor's rights over a result. None stands for the organiser's terminal."""
    view = view.in_league(stored.league_id)
    match, status = stored.match, stored.status
    claim, disputes = read_claim(view, match.id), open_disputes(view, match.id)
    assignment = read_assignment(view, match.id)
    days = max(view.league.confirm_days, counts_at_once(assignment))
    due = _entered_at(view, match.id, claim) + days * SECONDS_A_DAY
    waits_for = claim.waits_for if claim and status == "waiting" else None
    in_charge = visitor is None or visitor.organiser
    own = None if visitor is None else visitor.id
    has_disputed = visitor is not None and visitor.person in disputes
    is_open = status in OPEN or (status == "counted" and bool(disputes))
    is_own_entry = bool(own and claim and not claim.taken_over and own == reporter_of(view, claim))
    has_played = own in players_in(match.sides)
    reporters = read_reporters(view, match.id) if visitor else {}
    report = visitor and reporters.get(visitor.person)
    said = (report and report.said) or {}
    addition = addition_for(stored, disputes, own)
    may_flag = has_played and not in_charge and (view.utc.timestamp() < due or bool(addition))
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
        or (status == "counted" and may_flag),
        may_withdraw=status in OPEN and is_own_entry and not (claim and claim.has_counted),
        competition=assignment.competition.name if assignment else None,
        challenge=assignment and assignment.challenge,
        fixture=assignment and assignment.fixture,
        why_held=_WHY_HELD[claim.held_for] if claim and waits_for == "organiser" else None,
        may_correct=bool(report and len(reporters) == 1 and not disputes)
        and _is_still_its_reporters(view, stored, claim),
        may_confirm_addition=addition is not None,
        may_be_another=said.get("entered") == view.today.isoformat() and status != "void",
    )


def _is_still_its_reporters(view: View, stored: StoredMatch, claim: Claim | None) -> bool:
    """Whether an entry is within its first days to confirm, and no organiser or sheet has it."""
    if claim is None or claim.taken_over or stored.status == "void":
        return False
    entered = claim.first_reported_at or claim.reported_at
    is_in_time = view.utc.timestamp() < entered + view.league.confirm_days * SECONDS_A_DAY
    in_a_sheet = select(SheetRow.match_id).where(SheetRow.match_id == stored.match.id)
    return is_in_time and not view.rows(in_a_sheet)


def addition_for(stored: StoredMatch, disputes: Disputes, player: int | None) -> JsonObject | None:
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
