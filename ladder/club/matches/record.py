"""Taking a report: as a new match, or as one that is on file. Every person's way in ends here."""

from dataclasses import replace
from typing import Literal, NamedTuple, Unpack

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
from ladder.club.core.session import Session, Visitor
from ladder.club.matches.claims import check_version, set_status
from ladder.club.matches.details import MatchAction
from ladder.club.matches.drafts import draft_match, with_home_side
from ladder.club.matches.history import HistoryRow, flag_rerated_history, match_history
from ladder.club.matches.holds import Wait, check_daily_limit, claim_values, confirmation_needed
from ladder.club.matches.queries import StoredMatch, read_stored
from ladder.club.matches.reports.repeats import check_is_another, notice_repeat, same_that_day
from ladder.club.matches.reports.reporters import (
    Finding,
    NewReport,
    add_reporter,
    count_as_report,
    find_on_file,
    read_near,
    read_reporters,
)
from ladder.errors import LadderError, StaleError
from ladder.inputs import Side, take_action_options
from ladder.messages import Command, Message, Option, Words
from ladder.rating import events
from ladder.rating.events import players_in
from ladder.store.conditions import in_league
from ladder.store.matches import add_matches
from ladder.store.models import Claim, JsonObject, Match, Participant, Player, Reporter

Done = Literal["entered", "repeated", "confirm", "add", "replace", "dispute"]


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
    same_as: int | None = None,
    **details: Unpack[MatchAction],
) -> Recorded:
    """Record a match."""
    with club.acting("record", take_action_options(details)) as action:
        draft = draft_match(action, sides, details, add=add)
        new = NewReport(draft, read_near(action, draft.match), another, same_as)
        (finding,) = find_on_file(action, club.visitor, [new])
        stored, done, summary, before = take_report(action, club.visitor, new, finding)
        action.name = "match edit" if done == "replace" else action.name
        receipt = action.finish(summary, before, stored.words, answer=[stored.match.id, []])
        rows = match_history(action, stored)
        return Recorded(stored.match.id, rows, flag_rerated_history(action, receipt))


class Taken(NamedTuple):
    """The match that a report became, how, and what it was before if it was on file."""

    stored: StoredMatch
    done: Done
    summary: str
    before: str | None = None


def take_report(
    action: Action,
    visitor: Visitor | None,
    new: NewReport,
    finding: Finding,
    *,
    version: str | None = None,
    said: JsonObject | None = None,
    assigner: Assigner | None = None,
) -> Taken:
    """Act on what a comparison found, or on the reporter's answer. Ask if there is neither.

    Several reports that each name their fixture can share an `assigner`.
    """
    if new.another and new.same_as is not None:
        both = Words("Give {} or {}, not both.", Option("another"), Option("same_as"))
        raise LadderError(both, code="conflicting_options")
    if new.same_as is not None:
        for old in new.near:
            if old.match.id == new.same_as:
                return _join(action, visitor, old, new.draft, version, said)
        raise StaleError(
            f"Match {new.same_as} is not a match of these sides near that day, or no longer is. "
            "Enter the result again.",
            field="same_as",
        )
    if not finding.matches:
        return _enter(action, visitor, new, assigner)
    if not finding.is_same:
        from ladder.club.matches.reports.second_reports import question

        raise question(action, visitor, new.draft, finding.matches)
    steps = Command("undo"), Option("another")
    way_out = Words("If it was another match, run {}, and add {}.", *steps)
    action.notices.append(Message("It was on file already, and counts once.", way_out))
    return _join(action, visitor, finding.matches[0], new.draft, None, said)


def _join(
    action: Action,
    visitor: Visitor | None,
    old: StoredMatch,
    draft: StoredMatch,
    version: str | None,
    said: JsonObject | None,
) -> Taken:
    """Take a draft as a report of a match on file."""
    from ladder.club.matches.reports.second_reports import join_as_player, like_match, vouch_for

    match_id, like = old.match.id, like_match(action, visitor, old, draft)
    check_version(action, old, version, facts_only=like.answer == "dispute")
    if like.answer == "replace" and old.league_id != draft.league_id:
        return _move_to_league(action, visitor, old, draft)
    if visitor and like.state.may_correct and like.answer == "replace":
        return correct_entry(action, visitor, old, draft)
    count_as_report(action, match_id, visitor, said)
    action.journal.use(Player, players_in(old.match.sides))
    done: Done
    if visitor and not visitor.organiser:
        done, summary = join_as_player(action, visitor, old, draft, like)
    else:
        merged = vouch_for(action, old, draft, overrules=not like.agrees)
        done, summary = like.answer or "add", f"Match {match_id}: {merged.summary}."
        if done != "add":
            verb = "confirms" if like.agrees else "corrects"
            whose = f"that {like.state.reporter} entered" if like.state.reporter else "on file"
            summary += f" This {verb} the result {whose}."
        assigner, assignment = assigner_for(action, merged.match), read_assignment(action, match_id)
        summary += _where_it_counts(assigner, merged, assignment)
        if not (assignment or draft.choice.friendly):
            action.notices += friendly_notices(assigner, merged.match, merged.names)
    (stored,) = read_stored(action, Match.id == match_id)
    return Taken(stored, done, summary, f"{old.words}, {old.status}")


def _move_to_league(
    action: Action, visitor: Visitor | None, old: StoredMatch, draft: StoredMatch
) -> Taken:
    """Void a match for one in another league, which takes over its reporters."""
    set_status(action, old, "void")
    taken = _enter(action, visitor, NewReport(draft, []))
    others = read_reporters(action, old.match.id)
    others.pop(visitor and visitor.person, None)
    ids = [row.id for row in others.values()]
    action.journal.change(Reporter, ids, match_id=taken.stored.match.id, said=None)
    summary = f"{taken.summary} It replaces match {old.match.id}, which is now void."
    return Taken(taken.stored, "replace", summary, old.words)


def _enter(
    action: Action, visitor: Visitor | None, new: NewReport, assigner: Assigner | None = None
) -> Taken:
    """Store a draft as a new match."""
    draft, player = new.draft, visitor.id if visitor and not visitor.organiser else None
    assigner = assigner or assigner_for(action, draft.match)
    earlier = [] if new.another else same_that_day(new.near, draft)
    check_is_another(action, visitor, earlier, draft, assigner)
    if player:
        check_daily_limit(action, player)
    assignment, wait = _judge(action, visitor, draft, assigner)
    draft = draft._replace(status="waiting" if wait else "counted")
    stored = _save_match(action, draft, assigner, assignment)
    other_than = [old.match.id for old in new.near] if new.another else []
    add_reporter(action, stored.match.id, visitor, other_than=other_than)
    if visitor:
        action.journal.add(Claim, match_id=stored.match.id, **claim_values(action, visitor, wait))
    notice_repeat(action, earlier, stored)
    if not (assignment or draft.choice.friendly or player):
        action.notices += friendly_notices(assigner, stored.match, stored.names)
    return Taken(stored, "entered", _summary("Match", assigner, stored, assignment, wait))


def correct_entry(action: Action, visitor: Visitor, old: StoredMatch, draft: StoredMatch) -> Taken:
    """Write a draft over its reporter's own entry, and judge that as a new one."""
    from ladder.club.matches.corrections import write_version

    draft = draft._replace(match=replace(draft.match, id=old.match.id, seq=old.match.seq))
    assigner = assigner_for(action, draft.match)
    assignment, wait = _judge(action, visitor, draft, assigner)
    new = draft._replace(match=with_home_side(action, draft, assigner, assignment))
    write_version(action, old, new, assignment)
    set_status(action, old, "waiting" if wait else "counted")
    (claim,) = action.load(select(Claim).where(Claim.match_id == old.match.id))
    values = claim_values(action, visitor, wait)
    values["first_reported_at"] = claim.first_reported_at or claim.reported_at
    values["has_counted"] = claim.has_counted or old.status == "counted"
    action.journal.change(Claim, [old.match.id], **values)
    action.journal.use(Player, players_in(new.match.sides))
    (stored,) = read_stored(action, Match.id == old.match.id)
    summary = _summary("Corrected match", assigner, stored, assignment, wait)
    return Taken(stored, "replace", summary, old.words)


def _judge(
    action: Action, visitor: Visitor | None, draft: StoredMatch, assigner: Assigner
) -> tuple[Assignment | None, Wait | None]:
    """Return where a new entry counts, and what must confirm it. Refuse one that may not count."""
    assignment = assigner.assign(draft.match, draft.choice)
    assigner.check_score(draft.match, assignment)
    if assignment and assignment.is_free_play and visitor and not visitor.organiser:
        from ladder.club.competitions.ladder.targets import check_may_play

        check_may_play(action, assignment.competition, draft.match)
    return assignment, confirmation_needed(action, visitor, draft, assignment)


def _summary(
    head: str,
    assigner: Assigner,
    stored: StoredMatch,
    assignment: Assignment | None,
    wait: Wait | None,
) -> str:
    summary = f"{head} {stored.match.id}: {stored.summary}."
    summary += _where_it_counts(assigner, stored, assignment, counts=not wait)
    who = "the organiser" if wait and wait.waits_for == "organiser" else "an opponent"
    return f"{summary} It waits for {who} to confirm it." if wait else summary


def _where_it_counts(
    assigner: Assigner, stored: StoredMatch, assignment: Assignment | None, counts: bool = True
) -> str:
    if assignment is None:
        return ""
    words = f" It is {describe_assignment(assignment)}."
    # One rubber decides nothing by itself.
    if assignment.earns_points and counts and not assignment.rubber:
        fixtures = assigner.open_fixtures(assignment.competition)
        words += f" {fixtures.describe_outcome(stored.match, assignment.fixture)}"
    return words.rstrip()


def _save_match(
    action: Action, draft: StoredMatch, assigner: Assigner, assignment: Assignment | None
) -> StoredMatch:
    """Give a drafted match its number, and store it with the assignment that the assigner gave."""
    journal = action.journal
    match = with_home_side(action, draft, assigner, assignment)
    match = replace(match, seq=journal.take("seq"), id=journal.take("matches"))
    _notice_first_team(action, match)
    extras = [(draft.timed, draft.note)]
    add_matches(
        journal, action.league.id, [match], extras, "typed", draft.status, draft.is_day_assumed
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
