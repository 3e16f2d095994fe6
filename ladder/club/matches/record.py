"""Recording a result as the organiser."""

from dataclasses import replace
from typing import NamedTuple, Unpack

from sqlalchemy import exists, select

from ladder.club.competitions.assignment import (
    Assigner,
    Assignment,
    assigner_for,
    describe_assignment,
    read_assignment,
)
from ladder.club.competitions.assignment_changes import friendly_notices, store_assignments
from ladder.club.core.action import Action, Receipt
from ladder.club.core.session import Session
from ladder.club.matches.claims import OPEN, read_claim, reporters_name
from ladder.club.matches.details import MatchDetails
from ladder.club.matches.drafts import draft_match, with_home_side
from ladder.club.matches.history import HistoryRow, flag_rerated_history, match_history
from ladder.club.matches.queries import StoredMatch
from ladder.club.matches.repeats import check_is_another, notice_repeat, same_that_day
from ladder.club.matches.same_match import (
    NEAR_DAYS,
    agrees,
    confirm_with,
    days_apart,
    has_same_places,
    hold_possible_duplicate,
    similar_matches,
)
from ladder.errors import LadderError
from ladder.inputs import Side
from ladder.messages import Command, Message, Option, Words
from ladder.rating import events
from ladder.rating.events import players_in
from ladder.store.conditions import in_league
from ladder.store.matches import add_matches
from ladder.store.models import Match, Participant, Player


class Recorded(NamedTuple):
    """A match, and what it did to its players' ratings at the time it was played."""

    match: int
    rows: list[HistoryRow]
    receipt: Receipt


def record(
    club: Session,
    *sides: Side,
    add: bool = False,
    another: bool = False,
    reason: str | None = None,
    dry_run: bool = False,
    **details: Unpack[MatchDetails],
) -> Recorded:
    """Record a match."""
    is_dated = details.get("on") is not None
    with club.acting("record", {"reason": reason, "dry_run": dry_run}) as action:
        new = draft_match(action, sides, details, add=add)
        stored, entry, summary = accept_result(action, new, is_dated=is_dated, another=another)
        if entry:
            steps = Command("undo"), Option("another")
            action.notices.append(Words("If it was another match, run {}, and add {}.", *steps))
        receipt = action.finish(summary, entry and f"{entry.words}, {entry.status}", stored.words)
        rows = match_history(action, stored)
        return Recorded(stored.match.id, rows, flag_rerated_history(action, receipt))


class AcceptedResult(NamedTuple):
    """A result that is now on file, and the player's entry that it confirmed if there was one."""

    stored: StoredMatch
    entry: StoredMatch | None
    summary: str


def accept_result(
    action: Action, new: StoredMatch, *, is_dated: bool, another: bool
) -> AcceptedResult:
    """Store the organiser's result, or confirm the entry that is the same match."""
    similar = [] if another else similar_matches(action, new.match)
    entry = _players_entry(action, new, similar, is_dated)
    if entry:
        stored = confirm_with(action, entry, new, is_dated=is_dated)
        confirms = f" This confirms the result that {_reporter(action, entry)} entered."
        assigner = assigner_for(action, stored.match)
        assignment = read_assignment(action, stored.match.id)
    else:
        assigner = assigner_for(action, new.match)
        earlier = same_that_day(similar, new, is_dated)
        check_is_another(action, earlier, new, assigner)
        assignment = assigner.assign(new.match, new.choice)
        stored, confirms = save_match(action, new, assigner, assignment), ""
        notice_repeat(action, earlier, stored)
    summary = f"Match {stored.match.id}: {stored.summary}.{confirms}"
    if assignment:
        summary += f" It is {describe_assignment(assignment)}."
        if assignment.earns_points:
            fixtures = assigner.open_fixtures(assignment.competition)
            outcome = fixtures.describe_outcome(stored.match, assignment.fixture)
            summary = f"{summary} {outcome}".strip()
    elif not new.choice.friendly:
        action.notices += friendly_notices(assigner, stored.match, stored.names)
    return AcceptedResult(stored, entry, summary)


def _players_entry(
    action: Action, new: StoredMatch, similar: list[StoredMatch], is_dated: bool
) -> StoredMatch | None:
    """Return the open entry that is this match. Hold those that only may be."""
    near = [old for old in similar if days_apart(old.match, new.match) <= NEAR_DAYS]
    for old in near:
        is_open_here = old.status in OPEN and old.league_id == new.league_id
        if is_open_here and agrees(old.match, new.match):
            return old
    for old in near if is_dated else similar:
        if old.status in OPEN:
            hold_possible_duplicate(action, old)
        elif (claim := read_claim(action, old.match.id)) and not claim.recorded:
            _check_counted_entry(action, old, new)
    return None


def _check_counted_entry(action: Action, old: StoredMatch, new: StoredMatch) -> None:
    """Refuse the match if a player's counted entry has the same winner, or else mention that."""
    league, who = action.in_league(old.league_id).league, _reporter(action, old)
    where = "" if league.id == new.league_id else f" in {league.name}"
    said = f"{who} has entered match {old.match.id}{where}, which counts: {old.words}."
    if has_same_places(new.match, old.match):
        raise LadderError(
            said,
            Words("If this is another match, pass {}.", Option("another")),
            Words(
                "If it is the same, it is on file, and {} corrects it.",
                Command(f"match edit {old.match.id}"),
            ),
            code="same_match",
            field="another",
        )
    way_out = Words("If that is this match, run {}.", Command(f"match void {old.match.id}"))
    action.notices.append(Message(said, way_out))


def _reporter(action: Action, stored: StoredMatch) -> str:
    claim = read_claim(action, stored.match.id)
    return reporters_name(action, claim) if claim else "a player"


def save_match(
    action: Action, draft: StoredMatch, assigner: Assigner, assignment: Assignment | None
) -> StoredMatch:
    """Give a drafted match its number, and store it with the assignment that the assigner gave."""
    journal = action.journal
    match = with_home_side(action, draft, assigner, assignment)
    match = replace(match, seq=journal.take("seq"), id=journal.take("matches"))
    _notice_first_team(action, match)
    add_matches(
        journal, action.league.id, [match], [(draft.timed, draft.note)], "typed", draft.status
    )
    journal.use(Player, players_in(match.sides))
    if assignment is None:
        return draft._replace(match=match)
    store_assignments(action, [(match, assignment)], counts=draft.status == "counted")
    return draft._replace(match=match, competition=assignment.competition.name)


def _notice_first_team(action: Action, match: events.Match) -> None:
    if all(len(side) == 1 for side in match.sides):
        return
    played = select(Match.id).where(in_league(Match, action.league.id))
    in_team = exists().where(Participant.match_id == Match.id, Participant.slot > Participant.side)
    newest_first = played.order_by(Match.moment.desc()).limit(1)
    if action.rows(newest_first) and not action.rows(newest_first.where(Match.size > 2, in_team)):
        said = (
            f"This is the first team match in {action.league.name}, and it moves the same ratings "
            "as singles do."
        )
        steps = Command("undo"), Command("league add doubles"), Option("league", "doubles")
        way_out = Words("To rate teams apart, run {}, then {}, and record with {}.", *steps)
        action.notices.append(Message(said, way_out))
