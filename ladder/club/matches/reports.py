"""Results that players enter themselves, and whether they are on file already."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple, Unpack

from sqlalchemy import select

from ladder.club.competitions.assignment import (
    AUTOMATIC,
    assigner_for,
    assignment_of,
    could_fill,
    describe_assignment,
    read_assignment,
)
from ladder.club.competitions.assignment_changes import reassign
from ladder.club.competitions.ladder.targets import check_may_play
from ladder.club.core.action import Action, Receipt
from ladder.club.core.dates import check_not_after_today
from ladder.club.core.roster import find_player
from ladder.club.core.session import Session, Visitor
from ladder.club.matches.claims import check_version, hold, read_claim, set_status, settle_disputes
from ladder.club.matches.confirmation import (
    OpenResult,
    already_counts,
    confirm,
    dispute,
    is_confirming_opponent,
    state_of,
)
from ladder.club.matches.details import MatchDetails, SameMatch
from ladder.club.matches.drafts import draft_match
from ladder.club.matches.history import flag_rerated_history
from ladder.club.matches.holds import (
    FOR_TIME,
    check_daily_limit,
    confirmation_needed,
    has_margin,
    has_same_effect,
)
from ladder.club.matches.queries import MatchRow, StoredMatch, find_match
from ladder.club.matches.record import save_match
from ladder.club.matches.same_match import (
    agrees,
    confirm_with,
    days_apart,
    has_same_places,
    merge_reports,
    result_in_order_of,
    rewrite,
    similar_matches,
)
from ladder.club.matches.settlement import proposal_of, proposed_assignment
from ladder.errors import LadderError, NotAllowedError, StaleError
from ladder.inputs import Side, check_keywords, fields_of
from ladder.rating.events import players_in
from ladder.rating.moments import day_of
from ladder.rating.results import Outcome
from ladder.store.models import Claim, JsonObject, Player

PLAYERS_DAYS = 30
"""How far back a player can date a result. A mistyped year would re-rate years unasked."""
_MOST_ASKED = 5

Answer = Literal["confirm", "add", "replace", "dispute"]
Done = Literal["entered", "repeated"] | Answer


class LikeMatch(NamedTuple):
    """A match on file that may be the one just given."""

    state: OpenResult
    agrees: bool
    answer: Answer | None
    """What it does to say that this is the same match, if it does anything."""


class AlreadyEnteredError(LadderError):
    """The same sides already have a match about then. `found` has the likeliest first."""

    code = "same_match"

    def __init__(self, found: list[LikeMatch], given: str) -> None:
        self.given = given
        """The match that was just given, in words."""
        self.found, self.match = found, found[0].state.match
        super().__init__(
            f"Match {self.match.match} is already on file for {self.match.date}: "
            f"{self.match.summary}."
        )


class Reported(NamedTuple):
    """The match that a report became, and how. "repeated" is a request that was made before."""

    match: MatchRow
    done: Done
    receipt: Receipt


def _reported(action: Action, match: MatchRow, done: Done) -> Reported:
    receipt = action.receipt or action.unchanged(f"Match {match.match} is already on file.")
    return Reported(match, done, flag_rerated_history(action, receipt))


def report_result(
    club: Session,
    sides: Sequence[Side],
    details: MatchDetails,
    *,
    in_order: bool = False,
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
    key = _request_key(same.get("request_key"), club.league_name, sides, details)
    with club.acting("record", {"reason": reason, "dry_run": dry_run}, who="player") as action:
        same_request = select(Claim.match_id).filter_by(
            reporter_id=visitor.id, organiser_name=visitor.organiser_name, request_key=key
        )
        if key and (earlier := action.connection.scalar(same_request)):
            return _reported(action, find_match(action, earlier).row, "repeated")
        new = draft_match(action, sides, details, in_order=in_order)
        report = _Report(action, visitor, new, details.get("on") is not None, key)
        report.check(outcome)
        similar = [] if same.get("another") else similar_matches(action, new.match)
        if (same_as := same.get("same_as")) is not None:
            for old in similar:
                if old.match.id == same_as:
                    return report.answer(old, same.get("version"))
            raise StaleError("That match has changed since you saw it. Enter the result again.")
        if similar:
            raise AlreadyEnteredError([*map(report.compared, similar[:_MOST_ASKED])], new.words)
        return _reported(action, report.enter().row, "entered")


def _request_key(
    given: str | None, league: str | None, sides: Sequence[Side], details: MatchDetails
) -> str | None:
    """Hash a key together with its result, since a phone's Back button can reuse the key."""
    said = [
        details.get(field.name, False if field.type is bool else None)
        for field in fields_of(MatchDetails)
    ]
    content = given, league, tuple(sides), *said
    return hashlib.sha256(ascii(content).encode()).hexdigest() if given else None


class _Report:
    """One visitor's report of a match."""

    def __init__(
        self, action: Action, visitor: Visitor, new: StoredMatch, is_dated: bool, key: str | None
    ) -> None:
        self.action, self.visitor, self.new, self.is_dated = action, visitor, new, is_dated
        self.claim: dict[str, Any] = {
            "reporter_id": visitor.id,
            "organiser_name": visitor.organiser_name,
            "reported_at": int(action.utc.timestamp()),
            "request_key": key,
        }

    def check(self, outcome: tuple[str, Outcome] | None) -> None:
        action, match = self.action, self.new.match
        if outcome:
            name, chosen = outcome
            side = match.side_of(find_player(action, name))
            if side < 0 or match.result.outcome(side) != chosen:
                raise LadderError(
                    f"The result that you chose does not fit {name}'s place in the list of "
                    "sides. Correct one of the two.",
                    code="contradictory_result",
                )
        if self.visitor.organiser:
            return
        if self.visitor.id not in players_in(match.sides):
            raise NotAllowedError("You can enter only a match that you played in.")
        day = day_of(match.moment)
        check_not_after_today(day, action.today)
        if (action.today - day).days > PLAYERS_DAYS:
            raise LadderError(
                f"Only the organiser can enter a result that is more than {PLAYERS_DAYS} days old.",
                code="outside_dates",
            )

    def enter(self, replaces: StoredMatch | None = None) -> StoredMatch:
        """Store it as a new match, and finish the action."""
        action = self.action
        if self.visitor.id and not self.visitor.organiser:
            check_daily_limit(action, self.visitor.id)
        assigner = assigner_for(action, self.new.match)
        assignment = assigner.assign(self.new.match, self.new.choice)
        if assignment and not self.visitor.organiser:
            if assignment.is_free_play:
                check_may_play(action, assignment.competition, self.new.match)
            elif assignment.fixture:
                fixtures = assigner.open_fixtures(assignment.competition)
                fixtures.check_in_time(self.new.match, assignment.fixture)
        wait = confirmation_needed(action, self.visitor, self.new, assignment)
        draft = self.new._replace(status="waiting" if wait else "counted")
        stored = save_match(action, draft, assigner, assignment)
        claim = self.claim | (wait or FOR_TIME)._asdict()
        action.journal.add(Claim, match_id=stored.match.id, **claim)
        action.journal.use(Player, self.visitor.players)
        summary = f"Match {stored.match.id}: {stored.summary}."
        if assignment:
            summary += f" It is {describe_assignment(assignment)}."
        if replaces:
            summary += f" It replaces match {replaces.match.id}."
        if wait:
            who = "the organiser" if wait.waits_for == "organiser" else "an opponent"
            summary += f" It waits for {who} to confirm it."
        action.finish(summary, replaces and replaces.words, stored.words)
        return stored

    def compared(self, old: StoredMatch) -> LikeMatch:
        """Say whether a match on file agrees with this report, and what the visitor can do."""
        action, new = self.action, self.new
        state = state_of(action, old, self.visitor)
        fits = not self._elsewhere(old) and agrees(old.match, new.match)
        if fits:
            # Two reports agree if merging them gives one result in either order.
            one, other = merge_reports(action, old, new), merge_reports(action, new, old)
            fits = one.match.result == result_in_order_of(other.match, old.match)
        return LikeMatch(state, fits, self._answer(old, state, fits))

    def _elsewhere(self, old: StoredMatch) -> str:
        """Say where this report puts a match, if the one on file counts elsewhere."""
        action, new = self.action, self.new
        if old.league_id != new.league_id:
            return f", in {action.league.name}"
        was = read_assignment(action, old.match.id)
        if was and new.choice == AUTOMATIC:
            return ""
        assignment = assignment_of(action, new.match, new.choice, ignoring=old.match.id)
        is_same = (was and was.competition) == (assignment and assignment.competition)
        return "" if is_same else f", {describe_assignment(assignment)}"

    def _answer(self, old: StoredMatch, state: OpenResult, fits: bool) -> Answer | None:
        action, new, visitor = self.action, self.new, self.visitor
        merged = merge_reports(action, old, new) if fits else None
        is_same_day = not days_apart(old.match, new.match)
        may_add = visitor.organiser or is_confirming_opponent(action, old, visitor.id)
        if merged and state.may_confirm and (may_add or merged == old):
            return "confirm"
        may_replace = visitor.organiser or state.may_withdraw or self._restates_own_loss(old, state)
        # Whoever may put the day right does not merely agree if they gave another.
        if merged and (is_same_day or not may_replace):
            if merged == old:
                return None
            if visitor.organiser or (state.may_dispute and has_same_effect(action, old, merged)):
                return "add"
        return "replace" if may_replace else "dispute" if state.may_dispute else None

    def _restates_own_loss(self, old: StoredMatch, state: OpenResult) -> bool:
        """Whether a player only corrects their own entry of a loss, which stays a loss."""
        action, new = self.action, self.new
        is_own = state.reporter == self.visitor.name and state.may_dispute and not state.disputes
        if not is_own or self._elsewhere(old):
            return False
        assignment = None
        with suppress(LadderError):
            assignment = assignment_of(action, new.match, new.choice)
        if confirmation_needed(action, self.visitor, new, assignment, replaces=old.match.id):
            return False
        is_same_result = has_same_places(new.match, old.match)
        is_rated_alike = has_same_effect(action, old, new) and not has_margin(action, old.match)
        claim = read_claim(action, old.match.id)
        return is_same_result and is_rated_alike and not (claim and claim.taken_over)

    def answer(self, old: StoredMatch, version: str | None) -> Reported:
        """Take this as a report of a match on file, and lose nothing that it says."""
        action = self.action
        comparison = self.compared(old)
        if comparison.agrees and comparison.answer is None:
            return _reported(action, old.row, "repeated")
        check_version(action, old, version, facts_only=comparison.answer == "dispute")
        if comparison.answer is None:
            raise already_counts()
        if comparison.answer == "replace":
            set_status(action, old, "void")
            return _reported(action, self.enter(replaces=old).row, "replace")
        action.name = "match edit" if comparison.answer == "add" else f"match {comparison.answer}"
        if comparison.answer == "confirm":
            self._confirm(old)
        elif comparison.answer == "add":
            merged = merge_reports(action, old, self.new)
            rewrite(action, old, merged)
            action.journal.use(Player, players_in(old.match.sides))
            action.finish(
                f"Added to match {old.match.id}: {merged.summary}.", old.words, merged.words
            )
        else:
            correction = self.new.words + self._elsewhere(old)
            proposal = self._proposal(old)
            self._claim_for_competition(old)
            dispute(action, old, self.visitor, correction, proposal)
        return _reported(action, find_match(action, old.match.id).row, comparison.answer)

    def _proposal(self, old: StoredMatch) -> JsonObject | None:
        """Return this report for the organiser to take. No edit moves a match between leagues."""
        action, new = self.action, self.new
        if old.league_id != new.league_id:
            return None
        proposal = proposal_of(new, is_dated=self.is_dated)
        if new.note:
            proposal["note"] = merge_reports(action, old, new).note
        if self._elsewhere(old):
            assignment = assignment_of(action, new.match, new.choice, ignoring=old.match.id)
            proposal |= proposed_assignment(assignment)
        return proposal

    def _claim_for_competition(self, old: StoredMatch) -> None:
        """Let a friendly that is said to fill a challenge or a fixture hold it meanwhile."""
        action = self.action
        is_open_here = old.status != "counted" and old.league_id == self.new.league_id
        if not is_open_here or read_assignment(action, old.match.id):
            return
        assignment = assignment_of(action, self.new.match, self.new.choice, ignoring=old.match.id)
        fills = assignment and (assignment.challenge or assignment.fixture)
        if fills and could_fill(action, old.match):
            reassign(action, old.match, assignment)
            hold(action, [old.match.id], until="organiser")  # Its reporter never agreed to that.

    def _confirm(self, old: StoredMatch) -> None:
        action, match_id = self.action, old.match.id
        if self.visitor.organiser:
            merged = confirm_with(action, old, self.new, is_dated=self.is_dated)
            action.finish(f"Confirmed match {match_id}: {merged.summary}.", old.words, merged.words)
            return
        merged = merge_reports(action, old, self.new)
        rewrite(action, old, merged)
        if has_same_effect(action, old, merged) or not action.league.confirm_days:
            summary, before, after = confirm(action, merged, self.visitor)
            action.finish(
                summary, *((before, after) if merged == old else (old.words, merged.words))
            )
            return
        # The first reporter has not seen what was added, and it moves their rating.
        settle_disputes(action, match_id)
        set_status(action, old, "waiting")
        wait = confirmation_needed(action, self.visitor, merged, read_assignment(action, match_id))
        claim = self.claim | (wait or FOR_TIME)._asdict()
        action.journal.change(Claim, [match_id], rates=False, taken_over=True, **claim)
        summary = (
            f"Added the score to match {match_id}: {merged.summary}. It waits to be confirmed."
        )
        action.finish(summary, old.words, merged.words)
