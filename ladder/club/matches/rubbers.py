"""Keeping a card whole when one of its rubbers is corrected as a match."""

from dataclasses import replace

from sqlalchemy import select

from ladder.club.competitions.assignment import Assignment, describe_assignment, read_assignment
from ladder.club.core.action import Action
from ladder.club.matches.drafts import home_after_edit
from ladder.errors import LadderError
from ladder.messages import Command, Words
from ladder.rating import events
from ladder.rating.moments import day_of
from ladder.store.models import CompetitionMatch


def follow_rubber(
    action: Action, old: events.Match, new: events.Match, assignment: Assignment
) -> None:
    """Refuse a version that does not fit its card, and note which side is of which squad."""
    from ladder.club.competitions.tournament.lookup import load_tournament

    again = Command(f"fixture score {assignment.fixture}")

    def refusal(why: str, command: Command = again) -> LadderError:
        problem = f"Match {old.id} is {describe_assignment(assignment)}, and {why}."
        return LadderError(
            problem, Words("To change the card, run {}.", command), code="not_applicable"
        )

    if day_of(new.moment) != day_of(old.moment):
        moved = Command(f"fixture score {assignment.fixture} --on {day_of(new.moment)}")
        raise refusal("has that card's day", moved)
    if new.sides == old.sides:
        return
    if list(map(len, new.sides)) != list(map(len, old.sides)):
        raise refusal("must keep its number of players")
    # The first squad's side is followed as a home side is: by the players who stay on it.
    link = select(CompetitionMatch.first_side).filter_by(match_id=old.id)
    marked = replace(old, result=old.result._replace(home=action.connection.scalar(link)))
    if (first := home_after_edit(marked, new.sides)) is None:
        raise refusal("these sides do not show who played for which squad")
    card = load_tournament(action, assignment.competition).rubbers.get(assignment.fixture or 0, ())
    for rubber in (other for other in card if other.match != old.id):
        opponents = zip(rubber.sides, (new.sides[1 - first], new.sides[first]), strict=True)
        if any(set(theirs) & set(side) for theirs, side in opponents):
            raise refusal("nobody can play for both squads")
    action.journal.change(CompetitionMatch, [old.id], first_side=first)


def notice_card(action: Action, match_id: int) -> None:
    """Say how the fixture of a corrected rubber stands now."""
    assignment = read_assignment(action, match_id)
    if assignment and assignment.rubber and assignment.fixture:
        from ladder.club.competitions.tournament.fixtures import fixture_rows
        from ladder.club.competitions.tournament.lookup import find_fixture

        tournament, state = find_fixture(action, assignment.fixture)
        (row,) = fixture_rows(action, tournament, [state])
        stands = f"stands at {row.score}" if row.score else "has no result"
        action.notices.append(f"Fixture {row.fixture}, {row.side1} v {row.side2}, {stands}.")
