"""Writing an import's matches: the new ones, and those that follow a changed row."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, datetime
from functools import cache
from itertools import dropwhile, pairwise

from sqlalchemy import select

from ladder.club.competitions.assignment import AUTOMATIC
from ladder.club.core.action import Action
from ladder.club.core.dates import moment_for
from ladder.club.core.labels import Labels
from ladder.club.imports.assignment import (
    Placement,
    moments_of,
    notice_unknown_competitions,
    store_placements,
)
from ladder.club.imports.names import PlayerNames
from ladder.club.imports.planning.club_matches import is_at_its_time, with_row
from ladder.club.imports.planning.order import move_matches, new_moments
from ladder.club.imports.planning.plan import Edit, Link, Plan
from ladder.club.imports.request import ImportRequest
from ladder.club.imports.row_checks import check_venues
from ladder.club.imports.rows import Row, by_day
from ladder.club.leagues.rules import read_periods
from ladder.club.matches.claims import OPEN, set_status
from ladder.club.matches.corrections import rewrite, write_correction
from ladder.club.matches.queries import StoredMatch
from ladder.club.matches.reports.second_reports import merge_reports, vouch_for
from ladder.errors import LadderError
from ladder.files.rows import MatchLine, ParsedFile, Problem
from ladder.inputs import When
from ladder.messages import Command, Message, Words
from ladder.rating import events
from ladder.rating.moments import day_of
from ladder.rating.rules import Rules
from ladder.store import models
from ladder.store.bulk import batched, tuples
from ladder.store.conditions import FEW
from ladder.store.matches import add_matches, set_labels
from ladder.store.models import Label, Match
from ladder.text import counted


def add_new_matches(
    action: Action,
    rows: Sequence[Row],
    placements: Mapping[Row, Placement],
    reading: ParsedFile[MatchLine],
    request: ImportRequest,
) -> None:
    """Store rows of the action's league as matches, and put each match's id in its row."""
    journal, labels = action.journal, Labels(action)
    first_id, first_seq = journal.take("matches", len(rows)), journal.take("seq", len(rows))
    matches, label_for = [], cache(labels.name_for)
    moments = moments_of(action, rows, request.on)
    for at, (row, moment) in enumerate(zip(rows, moments, strict=True)):
        row.match, label = first_id + at, label_for(row.label)
        matches.append(
            events.Match(moment, first_seq + at, row.match, row.sides, row.result, label)
        )
    placed = [
        (matches[row.match - first_id], place)
        for row, place in placements.items()
        if row.league == action.league.id and row.match
    ]
    for match, place in placed:
        match.result = place.result
    if not reading.knows_home and any(match.result.home is None for match in matches):
        check_venues(action, reading)
    if reading.is_exported and request.choice == AUTOMATIC:
        notice_unknown_competitions(action, rows, reading)
    extras = ((row.clock is not None, row.note) for row in rows)
    source: models.Source = "file" if rows[0].day else "undated file"
    is_day_assumed = rows[0].day is None and request.on is None
    add_matches(journal, action.league.id, matches, extras, source, "counted", is_day_assumed)
    store_placements(action, sorted(placed, key=lambda pair: pair[0].id))
    _notice_older_rules(action, matches)


def edit_matches(action: Action, edits: Iterable[Edit], names: PlayerNames) -> list[Problem]:
    """Edit each match to agree with its row, and return the problems of those that are refused."""
    problems: list[Problem] = []
    for stored, row, old in edits:
        with _for_row(action, stored, row, problems):
            edited = with_row(stored, row, old)._replace(names=names.shown)
            if not is_at_its_time(stored, row, old):
                moment, timed = moment_for(action, _when(row))
                match = replace(edited.match, moment=moment, seq=action.journal.take("seq"))
                edited = edited._replace(match=match, timed=timed, is_day_assumed=False)
            write_correction(action, stored, edited)
            if stored.status in OPEN:
                set_status(action, edited, "counted")
    return problems


def link_matches(action: Action, links: Iterable[Link], on: When | None) -> list[Problem]:
    """Give others' matches what their rows add, and confirm those that agree with them."""
    problems: list[Problem] = []
    for stored, row, choice, _, agrees in links:
        with _for_row(action, stored, row, problems):
            when, match = (
                _when(row) or on,
                replace(stored.match, sides=row.sides, result=row.result),
            )
            report = stored._replace(match=match, note=row.note, is_day_assumed=when is None)
            if when and not (row.day and is_at_its_time(stored, row, None)):
                match.moment, timed = moment_for(action, when)
                report = report._replace(timed=timed)
            if not choice.friendly:
                report = report._replace(choice=choice)
            if agrees and stored.status in OPEN:
                vouch_for(action, stored, report, overrules=False)
            elif (merged := merge_reports(stored, report)) != stored:
                rewrite(action, stored, merged)
    return problems


@contextmanager
def _for_row(
    action: Action, stored: StoredMatch, row: Row, problems: list[Problem]
) -> Iterator[None]:
    """Turn to a match's league meanwhile, and take a refusal as a problem of its row."""
    league, action.league = action.league, action.in_league(stored.league_id).league
    try:
        yield
    except LadderError as error:
        problems.append(Problem(row.line, error.message))
    action.league = league


def follow_labels(action: Action, plan: Plan) -> None:
    """Give matches the labels that their rows have gained, unless the club has chosen another."""
    if not plan.labels:
        return
    label_for, now = cache(Labels(action).name_for), dict[int, str | None]()
    for ids in batched(plan.labels, FEW):
        query = select(Match.id, Label.name).outerjoin(Label).where(Match.id.in_(ids))
        now.update(tuples(action.connection, query))
    new = {
        match: label_for(label)
        for match, (was, label) in plan.labels.items()
        if label_for(was) == now[match] != label_for(label)
    }
    if new:
        set_labels(action.journal, new)
        action.notices.append(f"Took the labels of {counted(len(new), 'match')} that were on file.")


def follow_order(action: Action, plan: Plan, rows: list[Row]) -> None:
    """Put the matches of each day that the import has touched in the order of their rows."""
    added = set(plan.new)
    touched = {*added, *plan.moved, *plan.rows.values()}
    is_dated, days = bool(rows and rows[0].day), []
    for day in by_day(rows, is_dated).values():
        # Rows at the end of a sheet without dates are stored in their order.
        above = day if is_dated else list(dropwhile(added.__contains__, reversed(day)))
        if not (touched.isdisjoint(above) or added.issuperset(above)):
            days.append(day)
    sheets = [sheet.id for sheet in plan.sheets]
    for moments in new_moments(action, days, sheets, lambda row: bool(row.match), added):
        move_matches(action, moments)
        plan.rows |= {row.match: row for row in moments if not (row.day or row in added)}


def void_and_restore(action: Action, plan: Plan) -> None:
    """Void the matches whose rows are gone, and restore those whose rows are back."""
    for stored in plan.voids:
        set_status(action, stored, "void")
    for stored in plan.returned:
        set_status(action, stored, "counted")


def _when(row: Row) -> date | datetime | None:
    return datetime.combine(row.day, row.clock) if row.day and row.clock else row.day


def _notice_older_rules(action: Action, matches: Sequence[events.Match]) -> None:
    """Say how many of these new matches are not rated under the league's present rules."""
    periods = [period for period in read_periods(action) if period.moment < action.present[0]]
    if len(periods) == 1:
        return
    moments, present = sorted(match.moment for match in matches), action.rules()
    count, rules = 0, Rules()
    for period, following in pairwise(periods):
        rules = rules.changed(period.changes)
        if rules != present:
            count += bisect_left(moments, following.moment) - bisect_left(moments, period.moment)
    if not count:
        return
    changes = [period for period in periods if period.moment > moments[0]]
    if len(changes) == 1:
        remedy = Words(
            "To apply that change from the file's first new match, run {}.",
            Command(f"rules edit {changes[0].id} --from {day_of(moments[0])}"),
        )
    else:
        remedy = Words(
            "To rate every match under the present rules, run {} with those rules.",
            Command("replay --apply"),
        )
    action.notices.append(
        Message(
            f"Older rules apply to {counted(count, 'imported match')}, because the league "
            f"{action.league.name} changed its rules on {day_of(changes[-1].moment)}.",
            remedy,
        )
    )
