"""Bringing a draft up to date, and publishing it."""

from datetime import date
from typing import Unpack

from ladder.club.competitions.assignment import format_of
from ladder.club.competitions.draft_overview import find_draft, size_problems
from ladder.club.competitions.draft_updates import MOST_CHANGES_LISTED, plan_update
from ladder.club.competitions.drafts import read_seats, start_on, undated_days, write_seats
from ladder.club.competitions.lookup import find_competition
from ladder.club.competitions.naming import reread
from ladder.club.competitions.social.next_round import redraw_rounds
from ladder.club.competitions.steps import NewSeat, remove_steps
from ladder.club.competitions.swiss.actions import publish_round, redraw_round
from ladder.club.competitions.tournament.cycles import (
    check_may_follow,
    close_for_sequel,
    hand_over,
)
from ladder.club.competitions.tournament.draws import read_for_change
from ladder.club.competitions.tournament.lifecycle import check_dates, check_enough_entrants
from ladder.club.competitions.tournament.lookup import earlier_cycle_of, load_tournament
from ladder.club.core.action import Action, Receipt
from ladder.club.core.session import Session
from ladder.errors import LadderError
from ladder.formats.catalogue import FORMATS
from ladder.inputs import ActionOptions
from ladder.messages import Command, Option, Words
from ladder.rating.moments import day_of
from ladder.store.models import Competition
from ladder.text import counted, numbered


def redraw_draft(club: Session, competition: str, **acting: Unpack[ActionOptions]) -> Receipt:
    """Make a draft follow what has come in since it was drawn. It stays a draft."""
    with club.acting("competition redraw", acting) as action:
        if swiss := _with_draft_round(action, competition):
            return redraw_round(action, swiss)
        named = find_competition(action, competition)
        if format_of(named).has_courts and not named.is_draft:
            return action.finish(redraw_rounds(action, named))
        stored = find_draft(action, competition)
        update = plan_update(action, stored)
        if not update.changes:
            return action.unchanged(f"Nothing that has come in changes {stored.name}.")
        write_seats(action, stored, update.seats)
        update.mark_as_seen(action)
        action.notices += update.notices
        return action.finish(
            f"Brought the draft {stored.name} up to date.", after=update.done_words
        )


def publish_competition(
    club: Session,
    competition: str,
    *,
    redraw: bool = False,
    keep: bool = False,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Open a draft and close the cycle before it, or open the draft round of a Swiss."""
    if redraw and keep:
        both = Words("Give {} or {}, not both.", Option("redraw"), Option("keep"))
        raise LadderError(both, code="conflicting_options")
    with club.acting("competition publish", acting) as action:
        if swiss := _with_draft_round(action, competition):
            return publish_round(action, swiss, redraw, keep)
        stored = find_draft(action, competition)
        update = plan_update(action, stored)
        if update.changes and not (redraw or keep):
            raise _out_of_date(stored, update.changes)
        if update.changes and redraw:
            write_seats(action, stored, update.seats)
        update.mark_as_seen(action)
        action.notices += update.notices
        if undated_days(action, stored)["start"]:
            start_on(action, stored, action.today)
        stored = reread(action, stored.id)
        day, seats = day_of(stored.moment), read_seats(action, stored)
        _check_may_open(action, stored, seats)
        closed = _close_earlier_cycle(action, stored, day)
        remove_steps(action, stored, "undated")
        # It counts as added, so that this cannot be undone from under a result or a challenge.
        action.journal.change(Competition, [stored.id], counts_as="added", is_draft=False)
        when = f"which {'started' if day < action.today else 'starts'} on {day}"
        summary = f"{closed}Published {stored.name}, {when}, with {counted(len(seats), 'entrant')}."
        return action.finish(summary, after=update.done_words if redraw else None)


def _with_draft_round(action: Action, name: str) -> Competition | None:
    """Return the competition of this name if it is a Swiss whose latest round is a draft."""
    stored = find_competition(action, name)
    return (
        stored
        if FORMATS[stored.kind].has_boards and load_tournament(action, stored).draft_round
        else None
    )


def _out_of_date(stored: Competition, changes: list[str]) -> LadderError:
    lines = changes[:MOST_CHANGES_LISTED]
    lines += [f"And {len(changes) - len(lines):,} more."] * (len(changes) > len(lines))
    return LadderError(
        f"What has come in since {stored.name} was drafted would change it:\n  "
        + "\n  ".join(lines),
        Words("\nTo publish it with these changes, pass {}.", Option("redraw")),
        Words("To publish it as it is, pass {}.", Option("keep")),
        Words("To make them and look again, run {}.", Command("competition redraw")),
        code="stale",
    )


def _check_may_open(action: Action, stored: Competition, seats: list[NewSeat]) -> None:
    if problems := size_problems(stored, seats):
        steps = Command("competition move"), Command("competition join")
        raise LadderError(" ".join(problems), Words("Run {} or {}.", *steps), code="too_few")
    if FORMATS[stored.kind].has_fixtures:
        tournament = load_tournament(action, stored)
        check_enough_entrants(stored, tournament.options | {"groups": 1}, len(seats))
        check_dates(tournament)
        early = [row.id for row in tournament.fixtures if row.due and row.due < stored.moment]
        if early:
            raise LadderError(
                f"{stored.name} would start on {day_of(stored.moment)}, after "
                f"{numbered('fixture', early)}.",
                Words(
                    "To give a later day, run {} or {}.",
                    *map(Command, ("competition reschedule", "fixture edit")),
                ),
                code="dates_out_of_order",
            )


def _close_earlier_cycle(action: Action, stored: Competition, day: date) -> str:
    if not (earlier := earlier_cycle_of(action, stored)):
        return ""
    old = read_for_change(action, earlier, even_if_closed=True)
    check_may_follow(old, day)
    hand_over(action, old, stored)
    # It stayed open while this was a draft, and may have had results since this one's first day.
    last_result = max((day_of(played.moment) for played in old.results), default=day)
    return close_for_sequel(action, old, max(day, last_result))
