"""Entering a result by its fixture's number: a score, or between squads a card."""

from collections.abc import Sequence
from typing import Unpack

from ladder.club.competitions.lookup import EntrantNames, check_published
from ladder.club.competitions.tournament.lookup import find_fixture
from ladder.club.core.action import Action, Receipt
from ladder.club.core.session import Session, Visitor
from ladder.club.matches.details import MatchDetails
from ladder.club.matches.drafts import draft_match
from ladder.club.matches.history import flag_rerated_history
from ladder.club.matches.queries import find_match
from ladder.club.matches.record import take_report
from ladder.club.matches.reports.entries import check_is_theirs, in_its_old_place
from ladder.club.matches.reports.reporters import Finding, NewReport, find_on_file, read_near
from ladder.club.squads.answers import check_may_send, send_card
from ladder.club.squads.cards import check_card_version, check_has_squads, open_card
from ladder.club.squads.typed_rubbers import GivenRubber
from ladder.errors import LadderError
from ladder.formats.tournament import FixtureState
from ladder.inputs import ActionOptions, When
from ladder.store.tournaments import StoredTournament


def score_fixture(
    club: Session,
    fixture_id: int,
    score: str | None = None,
    *,
    rubbers: Sequence[GivenRubber | str] | None = None,
    on: When | None = None,
    add: bool = False,
    version: str | None = None,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Enter or correct a fixture's result. A score is in the order of its sides."""
    with club.acting("fixture score", acting, who="player") as action:
        tournament, state = find_fixture(action, fixture_id)
        if rubbers:
            check_has_squads(tournament)
        if tournament.format.scorecard is None:
            return _score_match(action, club.visitor, tournament, state, score, on)
        fixture = open_card(action, club.visitor, tournament, state)
        check_may_send(club.visitor, fixture)
        check_card_version(fixture, version)
        return send_card(action, club.visitor, fixture, rubbers or (), score, on, add)


def _score_match(
    action: Action,
    visitor: Visitor | None,
    tournament: StoredTournament,
    state: FixtureState,
    score: str | None,
    on: When | None,
) -> Receipt:
    """Take a score as a report of the fixture's match, which may be on file already."""
    check_published(tournament.competition)
    number, sides = state.fixture.id, state.sides[::-1] if state.fixture.home else state.sides
    if not (score or "").strip():
        raise LadderError(f"Give the score of fixture {number}.", code="missing", field="score")
    if not all(sides):
        problem = f"Fixture {number} does not have both its sides yet."
        raise LadderError(problem, code="no_open_fixture")
    names = EntrantNames(action, filter(None, sides))
    old = find_match(action, state.played.match) if state.played else None
    details = MatchDetails(score=score, on=on, fixture=number, label=old and old.match.label)
    draft = draft_match(action, [names.players(side or ()) for side in sides], details)
    if visitor:
        check_is_theirs(action, visitor, draft)
    if old:
        new, finding = (
            NewReport(in_its_old_place(old, draft), [old], same_as=old.match.id),
            Finding(),
        )
    else:
        # At a social evening the same four may meet again, and the fixture says which time it is.
        new = NewReport(draft, read_near(action, draft.match), another=tournament.format.has_courts)
        (finding,) = find_on_file(action, visitor, [new])
    stored, done, summary, before = take_report(action, visitor, new, finding)
    if done != "entered":
        action.name = f"match {done}" if done in ("confirm", "dispute") else "match edit"
    return flag_rerated_history(action, action.finish(summary, before, stored.words))
