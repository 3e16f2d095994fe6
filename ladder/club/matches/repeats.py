"""The organiser's own result, given again. It may be a rematch, and it may be a slip."""

from ladder.club.competitions.placing import could_fill, placing_words, read_placing
from ladder.club.core.action import Action
from ladder.club.core.view import View
from ladder.club.matches.listing import StoredMatch
from ladder.club.matches.same_match import as_listed_in, days_apart
from ladder.errors import LadderError
from ladder.messages import Command, Message, Option, Words


def latest_twin(alike: list[StoredMatch], new: StoredMatch, is_dated: bool) -> StoredMatch | None:
    """Return the latest counted match that has all that is said of a new one."""

    def is_twin(old: StoredMatch) -> bool:
        result = as_listed_in(new.match, old.match)
        if not new.has_venue:
            result = result._replace(home=old.match.result.home)
        has_own_time = is_dated and new.timed and new.match.moment != old.match.moment
        is_then = not (days_apart(old.match, new.match) or has_own_time)
        is_counted_here = old.status == "counted" and old.league_id == new.league_id
        return is_counted_here and is_then and result == old.match.result

    return max(filter(is_twin, alike), key=lambda old: old.match.id, default=None)


def check_is_another(view: View, twin: StoredMatch, new: StoredMatch) -> None:
    """Refuse the very score of a fixture or a challenge again, where no other is due."""
    wanted, placing = new.wanted, read_placing(view, twin.match.id)
    if not (new.match.result.scores and placing and (placing.fixture or placing.challenge)):
        return
    if not (wanted.friendly or wanted.fixture or wanted.challenge or could_fill(view, new.match)):
        raise LadderError(
            f"This result is on file already, as match {twin.match.id}: {twin.words}. That is "
            f"{placing_words(placing)}.",
            Words("If this is another match, pass {}.", Option("another")),
            field="another",
        )


def notice_repeat(action: Action, twin: StoredMatch, new: StoredMatch) -> None:
    """Say that a match was stored beside its twin."""
    # Without a score, the same result later in the day is too common to remark on.
    if not (new.match.result.scores or twin.match.id == new.match.id - 1):
        return
    said = f"This has the same sides, result and day as match {twin.match.id}"
    if action.dry_run:
        action.notices.append(f"{said}, and both would count.")
    else:
        way_out = Words("If they are one match, run {}.", Command(f"match void {new.match.id}"))
        action.notices.append(Message(f"{said}, and both count.", way_out))
