"""A result that someone gives a second time, which may be a rematch or a mistake."""

from ladder.club.competitions.assignment import (
    Assigner,
    Assignment,
    describe_assignment,
    read_assignment,
)
from ladder.club.competitions.lookup import find_competition
from ladder.club.core.action import Action
from ladder.club.core.phrases import edit_command
from ladder.club.core.session import Visitor
from ladder.club.core.view import View
from ladder.club.matches.queries import StoredMatch
from ladder.club.matches.reports.same_match import result_in_order_of
from ladder.messages import Command, Message, Option, Words
from ladder.rating.moments import day_of


def same_that_day(near: list[StoredMatch], new: StoredMatch) -> list[StoredMatch]:
    """Return the matches of a new one's day that ended the same way, latest first."""

    def fits(old: StoredMatch) -> bool:
        has_own_time = new.timed and not new.is_day_assumed and new.match.moment != old.match.moment
        is_then = day_of(old.match.moment) == day_of(new.match.moment) and not has_own_time
        is_alike = result_in_order_of(new.match, old.match).places == old.match.result.places
        return old.league_id == new.league_id and is_then and is_alike

    return sorted(filter(fits, near), key=lambda old: old.match.id, reverse=True)


def check_is_another(
    view: View,
    visitor: Visitor | None,
    earlier: list[StoredMatch],
    new: StoredMatch,
    assigner: Assigner,
) -> None:
    """Refuse a score that may repeat or correct that day's result of a fixture or a challenge.

    A player's rematch is stopped only where it would fill a second fixture.
    """
    choice, is_player = new.choice, visitor and not visitor.organiser
    if not new.match.result.scores or choice.friendly or choice.fixture or choice.challenge:
        return
    is_unsaid = is_player and choice.competition is None
    if not earlier or (is_unsaid and not assigner.fills_a_fixture(new.match)):
        return
    for old in earlier:
        assignment = read_assignment(view, old.match.id)
        fills = assignment and (assignment.fixture or (assignment.challenge and not is_player))
        if assignment and fills and not _is_separate(view, new, assignment, assigner):
            from ladder.club.matches.reports.second_reports import AlreadyEnteredError, like_match

            edit = edit_command(old.match.id, new.match, new.names)
            raise AlreadyEnteredError(
                [like_match(view, visitor, old, new)],
                new.words,
                f"Match {old.match.id} is on file already: {old.words}. That is "
                f"{describe_assignment(assignment)}.",
                "" if _is_identical(old, new) else Words("To correct its score, run {}.", edit),
                Words("If this is another match, pass {}.", Option("another")),
            )


def _is_separate(view: View, new: StoredMatch, earlier: Assignment, assigner: Assigner) -> bool:
    """Whether a match is said to be in another competition, or a second one is due in the same."""
    named = new.choice.competition
    if named is not None and find_competition(view, named) != earlier.competition:
        return True
    return assigner.has_one_due(new.match, earlier.competition)


def _is_identical(old: StoredMatch, new: StoredMatch) -> bool:
    result = result_in_order_of(new.match, old.match)
    home = result.home if new.has_venue else old.match.result.home
    return result._replace(home=home) == old.match.result and new.match.label == old.match.label


def exact_repeat(earlier: list[StoredMatch], new: StoredMatch) -> int | None:
    """Return the number of an earlier match that is like a stored one in all that was said."""
    same = next((old.match.id for old in earlier if _is_identical(old, new)), None)
    # Without a score, the same result later in the day is too common to remark on.
    return same if new.match.result.scores or same == new.match.id - 1 else None


def notice_repeat(action: Action, earlier: list[StoredMatch], new: StoredMatch) -> None:
    """Say so if a match that was just stored is an exact repeat."""
    if (same := exact_repeat(earlier, new)) is None:
        return
    said = f"This has the same sides, result and day as match {same}"
    if action.dry_run:
        action.notices.append(f"{said}, and both would count.")
    else:
        way_out = Words("If they are one match, run {}.", Command(f"match void {new.match.id}"))
        action.notices.append(Message(f"{said}, and both count.", way_out))
