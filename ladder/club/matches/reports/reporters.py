"""Who has reported each match, and which matches a person's new reports may be.

A reporter is a visitor, or None for the terminal. A sheet's reports are its rows.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import select

from ladder.club.competitions.assignment import (
    AUTOMATIC,
    assignment_of,
    could_fill,
    read_assignment,
)
from ladder.club.competitions.lookup import find_competition
from ladder.club.core.action import Action
from ladder.club.core.roster import read_merges
from ladder.club.core.session import Person, Visitor
from ladder.club.core.view import View
from ladder.club.matches.claims import OPEN, read_claim, reporter_of
from ladder.club.matches.holds import confirmation_needed
from ladder.club.matches.queries import StoredMatch, played_in, read_stored
from ladder.club.matches.reports.same_match import NEAR_DAYS, Report, comparable, compare
from ladder.errors import LadderError
from ladder.rating import events
from ladder.rating.moments import day_of, end_of, start_of, time_of
from ladder.store.models import JsonObject, Match, Player, Reporter

FRIENDLY = "friendly"


def read_reporters(view: View, match_id: int) -> dict[Person | None, Reporter]:
    """Read the people who have reported a match."""
    rows = view.load(select(Reporter).where(Reporter.match_id == match_id))
    merges = read_merges(view) if any(row.player_id for row in rows) else {}
    return {
        merges.get(row.player_id, row.player_id) if row.player_id else row.organiser_name: row
        for row in rows
    }


def add_reporter(
    action: Action,
    match_id: int,
    visitor: Visitor | None,
    *,
    other_than: Collection[int] = (),
    said: JsonObject | None = None,
) -> None:
    """Store that someone has reported a match, which they had not before."""
    action.journal.add(
        Reporter,
        match_id=match_id,
        player_id=visitor and visitor.id,
        organiser_name=visitor and visitor.organiser_name,
        other_than=list(other_than) or None,
        said=said,
    )
    action.journal.use(Player, visitor.players if visitor else [])


def count_as_report(
    action: Action, match_id: int, visitor: Visitor | None, said: JsonObject | None = None
) -> None:
    """Store that someone has reported a match on file, unless they had."""
    if (visitor and visitor.person) not in read_reporters(action, match_id):
        add_reporter(action, match_id, visitor, said=said)
        action.journal.use(Match, [match_id])


def read_near(view: View, new: events.Match) -> list[StoredMatch]:
    """Read the same sides' matches, in any league, that are near in time or still open."""
    day, near = day_of(new.moment), timedelta(NEAR_DAYS)
    is_near = Match.moment.between(start_of(day - near), end_of(day + near))
    theirs = played_in(new.sides[0][0]), played_in(new.sides[1][0]), Match.status != "void"
    sides = set(map(frozenset, new.sides))
    return [
        old
        for old in read_stored(view, *theirs, is_near | (Match.status != "counted"))
        if set(map(frozenset, old.match.sides)) == sides
    ]


def report_of(view: View, stored: StoredMatch) -> Report:
    """Return what a match or a draft says by itself. This reads only the league's rules."""
    match = stored.match
    # Where being at home counts, a match without a home side was said to be on neutral ground.
    is_neutral = (
        stored.has_venue and view.in_league(stored.league_id).rules_for(match).home_advantage
    )
    has_time = stored.timed and not stored.is_day_assumed
    return Report(
        *comparable(match.sides, match.result),
        stored.league_id,
        day_of(match.moment),
        time_of(match.moment) if has_time else None,
        stored.is_day_assumed,
        has_venue=match.result.home is not None or bool(is_neutral),
        competition=stored.competition,
        is_open=stored.status in OPEN,
        label=match.label,
    )


def full_report_of(view: View, stored: StoredMatch) -> Report:
    """Return what a stored match says, with where it counts and on whose word."""
    view, match = view.in_league(stored.league_id), stored.match
    assignment, claim = read_assignment(view, match.id), read_claim(view, match.id)
    entered_by = reporter_of(view, claim) if claim else None
    return report_of(view, stored)._replace(
        # A friendly that could have filled something was said to be one.
        competition=stored.competition or (FRIENDLY if could_fill(view, match) else None),
        challenge=assignment and assignment.challenge,
        fixture=assignment and assignment.fixture,
        is_losers_word=stored.status == "counted" and has_lost(match, entered_by),
    )


def new_report(view: View, visitor: Visitor | None, draft: StoredMatch) -> Report:
    """Return what someone's draft says, with where it would count and on whose word."""
    choice, assignment = draft.choice, None
    named = choice.competition and find_competition(view, choice.competition).name
    with suppress(LadderError):  # The match on file may be what fills its fixture.
        assignment = assignment_of(view, draft.match, choice)
    # A player's form tells them where a result will count, so they have said that too.
    if assignment and (choice != AUTOMATIC or (visitor and not visitor.organiser)):
        named = assignment.competition.name
    is_own_loss = has_lost(draft.match, visitor and visitor.id)
    return report_of(view, draft)._replace(
        competition=FRIENDLY if choice.friendly else named,
        challenge=choice.challenge,
        fixture=choice.fixture,
        is_losers_word=is_own_loss and not confirmation_needed(view, visitor, draft, assignment),
    )


def has_lost(match: events.Match, player: int | None) -> bool:
    """Whether this player was in a match, and lost it."""
    side = match.side_of(player or 0)
    return side >= 0 and match.result.outcome(side) == "L"


class NewReport(NamedTuple):
    """Someone's draft, the matches near it, and their answer if they have given one."""

    draft: StoredMatch
    near: list[StoredMatch]
    another: bool = False
    same_as: int | None = None


class Finding(NamedTuple):
    """The matches that a report may be, the best fit first. With none, it is a new match."""

    matches: Sequence[StoredMatch] = ()
    is_same: bool = False


def find_on_file(view: View, visitor: Visitor | None, new: Sequence[NewReport]) -> list[Finding]:
    """Compare one person's new reports with the matches that they have not reported."""
    asking = [at for at, report in enumerate(new) if not (report.another or report.same_as)]
    near = {old.match.id: old for at in asking for old in new[at].near}
    person, named = visitor and visitor.person, {report.same_as for report in new}
    own = {number: row for number in near if (row := read_reporters(view, number).get(person))}
    others = [old for number, old in near.items() if number not in own and number not in named]
    findings = [Finding()] * len(new)
    if not others:
        return findings

    def on_file(old: StoredMatch) -> Report:
        answered = (
            near[number] for number in own if old.match.id in (own[number].other_than or ())
        )
        other_than = tuple(full_report_of(view, stored) for stored in answered)
        return full_report_of(view, old)._replace(other_than=other_than)

    reports = [new_report(view, visitor, new[at].draft) for at in asking]
    for index, (matches, is_same) in compare(reports, [*map(on_file, others)]).items():
        findings[asking[index]] = Finding([others[match] for match in matches], is_same)
    return findings
