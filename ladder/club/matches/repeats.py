"""The organiser's own result, given again. It may be a rematch, and it may be a slip."""

from ladder.club.competitions.assignment import Placing, placer_for, placing_words, read_placing
from ladder.club.competitions.lookup import find_competition
from ladder.club.core.action import Action
from ladder.club.core.phrases import edit_command
from ladder.club.core.view import View
from ladder.club.matches.queries import StoredMatch
from ladder.club.matches.same_match import as_listed_in, days_apart
from ladder.errors import LadderError
from ladder.messages import Command, Message, Option, Words


def same_that_day(alike: list[StoredMatch], new: StoredMatch, is_dated: bool) -> list[StoredMatch]:
    """Return the counted matches of a new one's day that ended the same way, latest first."""

    def fits(old: StoredMatch) -> bool:
        has_own_time = is_dated and new.timed and new.match.moment != old.match.moment
        is_then = not (days_apart(old.match, new.match) or has_own_time)
        is_counted_here = old.status == "counted" and old.league_id == new.league_id
        has_same_winner = as_listed_in(new.match, old.match).places == old.match.result.places
        return is_counted_here and is_then and has_same_winner

    return sorted(filter(fits, alike), key=lambda old: old.match.id, reverse=True)


def check_is_another(view: View, earlier: list[StoredMatch], new: StoredMatch) -> None:
    """Refuse a score that may repeat or correct that day's result of a fixture or a challenge."""
    wanted = new.wanted
    if not new.match.result.scores or wanted.friendly or wanted.fixture or wanted.challenge:
        return
    for old in earlier:
        placing = read_placing(view, old.match.id)
        if placing and (placing.fixture or placing.challenge) and not _is_apart(view, new, placing):
            edit = edit_command(old.match.id, new.match, new.names)
            raise LadderError(
                f"Match {old.match.id} is on file already: {old.words}. That is "
                f"{placing_words(placing)}.",
                "" if _is_twin(old, new) else Words("To correct its score, run {}.", edit),
                Words("If this is another match, pass {}.", Option("another")),
                code="same_match",
                field="another",
            )


def _is_apart(view: View, new: StoredMatch, earlier: Placing) -> bool:
    """Whether a match is said to be in another competition, or a second one is due in the same."""
    named = new.wanted.competition
    if named is not None and find_competition(view, named) != earlier.competition:
        return True
    due = placer_for(view, new.match).candidates(new.match)
    return any(each.competition == earlier.competition for each in due)


def _is_twin(old: StoredMatch, new: StoredMatch) -> bool:
    result = as_listed_in(new.match, old.match)
    home = result.home if new.has_venue else old.match.result.home
    return result._replace(home=home) == old.match.result


def notice_repeat(action: Action, earlier: list[StoredMatch], new: StoredMatch) -> None:
    """Say so if a match that was just stored is like an earlier one in all that was said."""
    twin = next((old for old in earlier if _is_twin(old, new)), None)
    # Without a score, the same result later in the day is too common to remark on.
    if twin is None or not (new.match.result.scores or twin.match.id == new.match.id - 1):
        return
    said = f"This has the same sides, result and day as match {twin.match.id}"
    if action.dry_run:
        action.notices.append(f"{said}, and both would count.")
    else:
        way_out = Words("If they are one match, run {}.", Command(f"match void {new.match.id}"))
        action.notices.append(Message(f"{said}, and both count.", way_out))
