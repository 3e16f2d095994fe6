"""A result that the organiser gives a second time, which may be a rematch or a mistake."""

from ladder.club.competitions.assignment import (
    Assigner,
    Assignment,
    describe_assignment,
    read_assignment,
)
from ladder.club.competitions.lookup import find_competition
from ladder.club.core.action import Action
from ladder.club.core.phrases import edit_command
from ladder.club.core.view import View
from ladder.club.matches.queries import StoredMatch
from ladder.club.matches.same_match import days_apart, has_same_places, result_in_order_of
from ladder.errors import LadderError
from ladder.messages import Command, Message, Option, Words


def same_that_day(
    similar: list[StoredMatch], new: StoredMatch, is_dated: bool
) -> list[StoredMatch]:
    """Return the counted matches of a new one's day that ended the same way, latest first."""

    def fits(old: StoredMatch) -> bool:
        has_own_time = is_dated and new.timed and new.match.moment != old.match.moment
        is_then = not (days_apart(old.match, new.match) or has_own_time)
        is_counted_here = old.status == "counted" and old.league_id == new.league_id
        return is_counted_here and is_then and has_same_places(new.match, old.match)

    return sorted(filter(fits, similar), key=lambda old: old.match.id, reverse=True)


def check_is_another(
    view: View, earlier: list[StoredMatch], new: StoredMatch, assigner: Assigner
) -> None:
    """Refuse a score that may repeat or correct that day's result of a fixture or a challenge."""
    choice = new.choice
    if not new.match.result.scores or choice.friendly or choice.fixture or choice.challenge:
        return
    for old in earlier:
        assignment = read_assignment(view, old.match.id)
        fills = assignment and (assignment.fixture or assignment.challenge)
        if assignment and fills and not _is_separate(view, new, assignment, assigner):
            edit = edit_command(old.match.id, new.match, new.names)
            raise LadderError(
                f"Match {old.match.id} is on file already: {old.words}. That is "
                f"{describe_assignment(assignment)}.",
                "" if _is_identical(old, new) else Words("To correct its score, run {}.", edit),
                Words("If this is another match, pass {}.", Option("another")),
                code="same_match",
                field="another",
            )


def _is_separate(view: View, new: StoredMatch, earlier: Assignment, assigner: Assigner) -> bool:
    """Whether a match is said to be in another competition, or a second one is due in the same."""
    named = new.choice.competition
    if named is not None and find_competition(view, named) != earlier.competition:
        return True
    due = assigner.candidates(new.match)
    return any(candidate.competition == earlier.competition for candidate in due)


def _is_identical(old: StoredMatch, new: StoredMatch) -> bool:
    result = result_in_order_of(new.match, old.match)
    home = result.home if new.has_venue else old.match.result.home
    return result._replace(home=home) == old.match.result


def notice_repeat(action: Action, earlier: list[StoredMatch], new: StoredMatch) -> None:
    """Say so if a match that was just stored is like an earlier one in all that was said."""
    same = next((old for old in earlier if _is_identical(old, new)), None)
    # Without a score, the same result later in the day is too common to remark on.
    if same is None or not (new.match.result.scores or same.match.id == new.match.id - 1):
        return
    said = f"This has the same sides, result and day as match {same.match.id}"
    if action.dry_run:
        action.notices.append(f"{said}, and both would count.")
    else:
        way_out = Words("If they are one match, run {}.", Command(f"match void {new.match.id}"))
        action.notices.append(Message(f"{said}, and both count.", way_out))
